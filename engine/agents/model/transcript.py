"""A seat's past as the messages of a request.

All that a seat is told after a call goes into the one message that answers the call. Roles then
alternate, as the strictest providers demand, and only the scene at the very end is ever replaced.
"""

from collections.abc import Collection
from typing import NamedTuple

from engine.agents.model.client import Message
from engine.requests import PARAGRAPH


class PastTurn(NamedTuple):
    round: int
    # How many lines of news had come by then.
    heard: int
    # Both are None for a lost turn; the second also for a call that was written as text.
    written: str | None
    native: Message | None
    note: str


class Transcript:
    """It only grows, so a turn is laid out once however often it is sent."""

    def __init__(self, opening: list[str], tools: Collection[str]) -> None:
        """`tools` are those that the request declares. Strict providers refuse a past call to any
        other, so it is sent as text.
        """
        self._tools = tools
        self._messages: list[Message] = []
        # Of the message that is still open.
        self._head: Message = {"role": "user"}
        self._told = opening

    def tell(self, paragraphs: list[str]) -> None:
        self._told += paragraphs

    def add_call(self, turn: PastTurn) -> None:
        if not turn.written:
            return
        self._messages.append(self._head | {"content": PARAGRAPH.join(self._told)})
        self._told, self._head = [], {"role": "user"}
        if (
            turn.native
            and (call := turn.native["tool_calls"][0])["function"]["name"] in self._tools
        ):
            self._messages.append(turn.native)
            self._head = {"role": "tool", "tool_call_id": call["id"]}
        else:
            self._messages.append({"role": "assistant", "content": turn.written})

    def messages(self, news: list[str], scene: str, scene_apart: bool) -> list[Message]:
        """With `scene_apart`, the scene always comes as a user's message."""
        told = self._told + news
        if scene_apart and self._head["role"] == "tool":
            result = self._head | {"content": PARAGRAPH.join(told)}
            return [*self._messages, result, {"role": "user", "content": scene}]
        return [*self._messages, self._head | {"content": PARAGRAPH.join([*told, scene])}]
