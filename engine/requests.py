"""Stores an episode's model requests so that each can be shown exactly, and size grows linearly.

A request is a dict of `messages`, perhaps `tools`, and settings. Its messages are cut into pieces:
for each, a head (its JSON, without its text) and then the paragraphs of its text. In a `ModelCall`:

- `blocks` holds, by hash, the pieces that no earlier call of the episode holds.
- `request["pieces"]` lists the pieces in order: a paragraph's hash, `@` and a head's hash, or
  `[start, stop]` for that run of the pieces of the same seat's previous request.
- `request["tools"]` is the hash of the tools' JSON, and `request["settings"]` has all other keys.
"""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import takewhile
from operator import eq
from typing import Any

import msgspec

from engine.events import ModelCall
from engine.text import json_text

PARAGRAPH = "\n\n"
_HEAD = "@"

# `_HEAD` or nothing, and the text.
_Piece = tuple[str, str]
_Message = dict[str, Any]


class RequestPacker:
    """Packs the requests of one episode.

    Pack a request only as its call is appended, with no await in between: later calls refer to its
    blocks, so it must reach the log before them. Do not change its messages or tools afterwards.
    """

    def __init__(self, past: Iterable[ModelCall] = ()) -> None:
        reader = _Reader()
        for call in past:
            reader.read(call)
        self._known = set(reader.blocks)
        self._previous = reader.previous
        # A request mostly repeats the seat's last, so the work done for that one is kept.
        # By seat: its messages, and how many pieces come before each and before the end.
        self._messages: dict[str | None, tuple[list[_Message], list[int]]] = {}
        self._tools: tuple[Any, str] | None = None

    def pack(
        self, seat: str | None, request: dict[str, Any]
    ) -> tuple[dict[str, Any], dict[str, str]]:
        """Return the `request` and `blocks` of the call's `ModelCall`."""
        blocks: dict[str, str] = {}
        before = self._previous.get(seat, [])
        pieces, kept = self._pieces(seat, request["messages"], before)
        packed: dict[str, Any] = {
            "settings": {k: v for k, v in request.items() if k not in ("messages", "tools")},
            "pieces": self._refer(pieces, before, kept, blocks),
        }
        if "tools" in request:
            if self._tools is None or self._tools[0] != request["tools"]:
                text = json_text(request["tools"])
                self._tools = list(request["tools"]), self._block(_hash(text), text, blocks)
            packed["tools"] = self._tools[1]
        self._previous[seat] = pieces
        return packed, blocks

    def _pieces(
        self, seat: str | None, messages: list[_Message], before: list[_Piece]
    ) -> tuple[list[_Piece], int]:
        """Return the request's pieces, and how many at their start were reused from `before`."""
        earlier, starts = self._messages.get(seat, ([], [0]))
        same = shared_start(earlier, messages)
        pieces, starts = before[: starts[same]], starts[: same + 1]
        for message in messages[same:]:
            pieces += _cut(message)
            starts.append(len(pieces))
        self._messages[seat] = list(messages), starts
        return pieces, starts[same]

    def _refer(
        self, pieces: list[_Piece], before: list[_Piece], kept: int, blocks: dict[str, str]
    ) -> list[Any]:
        same = kept + shared_start(before[kept:], pieces[kept:])
        parts: list[Any] = [[0, same]] if same else []
        for piece in pieces[same:]:
            run = parts[-1] if parts and isinstance(parts[-1], list) else None
            if run and run[1] < len(before) and before[run[1]] == piece:
                run[1] += 1
            elif (key := _hash(piece[1])) in self._known and piece in before:
                parts.append([first := before.index(piece), first + 1])
            else:
                parts.append(piece[0] + self._block(key, piece[1], blocks))
        return parts

    def _block(self, key: str, text: str, blocks: dict[str, str]) -> str:
        if key not in self._known:
            self._known.add(key)
            blocks[key] = text
        return key


def unpack_requests(calls: Iterable[ModelCall]) -> Iterator[dict[str, Any]]:
    """Yield each call's exact request. `calls` are the episode's, in order from its first."""
    reader = _Reader()
    for call in calls:
        reader.read(call)
        yield reader.request(call)


class _Reader:
    def __init__(self) -> None:
        self.blocks: dict[str, str] = {}
        self.previous: dict[str | None, list[_Piece]] = {}

    def read(self, call: ModelCall) -> None:
        self.blocks.update(call.blocks)
        before, pieces = self.previous.get(call.seat, []), []
        for part in call.request["pieces"]:
            if isinstance(part, str):
                mark, key = (_HEAD, part[1:]) if part.startswith(_HEAD) else ("", part)
                pieces.append((mark, self.blocks[key]))
            else:
                pieces += before[slice(*part)]
        self.previous[call.seat] = pieces

    def request(self, call: ModelCall) -> dict[str, Any]:
        """The full request of the call that was read last."""
        parts: list[tuple[dict[str, Any], list[str]]] = []
        for mark, text in self.previous[call.seat]:
            if mark:
                parts.append((msgspec.json.decode(text), []))
            else:
                parts[-1][1].append(text)
        messages = [
            head | {"content": PARAGRAPH.join(paragraphs)} if paragraphs else head
            for head, paragraphs in parts
        ]
        request = {**call.request["settings"], "messages": messages}
        if "tools" in call.request:
            request["tools"] = msgspec.json.decode(self.blocks[call.request["tools"]])
        return request


def shared_start(one: list[Any], other: list[Any]) -> int:
    """The length of the lists' common prefix."""
    # Mostly it is all but the last, and lists compare far quicker than their items one by one.
    most = max(0, min(len(one), len(other)) - 1)
    same = most if one[:most] == other[:most] else 0
    return same + sum(takewhile(bool, map(eq, one[same:], other[same:])))


def _hash(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def _cut(message: _Message) -> list[_Piece]:
    content = message.get("content")
    if not isinstance(content, str):
        return [(_HEAD, json_text(message))]
    paragraphs = [("", paragraph) for paragraph in content.split(PARAGRAPH)]
    return [(_HEAD, json_text(message | {"content": None})), *paragraphs]
