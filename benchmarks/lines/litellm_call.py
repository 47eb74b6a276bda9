"""The CPU time of a whole turn through litellm, beside that of the same call made bare."""

import asyncio
import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.figure import Figure
from benchmarks.mock_model import MockModel
from benchmarks.recording import main_tasks, record
from benchmarks.stored_play import AT_ONCE, count_turns, new_store, play_stored, specs_for
from benchmarks.timing import Stopwatch, median_rates
from engine.agents.providers import litellm_adapter
from engine.events import ModelCall
from engine.requests import unpack_requests
from tasks.runs import TaskRun


def measure(quick: bool) -> Iterator[Figure]:
    recorded = record(main_tasks(5 if quick else AT_ONCE))
    model = MockModel(recorded)
    requests = _requests(model, recorded)
    # One loop for all trials, as litellm keeps its clients by loop.
    with model.served() as api_base, asyncio.Runner() as loop:
        _bare(loop, [requests[0][:5]], api_base)
        trials = [
            partial(_ours, loop, recorded, api_base),
            partial(_bare, loop, requests, api_base),
        ]
        ours, bare = median_rates(trials, 1 if quick else 2)
    detail = (
        f"{1000 / ours:.2f} ms against {1000 / bare:.2f} ms, over {sum(map(len, requests)):,} "
        f"turns of a mock model in {len(recorded)} episodes at once"
    )
    yield Figure("CPU a turn, against a bare call", bare / ours, "{:.2f}x", detail, at_most=1.3)


def _requests(model: MockModel, recorded: dict[str, TaskRun]) -> list[list[str]]:
    """By episode, as JSON."""
    with model.in_place_of_litellm(), new_store() as (store, _):
        logs = [store.log(e.id) for e in asyncio.run(play_stored(store, specs_for(recorded)))]
    calls = [[event for event in log if isinstance(event, ModelCall)] for log in logs]
    return [[json.dumps(request) for request in unpack_requests(episode)] for episode in calls]


def _ours(loop: asyncio.Runner, recorded: dict[str, TaskRun], api_base: str) -> float:
    """With the world, the prompts and the database."""
    specs, watch = specs_for(recorded, api_base), Stopwatch()
    with new_store() as (store, _), watch:
        played = loop.run(play_stored(store, specs))
    return count_turns(played, recorded) / watch.seconds


def _bare(loop: asyncio.Runner, episodes: list[list[str]], api_base: str) -> float:
    """The very same requests, as many at once, and made ready before the clock starts."""
    litellm = litellm_adapter.load_litellm()
    ready = [[json.loads(request) for request in requests] for requests in episodes]

    async def send(requests: list[dict[str, Any]]) -> None:
        while requests:
            await litellm.acompletion(**requests.pop(0), api_base=api_base, max_retries=0)

    async def send_all() -> None:
        await asyncio.gather(*map(send, ready))

    watch = Stopwatch()
    with watch:
        loop.run(send_all())
    return sum(map(len, episodes)) / watch.seconds
