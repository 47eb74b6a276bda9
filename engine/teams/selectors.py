"""Selectors, which choose seats in any task: `first`, `drawn`, or a share such as `50%`."""

import re
from collections.abc import Iterable, Sequence

from engine.errors import InputError, did_you_mean
from engine.world.rng import draw

FIRST, DRAWN = "first", "drawn"
_SHARE = re.compile(r"([1-9][0-9]?)\s?%")


def parse_selector(text: str) -> str:
    """Return a selector in its one stored spelling. Raises InputError for an unknown one."""
    if (word := text.strip().lower()) in (FIRST, DRAWN):
        return word
    if share := _SHARE.fullmatch(word):
        return f"{share[1]}%"
    raise InputError(
        f"There is no selector `{text[:40]}`.{did_you_mean(word, [FIRST, DRAWN])} Write `first` "
        "for the first seat, `drawn` for one that the seed draws, or a share from `1%` to `99%`."
    )


def percent_of(selector: str) -> int:
    """Return a share's percentage, or 0 for a selector of one seat."""
    return int(selector[:-1]) if selector.endswith("%") else 0


def seat_count(selector: str, seats: int) -> int:
    """Count a selector's seats. A share is rounded, halves up, but is never none or all."""
    return max(1, min((percent_of(selector) * seats + 50) // 100, seats - 1))


def select_seats(selectors: Iterable[str], seats: Sequence[str], seed: int) -> dict[str, str]:
    """Give each selector seats of its own. Return the selector of each chosen seat.

    `seats` is in the task's order. The seed puts them in one order for every team, so `drawn`
    takes a seat that any share would take too.
    """
    left = sorted(seats, key=lambda seat: draw(seed, 0, seat, "select", 2**53))
    chosen: dict[str, str] = {}
    # The order in a file must not matter, since it is no part of a team's identity.
    for selector in sorted(selectors, key=lambda one: (one != FIRST, percent_of(one))):
        own = seats[:1] if selector == FIRST else left[: seat_count(selector, len(seats))]
        chosen |= dict.fromkeys(own, selector)
        left = [seat for seat in left if seat not in chosen]
    return chosen
