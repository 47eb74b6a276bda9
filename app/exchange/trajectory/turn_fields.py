"""Read and write the fields of a turn: its call, and the seat's status and bag afterwards.

A call is written `name(key=value, key=value)`, with nothing quoted or escaped.
"""

import json
import re
from collections import Counter
from typing import Any

from app.exchange.trajectory.nodes import whole_number
from engine.world.things import Fields

# The key for text between the brackets that has none.
UNNAMED = "..."
# The tools whose call is a message.
CHAT_TOOLS = ("chat", "post_note")
# Recorded with an action whose call the file does not hold whole.
CUT = "The file holds only the beginning of this call."
# It ends such an action's message.
CUT_MARK = " [cut]"
_CALL = re.compile(r"\s*([^\s()]{1,200})\s*\((.*)", re.DOTALL)
_NAME = r"[A-Za-z_][\w-]*"
_MARK = re.compile(rf"[(\[{{]|[)\]}}]|(?:^\s*|,\s*)({_NAME})=")
_MESSAGE = re.compile(r"(?:^\s*|,\s*)message=")
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}")
_NUMBER = r"\s*(-?[0-9]{1,9})(?:\.[0-9]+)?\s*"
_HEALTH = re.compile(r"(?:❤\ufe0f?|\bHP:?)\s*([0-9]{1,9})\s*/\s*([0-9]{1,9})(?![0-9])")
_POSITION = re.compile(rf"\({_NUMBER},{_NUMBER}\)")


def read_call(text: str) -> tuple[str, dict[str, Any]] | None:
    """The tool and its arguments, or None if the text is no call."""
    found = _CALL.fullmatch(text)
    if not found:
        return None
    tool, body = found[1], found[2].rstrip()
    if body.endswith(")"):
        body = body[:-1]
    elif not body.endswith(("...", "…")):
        return None
    # A message can hold anything, `, to=x` included, so it is the last argument.
    if tool in CHAT_TOOLS and (message := _MESSAGE.search(body)):
        return tool, _arguments(body[: message.start()]) | {"message": body[message.end() :]}
    return tool, _arguments(body)


def is_cut(text: str) -> bool:
    """Whether a call lacks its closing bracket: the authors' runner keeps only its first line."""
    if not _CALL.fullmatch(text := text.rstrip()):
        return False
    if not text.endswith(")"):
        return True
    # In `chat(message=Plan (step 1)` the last bracket is the message's. A smiley opens none.
    is_shortened = "..." in text or "…" in text
    return not is_shortened and len(re.findall(r"(?<![:;])\(", text)) > text.count(")")


def write_call(tool: str, args: dict[str, Any]) -> str:
    """A call as the format writes it. A message comes last, so that it can hold any text."""

    def place(key: str) -> int:
        return -1 if key == UNNAMED else tool in CHAT_TOOLS and key == "message"

    parts = (
        ("" if key == UNNAMED else f"{key}=") + _written(args[key])
        for key in sorted(args, key=place)
    )
    return f"{tool}({', '.join(parts)})"


def read_status(text: str) -> dict[str, int]:
    found: dict[str, int] = {}
    if place := _POSITION.search(text):
        found |= {"x": int(place[1]), "y": int(place[2])}
    if (health := _HEALTH.search(text)) and int(health[2]):
        found |= {"hp": int(health[1]), "max_hp": int(health[2])}
    return found


def read_bag(observation: Any) -> dict[str, dict[str, int]]:
    """The seat's `bag`, if the observation has `inventory.items` and each of them can be read."""
    match observation:
        case {"inventory": {"items": list(items)}}:
            bag = Counter[str]()
        case _:
            return {}
    # An empty slot is null, or has no name.
    for item in filter(None, items):
        fields = item if isinstance(item, dict) else {"key": item}
        names = [fields[key] for key in ("key", "itemKey", "item", "name") if key in fields]
        count = whole_number(fields.get("count", fields.get("quantity", 1)))
        if not names or count is None:
            return {}
        if count > 0 and (name := next(filter(None, names), None)):
            bag[str(name)] += count
    return {"bag": dict(bag)}


def write_status(seat: Fields) -> str:
    """A seat's `status` text. Our seats have no level, experience or mana, so it has none."""
    return f"❤️{seat['hp']}/{seat['max_hp']} | 📍({seat['x']},{seat['y']})"


def _written(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _arguments(body: str) -> dict[str, Any]:
    """Split arguments at each `, key=` that is outside brackets and names a new key."""
    # A value that was cut short leaves its brackets open, so only pairs count.
    opened: list[int] = []
    outside: list[re.Match[str]] = []
    for mark in _MARK.finditer(body):
        if mark[1]:
            outside.append(mark)
        elif mark[0] in "([{":
            opened.append(len(outside))
        elif opened:
            del outside[opened.pop() :]
    args: dict[str, Any] = {}
    key, begin = UNNAMED, 0
    for mark in outside:
        if mark[1] != key and mark[1] not in args:
            args[key] = body[begin : mark.start()]
            key, begin = mark[1], mark.end()
    args[key] = body[begin:]
    if not args[UNNAMED].strip():
        del args[UNNAMED]
    return {key: int(text) if _WHOLE_NUMBER.fullmatch(text) else text for key, text in args.items()}
