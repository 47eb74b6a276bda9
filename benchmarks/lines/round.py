"""The wall time of a simultaneous round of 20 seats, beside that of one bare call."""

import asyncio
import time
from collections.abc import Iterator
from itertools import pairwise
from statistics import mean, median

from app.episodes import EpisodeSpec, start_episode
from app.store import Store
from benchmarks.figure import Figure
from benchmarks.mock_model import MockModel, model_for
from engine import events as ev
from engine.agents.providers import litellm_adapter
from engine.requests import unpack_requests
from engine.teams.parsing import parse_team
from tasks.loading import shipped_task
from tasks.runs import TaskRun

TASK = "lighthouse"
SEATS = 20


def measure(quick: bool) -> Iterator[Figure]:
    task = shipped_task(TASK)
    # The random team keeps all of its seats at work, where the scripted one retires some.
    played = TaskRun(task, "random", order="simultaneous", rounds=3 if quick else 15)
    with MockModel({TASK: played}).served(latency=1.0) as api_base, Store.open() as store:
        team = parse_team(model_for(TASK), api_base)
        spec = EpisodeSpec.of(task, team, order="simultaneous", rounds=played.end.round)
        rounds, call = asyncio.run(_time(store, spec, api_base))
    detail = (
        f"{mean(rounds):.2f} s against {call:.2f} s, over {len(rounds)} rounds of a mock model; "
        f"the slowest took {max(rounds):.2f} s"
    )
    yield Figure("A round, against one call", mean(rounds) / call, "{:.2f}x", detail, at_most=1.5)


async def _time(store: Store, spec: EpisodeSpec, api_base: str) -> tuple[list[float], float]:
    """The seconds of each round, storage included, and of one call."""
    litellm, marks = litellm_adapter.load_litellm(), []

    def mark(event: ev.Event) -> None:
        if isinstance(event, ev.RoundStart | ev.End):
            marks.append(time.monotonic())

    runner = await start_episode(store, spec)
    runner.watch(mark)
    episode = await runner.run()
    if episode.actions != SEATS * (len(marks) - 1) or not episode.is_decided:
        raise RuntimeError(f"Not every round had {SEATS} calls. {episode.reason}")
    *_, request = unpack_requests([e for e in store.log(episode.id) if isinstance(e, ev.ModelCall)])
    calls = []
    for _ in range(3):
        began = time.monotonic()
        await litellm.acompletion(**request, api_base=api_base, max_retries=0)
        calls.append(time.monotonic() - began)
    return [end - start for start, end in pairwise(marks)], median(calls)
