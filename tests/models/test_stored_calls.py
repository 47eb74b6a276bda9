"""A turn may hold several stored calls."""

import asyncio
from types import SimpleNamespace

from engine.agents.model.stored_calls import StoredCalls
from engine.agents.providers.client import ModelReply
from engine.events import Usage
from engine.requests import unpack_requests
from engine.runtime.in_memory import MemoryHost


def test_a_turns_calls_come_back_in_order_and_only_to_their_own_seat_and_worker():
    host = MemoryHost()
    asked = [("mage", None, "a"), ("smith", None, "b"), ("mage", 2, "c"), ("mage", None, "d")]

    async def store():
        calls = StoredCalls(host, [])
        for seat, worker, text in asked:
            request = {"messages": [{"role": "user", "content": text}]}
            reply = ModelReply(request, {"content": text}, "stop", Usage(1, 1, 1.0), 0.1, 0, [])
            await (calls.for_worker(worker) if worker else calls).store(reply, "mock", 1, seat)

    asyncio.run(store())
    assert [request["messages"][0]["content"] for request in unpack_requests(host.log)] == list(
        "abcd"
    )
    resumed, turn = StoredCalls(host, host.log), SimpleNamespace(key=(1, "mage", 0))
    assert [call.reply["content"] for call in iter(lambda: resumed.take(turn), None)] == ["a", "d"]
    assert resumed.for_worker(2).take(turn).reply == {"content": "c"}
