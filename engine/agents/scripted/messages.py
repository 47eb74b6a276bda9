"""Writes and parses members' chat messages, and parses the world's results and notices."""

import re

from engine.world.names import item_list
from engine.world.observation import Observation
from engine.world.rules import MAX_MESSAGE
from engine.world.scheduled_events import KNOCKED_OUT, RUINED, SPOILED
from engine.world.tiles import Tile

PLAN_AGAIN = "Let us plan again."


def report(observation: Observation, holdings: dict[str, int], progress: list[str]) -> str:
    """Return the message in which a member says what it holds, knows and has done."""
    where = [f"I am at {observation.place}."] if observation.place else []
    sentences = [f"I hold {item_list(holdings)}.", *observation.me["clues"]]
    if observation.round == 1:
        return " ".join([*sentences, *where])[:MAX_MESSAGE]
    return " ".join([PLAN_AGAIN, *sentences, *progress])[:MAX_MESSAGE]


def holdings_in(text: str) -> dict[str, int] | None:
    """Return what the speaker holds, or None if the text is not a report."""
    found = re.match(
        r"I hold (nothing|(\d{1,7} [\w-]+(, )?)+)\.", text.removeprefix(f"{PLAN_AGAIN} ")
    )
    return found and items_in(found[1])


def items_in(text: str) -> dict[str, int]:
    return {item: int(count) for count, item in re.findall(r"(\d{1,7}) ([\w-]+)", text)}


def names_after(heading: str, text: str) -> list[str]:
    lists = re.findall(rf"{heading}: ([\w, -]+)\.", text)
    return list(dict.fromkeys(name for names in lists for name in names.split(", ")))


def losses(ruined: list[str], knocked_out: list[str]) -> list[str]:
    lists = {RUINED: ruined, KNOCKED_OUT: knocked_out}
    return [f"{heading}: {', '.join(names)}." for heading, names in lists.items() if names]


def losses_in(text: str) -> tuple[list[str], list[str]]:
    """The things that an event ruined, and the seats that it knocked out."""
    return names_after(RUINED, text), names_after(KNOCKED_OUT, text)


def is_event_notice(notice: str) -> bool:
    """Whether a notice tells of a scheduled event."""
    return any(names_after(heading, notice) for heading in (RUINED, KNOCKED_OUT, SPOILED))


def item_action_in(result: str) -> tuple[str, str, int] | None:
    """Return the verb, item and count, if the result is of crafting, buying or selling."""
    found = re.match(r"You (made|bought|sold) (\d+) ([\w-]+) ", result)
    verbs = {"made": "craft", "bought": "buy", "sold": "sell"}
    return (verbs[found[1]], found[3], int(found[2])) if found else None


def found(thing: str, tile: Tile) -> str:
    return f"{thing} is at ({tile[0]}, {tile[1]})."


def locations_in(text: str) -> dict[str, Tile]:
    pattern = r"([\w-]+) is at \((\d{1,3}), (\d{1,3})\)"
    return {thing: (int(x), int(y)) for thing, x, y in re.findall(pattern, text)}


def password_word(thing: str, number: int, word: str) -> str:
    return f'Word {number} of the password of {thing} is "{word}".'


def words_in(text: str) -> dict[tuple[str, int], str]:
    pattern = r'Word (\d{1,2}) of the password of ([\w-]+) is "(\w+)"'
    return {(thing, int(number)): word for number, thing, word in re.findall(pattern, text)}


def last_place_in(text: str) -> str:
    found = re.search(r"I was last at ([^.]+)\.", text)
    return found[1] if found else ""


def opened(gate: str) -> str:
    return f"{gate} is open."


def alone(seat: str) -> str:
    return f"{seat} is fighting alone. Come at once."


def gift_in(notice: str) -> tuple[str, str, int] | None:
    """Return the giver, item and count, if the notice is of a hand-over."""
    found = re.fullmatch(r"([\w-]+) gave you (\d+) ([\w-]+)\.", notice)
    return (found[1], found[3], int(found[2])) if found else None


def attacker_in(notice: str) -> str | None:
    found = re.match(r"([\w-]+) hit you for", notice)
    return found[1] if found else None


def barring_gate_in(result: str) -> str | None:
    found = re.match(r"Refused\. ([\w-]+) is shut and bars", result)
    return found[1] if found else None


def was_done(result: str) -> bool:
    """Whether the last call took effect: it was not refused, or only a walk towards its target."""
    return not result.startswith(("Refused.", "You are at ("))


def has_arrived(result: str) -> bool:
    return result.startswith(
        ("You arrived at", "Refused. You are already", "Refused. There is no way")
    )
