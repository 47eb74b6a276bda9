"""Playing an episode and working on it, with 50 rounds and with 500."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from app.store import Store
from benchmarks.figure import Figure
from benchmarks.growth import FACTOR, Size, command, growth
from benchmarks.mock_model import MockModel, model_for
from tasks.loading import shipped_task
from tasks.proof import Run

TASK = "black-mirror"
PLAY = "run {task} --team {model} --max-rounds {rounds}"
JOBS = [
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
    recorded = Run(shipped_task(TASK), "random", rounds=FACTOR * usual)
    with MockModel({TASK: recorded}).in_place_of_litellm():
        yield from growth(JOBS, _played(usual), _played(FACTOR * usual), repeats=1 if quick else 3)


def _played(rounds: int) -> Size:
    folder = Path(tempfile.mkdtemp())
    names = {"task": TASK, "model": model_for(TASK), "rounds": rounds, "folder": folder}
    command(folder / "long.db", PLAY.format_map(names))
    with Store.open(f"sqlite:///{folder / 'long.db'}") as store:
        [episode] = store.episodes()
    if episode.actions != rounds * episode.seats:
        raise RuntimeError(f"Not every seat played {rounds} rounds. {episode.reason}")
    return Size(folder / "long.db", names | {"episode": episode.id})
