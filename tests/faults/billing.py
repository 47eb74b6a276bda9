"""A mock provider that keeps a bill, against which the stored replies are checked after kills.

A reply is a function of its request, apart from a receipt number that nothing sends back. Each
process has a key of its own, so the bill says which one paid for what.
"""

import hashlib
import json
import re
import threading
import time
from collections import Counter, defaultdict
from itertools import groupby
from typing import NamedTuple

from app.spending import REPLY_TOKENS
from app.store.analysis import judge_runs
from engine import events as ev
from tests.loopback import says, tool_call
from tests.mock_judge import answers_for, items_asked
from tests.store.episodes import of_kind

# Only the reply is priced, and is as long as a cap assumes. So a call costs what was reserved.
CENT = 0.01
PRICE = {"input": 0, "output": CENT * 1e6 / REPLY_TOKENS}
_USAGE = {"prompt_tokens": 100, "completion_tokens": REPLY_TOKENS}
_LONGEST_WAIT = 0.04

# Four calls a turn, three of them at once. Every request depends on all earlier replies.
AGENT = """
import asyncio, zlib
import agentworld

class Council(agentworld.Agent):
    params = {"voices": 3}

    def __init__(self):
        self.heard = zlib.crc32(self.briefing["text"].encode())

    async def act(self, observation):
        asked = f"of {self.params['voices']}, after {self.heard}: {observation['text']}"
        voices = range(self.params["voices"])
        messages = ([{"role": "user", "content": f"Voice {n} {asked}"}] for n in voices)
        for reply in await asyncio.gather(*map(self.ask, messages)):
            self.heard = zlib.crc32(reply.text.split()[0].encode(), self.heard)
        return await self.default_act(observation, note=f"You heard {self.heard}.")
"""


class Paid(NamedTuple):
    key: str
    # A hash of the request.
    request: str


class Stored(NamedTuple):
    receipt: int
    # The episode or the judge's run. Its calls of one step are sent together, and a step is sent
    # only when the replies of the step before have been used.
    work: str
    step: int
    cost: float


class Bill:
    """Give it to `Loopback`. A call's receipt is its place in `paid`."""

    def __init__(self):
        self.paid, self._lock = [], threading.Lock()
        # Each receipt that was ever seen in the database, with the length of the bill by then.
        self._seen = {}

    def __call__(self, request):
        digest = hashlib.sha256(json.dumps(request.body, sort_keys=True).encode()).hexdigest()
        with self._lock:
            receipt = f"Receipt {len(self.paid)}."
            self.paid.append(Paid(request.headers["authorization"], digest))
        time.sleep(_LONGEST_WAIT * int(digest[:2], 16) / 255)
        if items_asked(request):
            said = json.dumps({"verdicts": answers_for(request), "note": receipt})
            return says(said, usage=_USAGE)
        if not request.body.get("tools"):
            return says(f"{digest[:8]} {receipt}", usage=_USAGE)
        call = ("chat", {"message": digest[:24]}) if digest[-1] < "c" else ("sleep",)
        return says(receipt, tool_calls=[tool_call(*call, id=digest[:9])], usage=_USAGE)

    def note(self, stored):
        """Call it after a kill. What was stored at any earlier one must still be there."""
        receipts = {call.receipt for call in stored}
        assert not (lost := self._seen.keys() - receipts), f"Stored replies were lost: {lost}"
        self._seen = dict.fromkeys(receipts, len(self.paid)) | self._seen

    def check(self, stored):
        """Call it once the work is done. Returns the requests that were answered and stored."""
        self.note(stored)
        kept = {self.paid[call.receipt].request: call for call in stored}
        assert len(kept) == len(stored), "A call whose reply was stored was paid for again."
        assert max(Counter(self.paid).values()) == 1, "One process sent a request twice."
        reached = defaultdict(int)
        for key, request in self.paid:
            assert request in kept, "A call was paid for that the finished work has no use for."
            call = kept[request]
            reached[key, call.work] = max(reached[key, call.work], call.step)
        for receipt, (key, request) in enumerate(self.paid):
            call = kept[request]
            assert receipt <= call.receipt or receipt < self._seen[call.receipt], (
                f"Call {receipt} repeats call {call.receipt}, whose reply was stored."
            )
            assert receipt == call.receipt or call.step == reached[key, call.work], (
                f"Call {receipt} was repeated, but was not in flight: its process had gone on."
            )
        assert {round(call.cost, 9) for call in stored} == {CENT}
        return set(kept)


def seat_calls(store, episodes):
    """The stored calls of episodes that are played in sequential order."""
    found = []
    for info in episodes:
        made = of_kind(store.log(info.id), ev.ModelCall)
        steps = groupby(made, lambda call: (call.round, call.seat, call.via))
        for step, (_, together) in enumerate(steps):
            found += [_stored(call, info.id, step) for call in together]
    return found


def judge_calls(store, episodes, version):
    with store.database.reading() as connection:
        return [
            _stored(call, key.id, step)
            for info in episodes
            for key in judge_runs.of_episode(connection, info.id)
            if key.version == version
            for step, call in enumerate(judge_runs.replies(connection, key))
        ]


def _stored(call, work, step):
    receipt = int(re.search(r"Receipt (\d+)\.", call.reply["content"])[1])
    return Stored(receipt, work, step, call.usage.cost)
