"""Facts about a task that can be read off its file."""

from engine.world.placements import SignSpec
from engine.world.scenario import Scenario

SIZES = {"3 to 4": range(1, 5), "5 to 9": range(5, 10), "10 to 20": range(10, 65)}


def size_of(seats: int) -> str:
    return next(name for name, span in SIZES.items() if seats in span)


def has_private_fact(scenario: Scenario) -> bool:
    """Whether a seat starts with a clue, or one is on a sign that takes a skill or key to read."""
    signs = [spec for spec in scenario.task.things if isinstance(spec, SignSpec)]
    is_known = any(seat.knows for seat in scenario.seats.values())
    return is_known or any(sign.tells and (sign.skill or sign.key) for sign in signs)
