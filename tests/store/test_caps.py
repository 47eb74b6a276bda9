import asyncio
import threading

import pytest

from app.episodes import start_episode, verify_episode
from tests.loopback import USAGE, Loopback
from tests.store.episodes import resume, run, spec_of, sqlite_only, until
from tests.store.mock_model import Wanderer


@pytest.fixture
def priced(tmp_path):
    """A mock reply of 100 tokens in and 10 out costs 10 cents."""
    file = tmp_path / "priced.yaml"
    file.write_text("model: openai/mock\nprice: {input: 500, output: 5000}\n")
    return str(file)


@sqlite_only
def test_a_token_cap_stops_cleanly_and_counts_what_was_spent_before(store):
    with Loopback(model := Wanderer()) as server:
        info = run(store, spec_of("openai/mock", api_base=server.url, max_tokens=400))
        assert (info.status, info.partial, info.actions, len(model.asked)) == (
            "stopped",
            None,
            4,
            4,
        )
        assert "token cap of 400" in info.reason
        assert f"agentworld resume {info.id} --max-tokens" in info.reason

        assert resume(store, info.id).reason == info.reason
        assert len(model.asked) == 4
        assert resume(store, info.id, max_tokens=660).actions == len(model.asked) == 6
        assert "token cap of 660" in resume(store, info.id).reason
        info = resume(store, info.id, max_tokens=10**6)
    assert (info.status, info.input_tokens, info.output_tokens) == ("failed", 1200, 120)
    assert info.cost is None
    assert verify_episode(store, info).matches


@pytest.mark.parametrize("order", ["sequential", "simultaneous"])
def test_a_cost_cap_loses_no_paid_reply(store, priced, order):
    with Loopback(model := Wanderer()) as server:
        info = run(store, spec_of(priced, api_base=server.url, order=order, max_cost=0.8))
        assert len(model.asked) in ({8} if order == "sequential" else {8, 9})
        assert (info.status, info.cost) == ("stopped", pytest.approx(len(model.asked) / 10))
        assert "cost cap of $0.8" in info.reason
        assert "--max-cost" in info.reason
        info = resume(store, info.id, max_cost=5)
    assert (info.actions, len(model.asked), info.cost) == (12, 12, pytest.approx(1.2))


@pytest.mark.parametrize(
    ("usage", "cap", "words"),
    [
        (USAGE, {"max_cost": 5}, "openai/mock has no known price. Give it a price in a team file"),
        (None, {"max_cost": 5}, "cost cap cannot be held: openai/mock answered with no token"),
        (None, {"max_tokens": 10**6}, "token cap cannot be held: openai/mock answered with no"),
    ],
)
@sqlite_only
def test_a_cap_stops_at_the_first_reply_that_it_cannot_count(store, usage, cap, words):
    with Loopback(Wanderer(usage=usage)) as server:
        info = run(store, spec_of("openai/mock", api_base=server.url, **cap))
        assert (info.status, info.actions, len(server.requests)) == ("stopped", 1, 1)
        assert words in info.reason
        assert resume(store, info.id, no_cap=True).actions == len(server.requests) == 12


@sqlite_only
def test_a_cost_that_the_provider_reports_needs_no_price(store):
    with Loopback(Wanderer(usage=USAGE | {"cost": 1.0})) as server:
        info = run(store, spec_of("openai/mock", api_base=server.url, max_cost=3))
    assert (info.status, info.cost, len(server.requests)) == ("stopped", 3, 3)


@pytest.mark.parametrize(("order", "in_flight"), [("sequential", 1), ("simultaneous", 3)])
@sqlite_only
def test_a_stop_lets_calls_in_flight_land(store, order, in_flight):
    model, may_answer = Wanderer(), threading.Event()

    def slow(request):
        may_answer.wait()
        return model(request)

    async def stop_in_flight(server):
        runner = await start_episode(
            store, spec_of("openai/mock", api_base=server.url, order=order)
        )
        task = asyncio.create_task(runner.run())
        await until(lambda: len(server.requests) == in_flight)
        store.send(runner.id, "stop")
        may_answer.set()
        return await task

    with Loopback(slow) as server:
        info = asyncio.run(stop_in_flight(server))
        assert (info.status, info.input_tokens) == ("stopped", 100 * in_flight)
        assert resume(store, info.id).actions == len(server.requests) == 12
