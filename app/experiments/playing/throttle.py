"""How many calls one provider may have in flight. A 429 halves that, and answers restore it."""

import math

from engine.agents.model.client import LONGEST_WAIT
from engine.agents.model.faults import Failure


def asks_for_fewer(failure: Failure) -> bool:
    """An empty account is a 429 too, and waiting does not fill it."""
    return failure.status in (429, 529) and not failure.cause


class Throttle:
    def __init__(self, ceiling: int | None) -> None:
        self._ceiling = float(ceiling or math.inf)
        self.limit = self._ceiling
        self.in_flight = 0
        self.answered = 0
        self._cuts = 0
        self._closed_until = 0.0

    def has_room(self, now: float) -> bool:
        return now >= self._closed_until and self.in_flight + 1 <= self.limit

    def enter(self) -> int:
        """Gives the mark that `slow_down` takes."""
        self.in_flight += 1
        return self._cuts

    def leave(self) -> None:
        self.in_flight -= 1

    def note_answer(self) -> None:
        self.answered += 1
        # One more call for each full set of answers, and only while the limit is what binds.
        if self.in_flight + 1 > self.limit:
            self.limit = min(self._ceiling, self.limit + 1 / self.limit)

    def slow_down(self, mark: int, retry_after: float | None, now: float) -> None:
        # The calls of one burst are all refused for one reason, and count as one.
        if mark == self._cuts:
            self._cuts += 1
            self.limit = max(1.0, min(self.limit, self.in_flight) / 2)
        if retry_after and retry_after <= LONGEST_WAIT:
            self._closed_until = max(self._closed_until, now + retry_after)
