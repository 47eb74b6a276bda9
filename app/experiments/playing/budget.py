"""Holds a whole sweep's spending against its cap."""

from collections import defaultdict
from dataclasses import dataclass


def reaches(spent: float, cap: float | None) -> bool:
    """A sum of prices can fall short of an equal cap by a rounding error."""
    return cap is not None and round(spent, 9) >= cap


@dataclass
class _Mean:
    total: float = 0.0
    count: int = 0

    def add(self, value: float) -> None:
        self.total, self.count = self.total + value, self.count + 1

    @property
    def value(self) -> float:
        return self.total / self.count if self.count else 0.0


class Budget:
    def __init__(self, cap: float | None, spent: float) -> None:
        self.cap = cap
        # The database's total, which lags behind our own count but has other commands' share too.
        self.stored = self._counted = spent
        self._calls: dict[str, _Mean] = defaultdict(_Mean)
        self._episodes: dict[str, _Mean] = defaultdict(_Mean)

    @property
    def spent(self) -> float:
        return max(self._counted, self.stored)

    def charge(self, team: str, cost: float) -> None:
        self._counted += cost
        self._calls[team].add(cost)

    def note_episode(self, team: str, cost: float) -> None:
        self._episodes[team].add(cost)

    def call_cost(self, team: str) -> float:
        return self._calls[team].value

    def rest_of_episode(self, team: str, so_far: float) -> float:
        return max(0.0, self._episodes[team].value - so_far)

    def is_reached(self, promised: float = 0.0) -> bool:
        """`promised` is what the work under way is expected to add."""
        return reaches(self.spent + promised, self.cap)

    @property
    def reason(self) -> str:
        return f"The sweep's cost cap of ${self.cap:g} is reached, with ${self.spent:.4g} spent."
