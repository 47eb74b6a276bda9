"""Playing an episode and working on it, with 50 rounds and with 500."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from app.store import Store
from benchmarks.figure import Figure
from benchmarks.growth import FACTOR, Size, command, growth
from benchmarks.mock_model import MockModel, model_for
from engine.events import ModelCall, encode
from engine.requests import unpack_requests
from tasks.loading import shipped_task
from tasks.runs import TaskRun

TASK = "magic-staff"
PLAY = "run {task} --team {model} --max-rounds {rounds}"
JOBS = [
    "run {task} --team random --max-rounds {rounds}",
    PLAY,
    "verify {episode}",
    "cce {episode}",
    "export {episode} --format jsonl -o {folder}/episode.jsonl",
    "export {episode} --format html -o {folder}/episode.html",
    "/api/episodes/{episode}/replay/events",
    "/api/episodes/{episode}/replay/graph",
]


def measure(quick: bool) -> Iterator[Figure]:
    usual = 10 if quick else 50
    # The mock model makes the random team's calls, since that team never finishes early.
    recorded = TaskRun(shipped_task(TASK), "random", rounds=FACTOR * usual)
    with MockModel({TASK: recorded}).in_place_of_litellm():
        (small, before), (large, after) = _played(usual), _played(FACTOR * usual)
        detail = f"{before / 1e6:,.1f} MB, then {after / 1e6:,.1f} MB: each holds its seat's memory"
        yield Figure("The model's requests, in all", after / before, "{:.1f}x", detail)
        yield from growth(JOBS, small, large, repeats=1 if quick else 3)


def _played(rounds: int) -> tuple[Size, int]:
    """With the bytes that the model was sent."""
    folder = Path(tempfile.mkdtemp())
    names = {"task": TASK, "model": model_for(TASK), "rounds": rounds, "folder": folder}
    command(folder / "long.db", PLAY.format_map(names))
    with Store.open(f"sqlite:///{folder / 'long.db'}") as store:
        [episode] = store.episodes()
        calls = [event for event in store.log(episode.id) if isinstance(event, ModelCall)]
    if episode.actions != rounds * episode.seats:
        raise RuntimeError(f"Not every seat played {rounds} rounds. {episode.reason}")
    sent = sum(len(encode(request)) for request in unpack_requests(calls))
    return Size(folder / "long.db", names | {"episode": episode.id}), sent
