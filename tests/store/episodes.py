"""Episodes for the store's tests to work on."""

import asyncio
import time
from functools import cache

import msgspec
import pytest
from sqlalchemy import update

from app.episodes import EpisodeSpec, resume_episode, start_episode
from app.store.episodes.tables import EPISODE
from engine import events as ev
from engine.runtime.in_memory import play_in_memory
from engine.runtime.setup import Setup
from engine.teams.parsing import parse_team
from tasks.loading import find_task

PATIENCE = 90
# For a test whose kinds of query all meet PostgreSQL in other tests.
sqlite_only = pytest.mark.parametrize("url", ["sqlite"], indirect=True)


def spec_of(team="random", task="magic-staff", api_base=None, **terms):
    return EpisodeSpec.of(find_task(task), parse_team(team, api_base), **{"rounds": 4} | terms)


def unbroken(spec):
    setup = Setup(spec.scenario, spec.seed, spec.order, spec.condition, spec.rounds)
    return play_in_memory(setup, spec.team)


@cache
def _start():
    return unbroken(spec_of("idle", rounds=1))[0]


def start_event(**changes):
    return msgspec.structs.replace(_start(), **changes)


def note(text=""):
    return ev.Control(command="warning", note=text)


def run(store, spec, stop_at=None):
    async def play():
        runner = await start_episode(store, spec)
        runner.watch(lambda event: event.seq == stop_at and runner.stop())
        return await runner.run()

    return asyncio.run(play())


def resume(store, id_, **changes):
    async def play():
        return await (await resume_episode(store, id_, **changes)).run()

    return asyncio.run(play())


def hashes(log):
    """The state's hash at the start, after every round, and once decided."""
    return [
        event.state_hash
        for event in log
        if isinstance(event, ev.Start | ev.RoundEnd)
        or (isinstance(event, ev.End) and event.partial is not None)
    ]


def of_kind(log, kind):
    return [event for event in log if isinstance(event, kind)]


def controls(log):
    return [event.command for event in of_kind(log, ev.Control)]


def set_row(store, id_, **values):
    with store.database.writing() as connection:
        connection.execute(update(EPISODE).where(EPISODE.c.id == id_).values(**values))


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "What the test waits for did not happen."
        time.sleep(0.01)
    return found


async def until(condition):
    return await asyncio.to_thread(wait_until, condition)
