"""A turn's `status` line, which tells the seat's health and position after its action."""

import re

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


def write_status(seat: Fields) -> str:
    """Our seats have no level, experience or mana, so those parts are left out."""
    return f"❤️{seat['hp']}/{seat['max_hp']} | 📍({seat['x']},{seat['y']})"
