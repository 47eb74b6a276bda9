"""The base class of the families' reference teams: it repeats each item until it is acknowledged.

By default a message is a list of items with spaces between them. `elm:7` acknowledges the message
that elm sent in round 7, and so every item in it, and `elm` alone that of the round before. A
member gets only what a model in its seat would get.
"""

import re
from dataclasses import dataclass, field
from typing import ClassVar

from engine.agents.baselines import DeterministicAgent
from engine.agents.protocol import Call, Choice
from engine.world.briefing import Briefing
from engine.world.observation import Observation
from engine.world.rng import draw
from engine.world.rules import MAX_MESSAGE

_SCALE = 1_000_000
_SLEEP = Call("sleep")

REPEATING = (
    "Put all that you have to say into one message to everyone who can hear you, with spaces "
    "between the items. Send an item again whenever its acknowledgement is overdue. "
    "Write `SEAT:7` to acknowledge all that SEAT sent in round 7, or just `SEAT` for the round "
    "before this one. Send new items first, then do any work that is ready, and only then spend a "
    "turn on repeats and acknowledgements."
)


@dataclass
class _Item:
    text: str
    # Those who have yet to acknowledge it.
    waiting: set[str]
    # The rounds to wait before it is sent again.
    patience: int
    rounds_sent: set[int] = field(default_factory=set)

    def is_due(self, round_: int) -> bool:
        return not self.rounds_sent or round_ >= max(self.rounds_sent) + self.patience


class ReferenceAgent(DeterministicAgent):
    """One member of a reference team. A family fills in `hear`, `think` and `work`."""

    # What stands between the items of a message, and what matches one item.
    separator: ClassVar[str] = " "
    item_pattern: ClassVar[re.Pattern[str]] = re.compile(r"\S+")

    def __init__(self, briefing: Briefing, seed: int, noise: float = 0) -> None:
        """`noise` is the chance of a slip on a turn: a lost turn, or trust that all has arrived."""
        guide, self.seat = briefing.guide, briefing.seat
        others = [seat for seat in guide.members if seat != self.seat]
        self.neighbours = guide.channel.neighbours[self.seat] if guide.channel else others
        self._fee = guide.channel.fee if guide.channel else 0
        self._patience = max(guide.channel.delay, 2) if guide.channel else 2
        self._seed, self._noise = seed, noise
        self._outbox: dict[str, _Item] = {}
        # By seat: the round of its latest message that is still to be acknowledged.
        self._owed: dict[str, int] = {}
        self._ever_told: set[str] = set()
        # Kept by `watch`. By subject that has yet to be sent: the round since which it has waited.
        self.has_kept_to_protocol = True
        self.untold: dict[str, int] = {}

    def hear(self, sender: str, item: str) -> bool:
        """Take in one item, which may be any text. Return whether to acknowledge it."""
        raise NotImplementedError

    def think(self, observation: Observation) -> None:
        """Work out what follows from all that was heard, and `tell` it."""
        raise NotImplementedError

    def work(self, observation: Observation) -> Call | None:
        """The commit, craft or hand-over that is ready. In the last round, a guess will do."""
        raise NotImplementedError

    def mark(self, sender: str, listener: str) -> str:
        """What one seat writes in order to acknowledge a message from another."""
        return listener

    def tell(self, subject: str, text: str, *listeners: str, patience: int = 0) -> None:
        """Send an item until the listeners have it. It replaces an earlier one on the subject.

        It is sent again after `patience` rounds: by default, once an acknowledgement is overdue.
        """
        if listeners:
            self._ever_told.add(text)
            self._outbox[subject] = _Item(text, set(listeners), patience or self._patience)

    def stop_telling(self, subject: str) -> None:
        self._outbox.pop(subject, None)

    def choose(self, observation: Observation) -> Call:
        call = self._decide(observation)
        slip = self._slip(observation)
        if slip == "sleep":
            return _SLEEP
        self._did(observation, call)
        if slip == "trust":
            self._outbox = {key: item for key, item in self._outbox.items() if not item.rounds_sent}
        return call

    def recall(self, observation: Observation, choice: Choice) -> None:
        made = Call(choice.tool, choice.args) if isinstance(choice, Call) else _SLEEP
        if self._noise:
            self.choose(observation)
        else:
            self._decide(observation)
            self._did(observation, made)

    def watch(self, observation: Observation, choice: Choice) -> None:
        """Take in another team's turn, and note whether its message was one of the protocol's."""
        self.recall(observation, choice)
        unsent = [subject for subject, item in self._outbox.items() if not item.rounds_sent]
        self.untold = {subject: self.untold.get(subject, observation.round) for subject in unsent}
        if isinstance(choice, Call) and choice.tool == "chat":
            text = str(choice.args.get("message"))
            items = self.item_pattern.findall(text)
            marks = [self.mark(self.seat, seat) for seat in self.neighbours]
            is_known = (i in self._ever_told or i.partition(":")[0] in marks for i in items)
            self.has_kept_to_protocol &= all(is_known) and self.separator.join(items) == text

    def _decide(self, observation: Observation) -> Call:
        for message in observation.chat:
            for item in self.item_pattern.findall(message.text):
                mark, _, round_ = item.partition(":")
                if mark == self.mark(message.sender, self.seat):
                    is_given = round_.isdecimal() and len(round_) < 9
                    when = int(round_) if is_given else message.round - 1
                    self._acknowledged(message.sender, when)
                elif self.hear(message.sender, item):
                    self._owed[message.sender] = message.round
        self.think(observation)
        text = self._text(observation) if "chat" in observation.tools else ""
        chat = Call("chat", {"message": text}) if text else None
        has_news = any(not item.rounds_sent for item in self._outbox.values())
        if chat and has_news and observation.round < observation.rounds:
            return chat
        work = self.work(observation)
        return work if work and work.tool in observation.tools else chat or _SLEEP

    def _acknowledged(self, seat: str, round_: int) -> None:
        for subject, item in list(self._outbox.items()):
            if round_ in item.rounds_sent:
                item.waiting.discard(seat)
                if not item.waiting:
                    del self._outbox[subject]

    def _text(self, observation: Observation) -> str:
        """As many whole items as the allowance and the limit on a message have room for."""
        items = [item.text for item in self._outbox.values() if item.is_due(observation.round)]
        last = observation.round - 1
        acks = [self.mark(self.seat, s) + f":{r}" * (r != last) for s, r in self._owed.items()]
        items = acks + items
        room = min(observation.me.get("allowance", _SCALE) - self._fee, MAX_MESSAGE)
        while items and len(self.separator.join(items)) > room:
            items.pop()
        return self.separator.join(items)

    def _did(self, observation: Observation, call: Call) -> None:
        if call.tool == "chat":
            said = set(self.item_pattern.findall(str(call.args.get("message"))))
            self._owed.clear()
            for item in self._outbox.values():
                if item.text in said:
                    item.rounds_sent.add(observation.round)

    def _slip(self, observation: Observation) -> str | None:
        key = (self._seed, observation.round, self.seat + "+" * observation.extra)
        if not self._noise or draw(*key, "slip", _SCALE) >= self._noise * _SCALE:
            return None
        return "sleep" if draw(*key, "kind of slip", 2) else "trust"


def commit_call(choices: dict[str, str]) -> Call | None:
    text = " ".join(f"{thing}={choice}" for thing, choice in choices.items())
    return Call("commit", {"choices": text}) if text else None
