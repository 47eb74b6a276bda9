"""What members say to each other, and how they read it and the world's own sentences."""

import re

from engine.world.names import listed
from engine.world.observation import Observation
from engine.world.rules import MAX_MESSAGE
from engine.world.tiles import Tile

PLAN_AGAIN = "Let us plan again."


def report(observation: Observation, holdings: dict[str, int]) -> str:
    again = [PLAN_AGAIN] if observation.round > 1 else []
    where = [f"I am at {observation.place}."] if observation.place else []
    sentences = [*again, f"I hold {listed(holdings)}.", *observation.me["clues"], *where]
    return " ".join(sentences)[:MAX_MESSAGE]


def holdings_in(text: str) -> dict[str, int] | None:
    """None unless the text is a report."""
    found = re.match(
        r"I hold (nothing|(\d{1,7} [\w-]+(, )?)+)\.", text.removeprefix(f"{PLAN_AGAIN} ")
    )
    return found and {item: int(n) for n, item in re.findall(r"(\d+) ([\w-]+)", found[1])}


def found(thing: str, tile: Tile) -> str:
    return f"{thing} is at ({tile[0]}, {tile[1]})."


def locations_in(text: str) -> dict[str, Tile]:
    pattern = r"([\w-]+) is at \((\d{1,3}), (\d{1,3})\)"
    return {thing: (int(x), int(y)) for thing, x, y in re.findall(pattern, text)}


def words_in(text: str) -> dict[tuple[str, int], str]:
    pattern = r'Word (\d) of the password of ([\w-]+) is "(\w+)"'
    return {(thing, int(number)): word for number, thing, word in re.findall(pattern, text)}


def opened(gate: str) -> str:
    return f"{gate} is open."


def gift_in(notice: str) -> tuple[str, str, int] | None:
    """Giver, item and count."""
    found = re.fullmatch(r"([\w-]+) gave you (\d+) ([\w-]+)\.", notice)
    return (found[1], found[3], int(found[2])) if found else None


def attacker_in(notice: str) -> str | None:
    found = re.match(r"([\w-]+) hit you for", notice)
    return found[1] if found else None


def barring_gate_in(result: str) -> str | None:
    found = re.match(r"Refused\. ([\w-]+) is shut and bars", result)
    return found[1] if found else None


def was_done(result: str) -> bool:
    return not result.startswith(("Refused.", "You are at ("))


def has_arrived(result: str) -> bool:
    return result.startswith(
        ("You arrived at", "Refused. You are already", "Refused. There is no way")
    )
