"""Where a judge's work on one question about one episode is kept."""

from typing import Any, Protocol, TypeVar

import msgspec

from engine.events import Usage

V = TypeVar("V")


class JudgeCall(msgspec.Struct, kw_only=True):
    # A hash of the messages.
    key: str
    asked: list[int]
    request: dict[str, Any]
    reply: dict[str, Any]
    finish_reason: str | None
    usage: Usage
    seconds: float
    dropped_settings: list[str]
    # What was wrong with the reply. Empty if it gave a readable verdict on all that was asked.
    faults: list[str]
    # Whether the evidence was too long for one request, and this one held a part of it.
    split: bool


class VerdictStore(Protocol[V]):
    # By action number, those stored so far.
    verdicts: dict[int, V]

    def faultless_reply(self, key: str) -> dict[str, Any] | None:
        """The stored reply to the same messages, if it had no fault. It is not paid for again."""

    async def save(self, call: JudgeCall | None, verdicts: dict[int, V]) -> None:
        """Stores both at once, and puts the verdicts in `verdicts` in place of any earlier."""
