"""The interface to where a judge's calls and verdicts are stored."""

from typing import Any, Protocol, TypeVar

import msgspec

from engine.events import Usage

V = TypeVar("V")


class JudgeCall(msgspec.Struct, kw_only=True):
    """One request to a judge, with its reply."""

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
    """Holds one judge's calls and verdicts on one question about one episode."""

    # By action number, those stored so far.
    verdicts: dict[int, V]

    def faultless_reply(self, key: str) -> dict[str, Any] | None:
        """The stored reply to the same messages, if it had no fault. It saves paying twice."""

    async def save(self, call: JudgeCall | None, verdicts: dict[int, V]) -> None:
        """Store a call and its verdicts atomically. They replace any earlier verdicts."""
