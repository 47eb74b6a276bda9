import asyncio
import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.episodes import MAX_SEED, EpisodeSpec, resume_episode, start_episode, verify_episode
from app.store import Conflict, Store, StoreError
from app.store.episodes import writer
from engine import events as ev
from engine.agents.baselines import RandomAgent
from engine.errors import InputError, RunError
from engine.world.game import Game
from tasks.loading import shipped_task
from tests.postgres import PASSWORD
from tests.store.episodes import (
    hashes,
    of_kind,
    resume,
    run,
    set_row,
    spec_of,
    sqlite_only,
    unbroken,
    until,
)


def test_a_runner_starts_from_json_and_stores_each_event_before_showing_it(store):
    spec = spec_of("scripted", rounds=None, order="simultaneous", seed=42)
    stored_when_shown = []

    async def play():
        runner = await start_episode(store, EpisodeSpec.model_validate_json(spec.model_dump_json()))
        assert [type(event) for event in store.log(runner.id)] == [ev.Start]
        runner.watch(lambda e: stored_when_shown.append(store.read(runner.id, e.seq - 1, 1)))
        return await runner.run()

    info = asyncio.run(play())
    assert stored_when_shown == [[(e.seq, ev.encode(e))] for e in unbroken(spec)[1:]]
    assert (info.status, info.partial) == ("succeeded", 1)
    with pytest.raises(Conflict, match="already succeeded"):
        resume(store, info.id)


@pytest.mark.parametrize(
    ("terms", "said"),
    [
        ({"seed": MAX_SEED + 1}, "seed must be"),
        ({"seed": -1}, "seed must be"),
        ({"rounds": 1001}, "1 to 1,000 rounds"),
        ({"rounds": 0}, "1 to 1,000 rounds"),
        ({"order": "backwards"}, "sequential or simultaneous"),
        ({"condition": "nochat"}, "Did you mean `no-chat`"),
        ({"pace": float("nan")}, "pace must be"),
        ({"max_tokens": 0}, "token cap must be"),
        ({"max_cost": float("inf")}, "cost cap must be"),
    ],
)
def test_a_bad_spec_is_refused(terms, said):
    with pytest.raises(InputError, match=said):
        spec_of(**terms)


def test_stopping_anywhere_and_resuming_gives_the_unbroken_episode(store):
    @settings(max_examples=12)
    @given(
        st.sampled_from(["random", "scripted:noise=0.3"]),
        st.sampled_from(["sequential", "simultaneous"]),
        st.integers(0, MAX_SEED),
        st.integers(2, 8),
    )
    def check(team, order, seed, stop_at):
        spec = spec_of(team, order=order, seed=seed, rounds=5)
        stopped = run(store, spec, stop_at)
        assert (stopped.status, stopped.partial) == ("stopped", None)
        assert verify_episode(store, stopped).matches
        info = resume(store, stopped.id)
        assert hashes(store.log(info.id)) == hashes(unbroken(spec))
        assert verify_episode(store, info).matches

    check()


@pytest.mark.parametrize("fault", [ZeroDivisionError("Oh\x00no"), SystemExit(0), RunError("Oh")])
@sqlite_only
def test_an_exception_in_mid_action_is_a_resumable_error(store, monkeypatch, fault):
    act = Game.act

    def act_then_fail(game, *args):
        step = act(game, *args)
        if step.number >= 4 and step.delta.effects:
            raise fault
        return step

    spec = spec_of()
    with monkeypatch.context() as patch:
        patch.setattr(Game, "act", act_then_fail)
        info = run(store, spec)
    assert (info.status, info.partial) == ("error", None)
    assert str(fault) in info.reason
    assert verify_episode(store, info).matches
    assert hashes(store.log(resume(store, info.id).id)) == hashes(unbroken(spec))


def test_a_team_that_cannot_be_made_leaves_no_trace(store, monkeypatch):
    def refuse(*_):
        raise InputError("No.")

    stopped = run(store, spec_of(), stop_at=3)
    monkeypatch.setattr(RandomAgent, "__init__", refuse)
    with pytest.raises(InputError):
        run(store, spec_of())
    with pytest.raises(InputError):
        resume(store, stopped.id)
    assert store.episodes() == [stopped]


@sqlite_only
def test_resume_uses_the_stored_task_and_the_specs_verifier(store, tmp_path):
    file, judge = tmp_path / "mine.yaml", tmp_path / "judge.py"
    shutil.copy(shipped_task("magic-staff").path, file)
    file.write_text(file.read_text() + "\nverifier: judge.py:check\n")
    source = "def check(*given):\n    return True\n"
    judge.write_text(source)
    stopped = run(store, spec_of("scripted", str(file), rounds=None), stop_at=6)
    file.unlink()

    judge.write_text(source + "# changed\n")
    with pytest.raises(RunError, match="has changed"):
        resume(store, stopped.id)
    judge.write_text(source)
    spec = store.spec(stopped.id)
    set_row(store, stopped.id, spec=json.dumps(json.loads(spec) | {"verifier": None}))
    with pytest.raises(InputError, match="needs its verifier"):
        resume(store, stopped.id)
    set_row(store, stopped.id, spec=spec)
    assert store.episode(stopped.id) == stopped

    info = resume(store, stopped.id)
    assert info.status == "succeeded"
    assert verify_episode(store, info).matches


def test_many_episodes_share_one_store(store):
    async def play(seed):
        return await (await start_episode(store, spec_of(seed=seed))).run()

    async def play_all():
        return await asyncio.gather(*map(play, range(12)))

    for seed, info in enumerate(asyncio.run(play_all())):
        assert hashes(store.log(info.id)) == hashes(unbroken(spec_of(seed=seed)))


def test_a_run_outlasts_a_restart_of_postgresql(postgres, monkeypatch):
    monkeypatch.setattr(writer, "RECONNECT_SECONDS", 120)

    async def play(store):
        runner = await start_episode(store, spec_of())
        postgres.stop()
        task = asyncio.create_task(runner.run())
        try:
            await until(lambda: runner._lease.tally.rounds)
        finally:
            await asyncio.to_thread(postgres.start)
        return await task

    with Store.open(postgres.new_database()) as store:
        info = asyncio.run(play(store))
        assert store.read(info.id) == [(e.seq, ev.encode(e)) for e in unbroken(spec_of())]


def test_a_database_that_stays_down_says_what_to_do(postgres, monkeypatch):
    monkeypatch.setattr(writer, "RECONNECT_SECONDS", 0)

    async def play(store):
        runner = await start_episode(store, spec_of())
        runner.watch(lambda event: event.seq == 4 and postgres.stop())
        try:
            with pytest.raises(StoreError, match=f"Cannot reach.*resume {runner.id}") as raised:
                await runner.run()
        finally:
            postgres.start()
        assert PASSWORD not in str(raised.value)
        assert len(of_kind(store.log(runner.id), ev.Action)) == 2
        await until(lambda: store.episode(runner.id).status == "stopped")
        return await (await resume_episode(store, runner.id)).run()

    with Store.open(postgres.new_database()) as store:
        assert hashes(store.log(asyncio.run(play(store)).id)) == hashes(unbroken(spec_of()))
