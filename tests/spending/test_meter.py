"""The meter alone, on both databases. Each `Store` stands for a process of its own."""

import asyncio
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import event

from app.spending import Cap, CapReached, Meter, spent_under
from app.spending.backoff import Backoff
from app.store import Store
from app.store.spending import RateLimit
from engine.agents.providers.call_permits import CALL_LIMITER, CallAttempt
from engine.agents.providers.errors import FailedAttempt
from engine.agents.providers.settings import ModelSettings, Price
from engine.events import Usage
from tests.cli import forking

# Only the reply is priced, so that an estimate is $1 like the call itself.
SETTINGS = ModelSettings(model="openai/mock", max_tokens=10, price=Price(input=0, output=100_000))
DOLLAR = Usage(100, 10, 1.0)


@pytest.fixture
def stores(url):
    with Store.open(url) as one, Store.open(url) as other:
        yield one, other


async def _no_gate():
    pass


async def call(outcome=DOLLAR, during=None):
    async with CALL_LIMITER.get().permit(CallAttempt("openai", SETTINGS, {}), _no_gate) as slot:
        await (during() if during else asyncio.sleep(0.002))
        slot.outcome = outcome


async def spend(store, cap, at_once=1, outcome=DOLLAR):
    """Calls until the cap refuses. Returns how many attempts were sent."""

    async def one_after_another():
        for sent in range(100):
            try:
                await call(outcome)
            except CapReached:
                return sent
        return 100

    async with Meter(store, cap):
        return sum(await asyncio.gather(*(one_after_another() for _ in range(at_once))))


def test_two_processes_with_many_calls_in_flight_spend_one_cap_exactly(stores):
    async def both():
        return await asyncio.gather(*(spend(store, Cap(40, "a"), 16) for store in stores))

    assert sum(asyncio.run(both())) == 40 == spent_under(stores[0], Cap(40, "a"))
    assert asyncio.run(spend(stores[0], Cap(40, "a", logged=40))) == 0
    assert asyncio.run(spend(stores[1], Cap(43, "a", logged=40))) == 3


def test_calls_made_with_no_cap_count_once_a_cap_is_given(stores):
    assert asyncio.run(spend(stores[0], Cap(10, "a", logged=7))) == 3
    assert asyncio.run(spend(stores[1], Cap(20, "a", logged=18))) == 2


@pytest.mark.parametrize(
    ("outcome", "sent"),
    [
        (FailedAttempt(408, ""), 3),
        (FailedAttempt(502, "", usage=Usage(100, 5, 0.5)), 6),
        (FailedAttempt(503, ""), 100),
    ],
)
def test_attempts_that_may_be_billed_count_and_others_do_not(outcome, sent):
    with Store.open() as store:
        assert asyncio.run(spend(store, Cap(3, "a"), outcome=outcome)) == sent
        assert spent_under(store, Cap(3, "a")) == (0 if sent == 100 else 3)


def test_a_call_that_is_cancelled_in_flight_counts_at_its_estimate():
    async def cancelled(store):
        async with Meter(store, Cap(None, "a")):
            with suppress(asyncio.CancelledError):
                await call(during=lambda: asyncio.current_task().cancel() and asyncio.sleep(9))

    with Store.open() as store:
        asyncio.run(cancelled(store))
        assert spent_under(store, Cap(5, "a")) == 1


_KILLED = """
import os, sys
from app.store import Store, spending
with Store.open(sys.argv[1]).database.writing() as connection:
    spending.charge(connection, "killed", {"cost a": spending.Balance(logged=2, reserved=3)})
os._exit(9)
"""


def test_a_killed_process_leaves_its_calls_in_flight_counted_and_blocks_nobody(url, stores):
    assert forking.run([sys.executable, "-c", _KILLED, url]).returncode == 9
    assert asyncio.run(spend(stores[0], Cap(9, "a"))) == 4


def test_a_limit_on_calls_in_flight_holds_across_processes(stores):
    in_flight, most = [], []

    async def answer():
        in_flight.append(None)
        most.append(len(in_flight))
        await asyncio.sleep(0.02)
        in_flight.pop()

    async def several(store):
        async with Meter(store, limits={"openai": 3}):
            await asyncio.gather(*(call(during=answer) for _ in range(8)))

    async def both():
        await asyncio.gather(*map(several, stores))

    asyncio.run(both())
    assert (len(most), max(most)) == (16, 3)


def test_a_wait_that_one_process_is_told_holds_another_back(stores, caplog):
    class GaveUp(Exception):
        pass

    looks = []

    async def give_up():
        """A call that is let through comes here once at most."""
        looks.append(None)
        if len(looks) == 2:
            raise GaveUp

    async def in_turn():
        async with Meter(stores[0]):
            await call(FailedAttempt(429, "", {"retry-after": "300"}))
        caplog.clear()
        async with Meter(stores[1]) as meter:
            with pytest.raises(GaveUp):
                async with meter.permit(CallAttempt("openai", SETTINGS, {}), give_up):
                    pass
            elsewhere = SETTINGS.model_copy(update={"endpoint": "http://127.0.0.1:9/v1"})
            async with meter.permit(CallAttempt("openai", elsewhere, {}), _no_gate):
                pass

    asyncio.run(in_turn())
    (said,) = caplog.messages
    assert said.startswith("openai has limited the rate of calls, and asked for a wait that ends")


def test_calls_with_no_cap_and_no_rate_limit_write_nothing_and_do_not_wait():
    async def many(store):
        async with Meter(store, Cap(None, "a")) as meter:
            await call()
            for _ in range(500):
                # A coroutine that ends at its first step has awaited nothing.
                with pytest.raises(StopIteration):
                    call(during=_no_gate).send(None)
        return meter.calls, meter.cost

    with Store.open() as store:
        said = []
        event.listen(store.database._engine, "before_cursor_execute", lambda *a: said.append(a[2]))
        assert asyncio.run(many(store)) == (501, 501)
    assert {statement.split()[0] for statement in said} == {"SELECT"}


def heard():
    backoff = Backoff()
    backoff.merge_shared(RateLimit(), RateLimit(), 0)
    return backoff


@given(st.lists(st.sampled_from(["ask", "answer", "429"])))
def test_a_backoff_never_shuts_for_good(steps):
    backoff, marks = heard(), []
    for step in steps:
        while step == "ask" and backoff.has_room(0) and len(marks) < 50:
            marks.append(backoff.enter())
        if step != "ask" and marks:
            mark = marks.pop(0)
            backoff.record_answer() if step == "answer" else backoff.slow_down(mark, None, 0)
            backoff.leave()
        assert marks or backoff.has_room(0)


def test_a_burst_of_429s_halves_each_process_once_and_everyone_waits_as_told():
    here, there = heard(), heard()
    for mark in [(here.enter(), there.enter())[0] for _ in range(16)]:
        here.slow_down(mark, retry_after=5, now=100)
        here.leave()
    update = here.take_update(100)
    here.merge_shared(update, update, 100)
    there.merge_shared(update, RateLimit(), 100)
    for _ in range(16):
        there.leave()
    for each in (here, there):
        assert (each.limit, each.has_room(104), each.has_room(105)) == (8, False, True)
