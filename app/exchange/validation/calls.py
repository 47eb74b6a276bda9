"""Validate model calls: each request must unpack, as `engine.requests` describes."""

from typing import Annotated, Any

import msgspec

from app.exchange.json_reader import is_too_deep
from app.exchange.validation.errors import InvalidEvent, require, require_among, require_within
from engine import events as ev

# A run can repeat earlier pieces, so a small file could otherwise unpack into a boundless one.
_MOST_PIECES = 200_000
_MOST_CHARACTERS = 50_000_000
_MOST_TOKENS = 10**10

_Index = Annotated[int, msgspec.Meta(ge=0)]
# Whether it is a head, and its length.
_Piece = tuple[bool, int]


class _Packed(msgspec.Struct):
    settings: dict[str, Any]
    pieces: list[str | tuple[_Index, _Index]]
    tools: str | msgspec.UnsetType = msgspec.UNSET


class _ToolCall(msgspec.Struct):
    function: dict[str, Any] | None = None


class _Message(msgspec.Struct):
    """What pages read of a message. A provider may add anything else."""

    role: str = ""
    content: str | list[Any] | None = None
    tool_calls: list[_ToolCall] | None = None


class CallValidator:
    def __init__(self) -> None:
        self._blocks: dict[str, str] = {}
        self._previous: dict[str | None, list[_Piece]] = {}
        self._read: set[tuple[str, object]] = set()

    def add(self, call: ev.ModelCall) -> None:
        for name in ("input_tokens", "output_tokens", "cost"):
            require_within(getattr(call.usage, name), 0, _MOST_TOKENS, name)
        for name in ("seconds", "retries", "trimmed_turns", "trimmed_news"):
            require_within(getattr(call, name), 0, 10**9, name)
        for key, text in call.blocks.items():
            require(self._blocks.setdefault(key, text) == text, f"the block `{key}` has changed")
        try:
            msgspec.convert(call.reply, _Message)
            packed = msgspec.convert(call.request, _Packed)
        except msgspec.ValidationError as error:
            raise InvalidEvent(f"its request or reply cannot be read: {error}") from None
        if isinstance(packed.tools, str):
            self._check_json(packed.tools, list[dict[str, Any]])
        self._previous[call.seat] = self._pieces(packed, self._previous.get(call.seat, []))

    def _pieces(self, packed: _Packed, before: list[_Piece]) -> list[_Piece]:
        pieces: list[_Piece] = []
        for part in packed.pieces:
            if isinstance(part, str):
                key = part.removeprefix("@")
                require_among([key], self._blocks, "request.pieces", "block of this or a past call")
                if key != part:
                    self._check_json(key, _Message)
                pieces.append((key != part, len(self._blocks[key])))
            else:
                require(
                    part[0] < part[1] <= len(before),
                    f"the run {list(part)} is outside the seat's previous request",
                )
                pieces += before[slice(*part)]
            require(len(pieces) <= _MOST_PIECES, f"its request has over {_MOST_PIECES:,} pieces")
        require(not pieces or pieces[0][0], "its request does not begin with a message's head")
        size = sum(length for _, length in pieces)
        require(size <= _MOST_CHARACTERS, f"its request has over {_MOST_CHARACTERS:,} characters")
        return pieces

    def _check_json(self, key: str, type_: Any) -> None:
        if (key, type_) in self._read:
            return
        require_among([key], self._blocks, "request", "block of this or a past call")
        try:
            data = msgspec.json.decode(self._blocks[key])
            msgspec.convert(data, type_)
        except (msgspec.DecodeError, RecursionError) as error:
            raise InvalidEvent(f"the block `{key}` cannot be read: {error}") from None
        require(not is_too_deep(data), f"the block `{key}` is nested too deeply")
        self._read.add((key, type_))
