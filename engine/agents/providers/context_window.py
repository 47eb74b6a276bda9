"""Tracks how full a model's context window is, from its provider's token counts."""

from typing import Any, NamedTuple

from engine.requests import shared_start
from engine.text import json_text

_BYTES_A_TOKEN = 4
_BYTES_A_TOKEN_OF_PROSE = 5
# Real text never has more. It bounds what a count can be trusted to say.
_MOST_BYTES_A_TOKEN = 12
# A smaller change in a prompt's size says nothing, as the scene changes too.
_LEAST_GROWTH = 100
_STALLED = 1.15
_REPLY_ROOM = 8192


class _Count(NamedTuple):
    size: int
    tokens: int


class PromptSizes:
    """Measures one client's requests. Each mostly repeats the last, so only the rest is counted."""

    def __init__(self) -> None:
        # The tools and then the messages, and the size before each of them and before the end.
        self._parts: list[Any] = []
        self._totals = [0]

    def of(self, request: dict[str, Any]) -> int:
        """Return a request's bytes of text, without reasoning, which only some servers count."""
        parts = [request.get("tools", []), *request["messages"]]
        same = shared_start(self._parts, parts)
        totals = self._totals[: same + 1]
        for part in parts[same:]:
            size = len(json_text(part)) if isinstance(part, list) else _message_size(part)
            totals.append(totals[-1] + size)
        self._parts, self._totals = parts, totals
        return totals[-1]


def _message_size(message: dict[str, Any]) -> int:
    size = len((message.get("content") or "").encode(errors="replace"))
    for call in message.get("tool_calls", ()):
        size += len(call["function"]["name"]) + len(call["function"]["arguments"])
    return size


class ContextWindow:
    """The sizes and token counts of one client's prompts, and what they show of the context."""

    def __init__(self) -> None:
        self._first: _Count | None = None
        # The last prompt whose count kept up with its size.
        self._peak: _Count | None = None
        self._latest: _Count | None = None
        # The prompt that the next is compared with, and how often since the peak one fell behind.
        self._previous: _Count | None = None
        self._stalls = 0
        # The sizes of the latest prompts, as far back as they have one count.
        self._level: list[int] = []
        # By their sum, the input of the replies that were cut off.
        self._cut_off: dict[int, int] = {}

    def is_full(self, size: int, context: int, max_tokens: int | None) -> bool:
        """Whether a prompt would leave the reply too little room in a context of known size."""
        rate: float = _BYTES_A_TOKEN
        if self._latest and self._latest.size < self._latest.tokens * _MOST_BYTES_A_TOKEN:
            # No token is shorter than a byte, and a count that leaves out the cache is too low.
            rate = min(max(self._latest.size / self._latest.tokens, 1), _BYTES_A_TOKEN_OF_PROSE)
        return size / rate + min(max_tokens or _REPLY_ROOM, context / 4) > context

    def note(self, size: int, tokens: int) -> None:
        """Record a prompt's size in bytes, and the provider's count of its tokens."""
        count = _Count(size, tokens)
        is_level = self._latest is not None and self._latest.tokens == tokens
        self._level = [*self._level, size] if is_level else [size]
        self._first, self._latest = self._first or count, count
        if not (self._peak and self._previous) or _keeps_up(self._peak, count):
            self._peak, self._previous, self._stalls = count, count, 0
        elif size < self._previous.size:
            self._previous = count
        elif size - self._previous.size >= _LEAST_GROWTH:
            self._stalls += not _keeps_up(self._previous, count)
            self._previous = count

    def is_cut_by_server(self, *, is_conversation: bool) -> bool:
        """Whether the prompts have gone on growing while their counts have stopped.

        Outside a conversation, each prompt may be another kind of text than those before.
        """
        first, peak, latest = self._first, self._peak, self._latest
        # A far lower count is one that leaves out what the server had cached.
        if not (first and peak and latest) or latest.tokens <= peak.tokens / 3:
            return False
        has_grown = peak != first
        if len(self._level) >= 3 and latest.size - self._level[0] >= _LEAST_GROWTH:
            # A first prompt that is already too long stays at a size such as 4,096, or one less.
            is_round = any((latest.tokens + more).bit_count() == 1 for more in (0, 1))
            if has_grown or (is_round and latest.tokens > 2000):
                return True
        # A server that drops whole messages gives counts that hover below its limit. One fall
        # proves nothing: old reasoning may have gone, or a gateway have changed its upstream.
        usual = max(first.size / first.tokens, 0 if is_conversation else _BYTES_A_TOKEN_OF_PROSE)
        is_thinner = latest.size / latest.tokens > _STALLED * usual
        return has_grown and is_thinner and self._stalls > 1 and latest.size > _STALLED * peak.size

    def ended_reply(self, read: int, written: int, context: int | None) -> bool:
        """Whether the context's end, and not a cap on replies, cut a reply off.

        Contexts and caps are round numbers: a context shows in the total, and a cap in the reply.
        Any other size shows when two such replies end at the same total.
        A reply that is longer than its prompt ran away, and more room would not have helped.
        """
        total = read + written
        return written < read and (
            self._cut_off.setdefault(total, read) != read
            or total + 1 >= (context or float("inf"))
            or (_is_near_multiple(total, 1024, 1000) and not _is_near_multiple(written, 128, 100))
        )


def _is_near_multiple(tokens: int, *units: int) -> bool:
    """Servers differ by one in whether they count the last token."""
    return any((tokens + more) % unit == 0 for unit in units for more in (0, 1))


def _keeps_up(before: _Count, after: _Count) -> bool:
    growth = after.size - before.size
    return growth >= _LEAST_GROWTH and after.tokens - before.tokens >= growth / _MOST_BYTES_A_TOKEN
