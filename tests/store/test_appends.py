import asyncio

import pytest
from sqlalchemy import select

from app.episodes import start_episode
from app.store import LeaseLost, StoreError
from app.store.episodes.tables import EPISODE
from benchmarks.mock_model import MockModel
from benchmarks.stored_play import count_turns, play_stored, specs_for
from engine import events as ev
from tasks.loading import shipped_task
from tasks.runs import TaskRun
from tests.store.episodes import note, set_row, spec_of, start_event, wait_until


def notes(store, lease):
    return [event.note for event in store.log(lease.episode)[1:]]


def test_a_lost_lease_spares_those_that_share_its_commit(store):
    first, lost, last = (store.create(start_event(), "{}") for _ in range(3))
    # Not by its token, or the poll might notice before the writer does.
    set_row(store, lost.episode, last_seq=7)
    with store.database.writing() as connection:
        # This holds the writer up.
        connection.execute(select(EPISODE.c.id).with_for_update())
        waits = [lease.append(note(text)) for text in "ab" for lease in (first, lost, last)]
    failed = [isinstance(wait.exception(), LeaseLost) for wait in waits]
    assert failed == [False, True, False] * 2
    assert [notes(store, lease) for lease in (first, lost, last)] == [["a", "b"], [], ["a", "b"]]


def test_an_event_is_written_though_its_waiter_is_cancelled_or_its_loop_is_gone(store):
    lease = store.create(start_event(), "{}")

    async def give_up():
        lease.append_from_loop(note("cancelled")).cancel()
        await lease.append_from_loop(note("awaited"))
        lease.append_from_loop(note("abandoned"))

    asyncio.run(give_up())
    lease.append(note("later")).result()
    assert notes(store, lease) == ["cancelled", "awaited", "abandoned", "later"]


def test_an_event_is_written_while_its_loop_is_blocked(store):
    lease = store.create(start_event(), "{}")

    async def block():
        lease.append_from_loop(note("paid for"))
        return wait_until(lambda: notes(store, lease))

    assert asyncio.run(block()) == ["paid for"]


@pytest.mark.parametrize("order", ["sequential", "simultaneous"])
def test_model_calls_are_shown_in_order_and_only_once_stored(store, order):
    shown = []

    async def play():
        runner = await start_episode(store, spec_of("openai/mock", order=order, rounds=2))
        runner.watch(lambda e: shown.append((e.seq, len(store.read(runner.id, e.seq - 1, 1)))))
        return await runner.run()

    with MockModel({}).in_place_of_litellm():
        info = asyncio.run(play())
    assert info.actions == 6
    assert shown == [(seq, 1) for seq in range(2, info.last_seq + 1)]


def test_a_reply_that_cannot_be_stored_is_the_last_to_be_paid_for(store, monkeypatch):
    writer, model, asked, shown = store._leases._writer, MockModel({}), [], []
    commit, answer = writer._commit, model.answer

    def refuse_calls(runs):
        if any(append.event["kind"] == "model_call" for run in runs for append in run):
            raise StoreError("The disk is full.")
        commit(runs)

    async def play():
        runner = await start_episode(store, spec_of("openai/mock"))
        runner.watch(shown.append)
        await runner.run()

    monkeypatch.setattr(writer, "_commit", refuse_calls)
    monkeypatch.setattr(model, "answer", lambda request: asked.append(1) or answer(request))
    with model.in_place_of_litellm(), pytest.raises(StoreError, match="disk is full"):
        asyncio.run(play())
    assert len(asked) == 1
    # The round's start is lost with the reply where they share a commit, and is then not shown.
    assert [type(event) for event in shown] in ([], [ev.RoundStart])
    assert shown == store.log(store.episodes()[0].id)[1:]


def test_the_benchmarks_mock_model_plays_a_recorded_episode_again(store):
    recorded = {"magic-staff": TaskRun(shipped_task("magic-staff"))}
    with MockModel(recorded).in_place_of_litellm():
        played = asyncio.run(play_stored(store, specs_for(recorded)))
    assert count_turns(played, recorded) == len(recorded["magic-staff"].actions)
    with MockModel({}).in_place_of_litellm():
        played = asyncio.run(play_stored(store, [spec_of("openai/mock", rounds=1)]))
    with pytest.raises(RuntimeError, match="did not go as recorded"):
        count_turns(played, recorded)
