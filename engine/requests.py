"""Stores an episode's model requests so that each can be shown exactly, and size grows linearly.

A request is a dict with `messages`, perhaps `tools`, and settings. In a `ModelCall`:

- `blocks` holds, by hash, the pieces of text that no earlier call of the episode holds. A piece is
  a paragraph of a message's text, the JSON of its other fields, or the JSON of the tools.
- `request["messages"]` is a list. `[start, stop]` stands for that slice of the messages of the
  same seat's previous request. A string stands for a new message, as its pieces' hashes: first the
  other fields, then the paragraphs, if its content is text.
- `request["tools"]` is a hash, and `request["settings"]` holds all other keys as they are.
"""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from engine.events import ModelCall

_PARAGRAPH = "\n\n"


class Packer:
    """One for an episode. Pack a request only as its call is appended, with no await in between:
    later calls lean on what it packed, so it must reach the log, and before them.
    """

    def __init__(self, past: Iterable[ModelCall] = ()) -> None:
        reader = _Reader()
        for call in past:
            reader.read(call)
        self._known = set(reader.blocks)
        self._previous = reader.previous

    def pack(
        self, seat: str | None, request: dict[str, Any]
    ) -> tuple[dict[str, Any], dict[str, str]]:
        """The `request` and `blocks` of the call. Its messages must not be changed afterwards."""
        blocks: dict[str, str] = {}
        messages = list(request["messages"])
        packed: dict[str, Any] = {
            "settings": {k: v for k, v in request.items() if k not in ("messages", "tools")},
            "messages": self._messages(messages, self._previous.get(seat, []), blocks),
        }
        if "tools" in request:
            packed["tools"] = self._block(_json(request["tools"]), blocks)
        self._previous[seat] = messages
        return packed, blocks

    def _messages(
        self, messages: list[dict[str, Any]], before: list[dict[str, Any]], blocks: dict[str, str]
    ) -> list[Any]:
        parts: list[Any] = []
        for message in messages:
            run = parts[-1] if parts and isinstance(parts[-1], list) else None
            if run and run[1] < len(before) and before[run[1]] == message:
                run[1] += 1
            elif message in before:
                start = before.index(message)
                parts.append([start, start + 1])
            else:
                parts.append(" ".join(self._block(piece, blocks) for piece in _pieces(message)))
        return parts

    def _block(self, text: str, blocks: dict[str, str]) -> str:
        key = hashlib.blake2b(text.encode(), digest_size=8).hexdigest()
        if key not in self._known:
            self._known.add(key)
            blocks[key] = text
        return key


def unpack(calls: Iterable[ModelCall]) -> Iterator[dict[str, Any]]:
    """Given an episode's model calls in order, from its first, gives each one's exact request.

    Requests share their message objects, so copy one before changing it.
    """
    return map(_Reader().read, calls)


class _Reader:
    def __init__(self) -> None:
        self.blocks: dict[str, str] = {}
        self.previous: dict[str | None, list[dict[str, Any]]] = {}

    def read(self, call: ModelCall) -> dict[str, Any]:
        self.blocks.update(call.blocks)
        packed, before = call.request, self.previous.get(call.seat, [])
        messages: list[dict[str, Any]] = []
        for part in packed["messages"]:
            messages += [self._message(part)] if isinstance(part, str) else before[slice(*part)]
        self.previous[call.seat] = messages
        request = {**packed["settings"], "messages": list(messages)}
        if "tools" in packed:
            request["tools"] = msgspec.json.decode(self.blocks[packed["tools"]])
        return request

    def _message(self, keys: str) -> dict[str, Any]:
        fields, *paragraphs = (self.blocks[key] for key in keys.split())
        message: dict[str, Any] = msgspec.json.decode(fields)
        return message | {"content": _PARAGRAPH.join(paragraphs)} if paragraphs else message


def _pieces(message: dict[str, Any]) -> list[str]:
    content = message.get("content")
    if not isinstance(content, str):
        return [_json(message)]
    return [_json(message | {"content": None}), *content.split(_PARAGRAPH)]


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()
