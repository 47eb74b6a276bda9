import asyncio
from contextlib import asynccontextmanager

import pytest
from sqlalchemy import event as sql_event

from app.episodes import resume_episode, start_episode, verify_episode
from app.episodes import runner as steering
from app.store import Conflict, LeaseLost, Store
from app.store.episodes import leases
from engine import events as ev
from engine.errors import InputError
from tests.store.episodes import (
    controls,
    hashes,
    of_kind,
    resume,
    set_row,
    spec_of,
    sqlite_only,
    unbroken,
    until,
)


@asynccontextmanager
async def paused(store, spec):
    runner = await start_episode(store, spec)
    store.send(runner.id, "pause")
    task = asyncio.create_task(runner.run())
    await until(lambda: store.episode(runner.id).paused)
    yield runner.id, task
    task.cancel()


@pytest.mark.parametrize("order", ["sequential", "simultaneous"])
def test_pause_step_and_play_from_another_store(store, url, order):
    spec = spec_of(order=order)

    async def steer(remote):
        async with paused(store, spec) as (id_, task):
            assert store.episode(id_).actions == 0
            for key in "aabcdbe":
                remote.send(id_, "step", key)
            remote.send(id_, "pause")
            await until(lambda: store.episode(id_).actions >= 5)
            assert (store.episode(id_).actions, store.episode(id_).paused) == (5, True)
            remote.send(id_, "play")
            remote.send(id_, "step", "a")
            return await task

    with Store.open(url) as remote:
        info = asyncio.run(steer(remote))
    log = store.log(info.id)
    story = [getattr(e, "command", "turn") for e in of_kind(log, ev.Control | ev.TurnEvent)]
    assert story == ["pause", *["step", "turn"] * 5, "play", *["turn"] * 7]
    assert (info.status, info.paused) == ("failed", False)
    assert hashes(log) == hashes(unbroken(spec))


@sqlite_only
def test_a_step_while_playing_takes_one_turn_and_pauses(store):
    async def steer():
        runner = await start_episode(store, spec_of())
        store.send(runner.id, "step")
        task = asyncio.create_task(runner.run())
        await until(lambda: store.episode(runner.id).actions)
        store.send(runner.id, "stop")
        return await task

    info = asyncio.run(steer())
    assert (info.status, info.actions, info.paused, info.partial) == ("stopped", 1, False, None)
    assert controls(store.log(info.id)) == ["pause", "step"]


def test_stale_commands_do_not_hit_a_resumed_episode(store):
    async def abandon():
        runner = await start_episode(store, spec_of())
        for command in ("pause", "step", "stop"):
            store.send(runner.id, command, key=command)
        return await runner.run()

    stopped = asyncio.run(abandon())
    assert (stopped.status, stopped.actions) == ("stopped", 0)
    with pytest.raises(Conflict, match="not running"):
        store.send(stopped.id, "stop")

    async def take_up():
        runner = await resume_episode(store, stopped.id)
        store.send(runner.id, "stop", key="stop")
        return await runner.run()

    assert asyncio.run(take_up()).status == "failed"
    assert controls(store.log(stopped.id)) == ["resume"]


def test_bad_commands_are_refused(store):
    runner = asyncio.run(start_episode(store, spec_of()))
    store.send(runner.id, "pause", "k")
    with pytest.raises(Conflict, match="already used for `pause`"):
        store.send(runner.id, "stop", "k")
    with pytest.raises(InputError, match="no command `jump`"):
        store.send(runner.id, "jump")
    with pytest.raises(InputError, match="at most 200"):
        store.send(runner.id, "stop", "k" * 201)


def test_a_fast_run_makes_no_query_for_each_turn_and_shares_the_loop(url, monkeypatch):
    monkeypatch.setattr(leases, "POLL_SECONDS", 3600)
    statements, seen = [], set()

    async def play(store):
        runner = await start_episode(store, spec_of("idle", rounds=30))
        with store.database.reading() as connection:
            record = lambda *call: statements.append(call[2])  # noqa: E731
            sql_event.listen(connection.engine, "before_cursor_execute", record)
        shown = []
        runner.watch(shown.append)
        task = asyncio.create_task(runner.run())
        while not task.done():
            seen.add(sum(isinstance(event, ev.Action) for event in shown))
            await asyncio.sleep(0)
        return task.result()

    with Store.open(url) as store:
        info = asyncio.run(play(store))
    assert info.actions == 90
    assert sum(statement.startswith("SELECT") for statement in statements) == 1
    assert seen >= set(range(info.actions))


@sqlite_only
def test_pace_holds_the_next_turn_until_its_time_and_a_stop_ends_the_wait(store, monkeypatch):
    class Clock:
        now = 0.0

        @classmethod
        def monotonic(cls):
            return cls.now

    monkeypatch.setattr(steering, "time", Clock)

    async def steer():
        runner = await start_episode(store, spec_of(pace=3600))
        task = asyncio.create_task(runner.run())
        await until(lambda: store.episode(runner.id).actions)
        for Clock.now, actions in ((1800, 1), (3600, 2)):
            before = store.episode(runner.id).last_seq
            store.send(runner.id, "pause")
            store.send(runner.id, "play")
            events = before + 1 + actions
            await until(lambda events=events: store.episode(runner.id).last_seq >= events)
            assert store.episode(runner.id).actions == actions
        runner.stop("Enough.")
        return await task

    info = asyncio.run(steer())
    assert (info.status, info.reason, info.actions) == ("stopped", "Enough.", 2)
    assert resume(store, info.id, pace=0).actions == 12


def test_a_paused_runner_that_lost_its_lease_says_so(store):
    async def lose():
        async with paused(store, spec_of()) as (id_, task):
            with pytest.raises(Conflict, match="still running, though paused"):
                await resume_episode(store, id_)
            set_row(store, id_, lease_started=-5.0)
            successor = await resume_episode(store, id_)
            with pytest.raises(LeaseLost, match=f"taken over episode {id_}"):
                await task
            return await successor.run()

    info = asyncio.run(lose())
    assert (info.status, info.actions) == ("failed", 12)
    assert verify_episode(store, info).matches


@sqlite_only
def test_a_cancelled_runner_leaves_a_stopped_episode(store):
    async def cancel():
        async with paused(store, spec_of()) as (id_, task):
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task
            return id_

    id_ = asyncio.run(cancel())
    assert store.log(id_)[-1].status == store.episode(id_).status == "stopped"
    assert resume(store, id_).status == "failed"
