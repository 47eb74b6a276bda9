"""A model agent's memory of its calls, their results and the news (chat and notices)."""

import hashlib
import math
import re
from collections.abc import Collection
from typing import NamedTuple

from engine.agents.model.reply_parser import native_calls
from engine.agents.protocol import Call
from engine.agents.providers.client import ChatMessage
from engine.requests import PARAGRAPH
from engine.text import json_text
from engine.world.observation import Observation
from engine.world.state import PLANNER

# A rule of thumb and not a tokenizer, so that every model remembers the same turns.
_CHARACTERS_A_TOKEN = 4
_NOT_SENT_BACK = {"role", "content", "tool_calls", "function_call", "provider_specific_fields"}
_NOT_SENT_BACK |= {"annotations", "audio", "images", "refusal", "error"}
# Fields of a reply that litellm does not know and keeps apart, but that their provider wants back.
_WANTED_BACK = re.compile(r"reasoning_details|extra_content|signature|opaque|encrypted")


class _Turn(NamedTuple):
    round: int
    # How many lines of news had come by then.
    heard: int
    # Both are None for a lost turn; the second also for a call that was written as text.
    written: str | None
    native: ChatMessage | None
    note: str


class Memory:
    """The seat's history. It is only appended to, and the oldest part is left out when too long."""

    def __init__(self, tokens: int | None, *, returns_reasoning: bool = True) -> None:
        """`tokens` limits what is sent. With None, nothing is forgotten until `shrink`."""
        self._limit = math.inf if tokens is None else tokens * _CHARACTERS_A_TOKEN
        self._returns_reasoning = returns_reasoning
        self._turns: list[_Turn] = []
        # For each turn, once the seat has observed again: its result, and the characters of both.
        self._results: list[str] = []
        self._sizes: list[int] = []
        # For each turn, the characters of the reasoning that goes back with its call.
        self._reasoning: list[int] = []
        self._news: list[str] = []
        self._ids: set[str] = set()
        # Whether the first line of news is the team's plan, which is never forgotten.
        self._has_plan = False
        # How many of the oldest turns, and lines of news, are no longer sent.
        self.trimmed_turns = 0
        self.trimmed_news = 0
        # The transcript is valid for this key, and reaches up to this turn and this line of news.
        self._transcript = _Transcript([], ())
        self._transcript_key: tuple[int, int, Collection[str]] | None = None
        self._formatted = self._heard = 0

    def observe(self, observation: Observation) -> None:
        """Add the last call's result and the news."""
        if len(self._results) < len(self._turns):
            last = self._turns[-1]
            result = f"Round {last.round}: {observation.last_result or 'No result.'}{last.note}"
            self._results.append(result)
            self._sizes.append(len(last.written or "") + len(result))
        self._has_plan |= any(message.sender == PLANNER for message in observation.chat)
        self._news += observation.news

    def remember(self, round_: int, call: Call | None, reply: ChatMessage, among: int) -> None:
        """Add a turn. Only the call that ran is kept, as parsed, so later requests are valid.

        `among` is how many calls the reply held.
        """
        written = native = None
        if call:
            written = json_text({"tool": call.tool, "args": call.args})
            native = self._native(round_, call, reply) if native_calls(reply) else None
        note = f" (Only the first of your {among} calls ran.)" if call and among > 1 else ""
        self._turns.append(_Turn(round_, len(self._news), written, native, note))
        self._reasoning.append(_reasoning_size(native) if native else 0)

    def fit(self, *, with_reasoning: bool) -> None:
        """Trim to the limit. It frees half at a time, as each trim invalidates the prefix cache."""

        def size() -> int:
            return self._size() + with_reasoning * sum(self._reasoning[self.trimmed_turns :])

        if self._limit == math.inf or size() <= self._limit:
            return
        while size() > self._limit / 2 and self._forget_turn():
            pass
        # The latest turn's reasoning has to go back, and no chat is given up for it.
        if self._size() > self._limit:
            while self._size() > self._limit / 2 and self._forget_news():
                pass

    def shrink(self) -> bool:
        """Forget half of the turns, or else of the news. Return False if nothing is left."""
        turns = len(self._turns) - self.trimmed_turns
        forget = self._forget_turn if turns > 1 else self._forget_news
        left = turns if turns > 1 else len(self._news) - self.trimmed_news
        # As a last resort, the latest turn goes too.
        return sum(forget() for _ in range((left + 1) // 2)) > 0 or self._forget_turn(keep=0)

    def messages(
        self, scene: str, tools: Collection[str], *, scene_apart: bool
    ) -> list[ChatMessage]:
        """Return the history and then the scene. `tools` are those that the request declares."""
        if self._transcript_key != (key := (self.trimmed_turns, self.trimmed_news, tools)):
            plan = self._news[:1] if self._has_plan and self.trimmed_news else []
            self._transcript = _Transcript([self._opening(), *plan], tools)
            self._transcript_key = key
            self._formatted, self._heard = self.trimmed_turns, self.trimmed_news
        for number in range(self._formatted, len(self._turns)):
            turn = self._turns[number]
            self._transcript.tell(self._news[self._heard : turn.heard])
            self._transcript.add_call(turn)
            self._transcript.tell([self._results[number]])
            self._formatted, self._heard = number + 1, max(self._heard, turn.heard)
        return self._transcript.messages(self._news[self._heard :], scene, scene_apart)

    def _opening(self) -> str:
        parts = {"turn(s)": self.trimmed_turns, "message(s)": self.trimmed_news}
        gone = " and ".join(f"{count} {name}" for name, count in parts.items() if count)
        return f"You no longer remember your first {gone}." if gone else "The task begins."

    def _size(self) -> int:
        news = self._news[self.trimmed_news :]
        return sum(self._sizes[self.trimmed_turns :]) + sum(map(len, news))

    def _forget_turn(self, keep: int = 1) -> bool:
        can = len(self._turns) - self.trimmed_turns > keep
        self.trimmed_turns += can
        return can

    def _forget_news(self) -> bool:
        """Forget the oldest line of news, unless the model has not yet been sent it."""
        can = bool(self._turns) and self.trimmed_news < self._turns[-1].heard
        self.trimmed_news += can
        return can

    def _native(self, round_: int, call: Call, reply: ChatMessage) -> ChatMessage:
        first = {k: v for k, v in native_calls(reply)[0].items() if k != "index"}
        id_ = first.get("id")
        if not isinstance(id_, str) or not id_ or id_ in self._ids:
            # Nine letters and digits is the one form that every provider takes.
            id_ = hashlib.sha256(f"{round_} {len(self._turns)}".encode()).hexdigest()[:9]
        self._ids.add(id_)
        function = {**first["function"], "name": call.tool, "arguments": json_text(call.args)}
        sent = first | {"id": id_, "type": "function", "function": function}
        own = _own_fields(reply) if self._returns_reasoning else {}
        return {"role": "assistant", "content": None, **own, "tool_calls": [sent]}


def _reasoning_size(native: ChatMessage) -> int:
    """Return the longest of the provider's fields, since several often hold the same reasoning."""
    fields = native | native["tool_calls"][0]
    ours = ("role", "content", "tool_calls", "id", "type", "function")
    return max((len(json_text(v)) for k, v in fields.items() if k not in ours), default=0)


def _own_fields(reply: ChatMessage) -> ChatMessage:
    fields = {key: value for key, value in reply.items() if key not in _NOT_SENT_BACK}
    filed = reply.get("provider_specific_fields")
    for key, value in filed.items() if isinstance(filed, dict) else ():
        if key == "thought_signatures":
            fields["provider_specific_fields"] = {key: value}
        elif value and _WANTED_BACK.search(key):
            fields[key] = value
    return fields


class _Transcript:
    """The history as messages. It only grows, so a turn is formatted once however often sent.

    All that a seat is told after a call goes into the one message that answers the call. Roles then
    alternate, as the strictest providers demand, and only the scene at the very end is ever
    replaced.
    """

    def __init__(self, opening: list[str], tools: Collection[str]) -> None:
        """Strict providers refuse past calls to any but the declared `tools`: those go as text."""
        self._tools = tools
        self._messages: list[ChatMessage] = []
        # Of the message that is still open.
        self._head: ChatMessage = {"role": "user"}
        self._told = opening

    def tell(self, paragraphs: list[str]) -> None:
        self._told += paragraphs

    def add_call(self, turn: _Turn) -> None:
        if not turn.written:
            return
        self._messages.append(self._head | {"content": PARAGRAPH.join(self._told)})
        self._told, self._head = [], {"role": "user"}
        call = turn.native["tool_calls"][0] if turn.native else {}
        if turn.native and call["function"]["name"] in self._tools:
            self._messages.append(turn.native)
            self._head = {"role": "tool", "tool_call_id": call["id"]}
        else:
            self._messages.append({"role": "assistant", "content": turn.written})

    def messages(self, news: list[str], scene: str, scene_apart: bool) -> list[ChatMessage]:
        """With `scene_apart`, the scene always comes as a user's message."""
        told = self._told + news
        if scene_apart and self._head["role"] == "tool":
            result = self._head | {"content": PARAGRAPH.join(told)}
            return [*self._messages, result, {"role": "user", "content": scene}]
        return [*self._messages, self._head | {"content": PARAGRAPH.join([*told, scene])}]
