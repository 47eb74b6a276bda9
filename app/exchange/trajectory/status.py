"""What a turn tells of its seat after its action: health, position and bag."""

import re
from collections import Counter
from typing import Any

from app.exchange.trajectory.nodes import whole_number
from engine.world.things import Fields

_NUMBER = r"\s*(-?[0-9]{1,9})(?:\.[0-9]+)?\s*"
_HEALTH = re.compile(r"(?:❤\ufe0f?|\bHP:?)\s*([0-9]{1,9})\s*/\s*([0-9]{1,9})(?![0-9])")
_POSITION = re.compile(rf"\({_NUMBER},{_NUMBER}\)")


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
    """Our seats have no level, experience or mana, so those parts are left out."""
    return f"❤️{seat['hp']}/{seat['max_hp']} | 📍({seat['x']},{seat['y']})"
