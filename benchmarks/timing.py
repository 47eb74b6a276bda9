"""Compares the CPU time of several kinds of work, on a machine whose speed may drift."""

import time
from collections.abc import Callable
from statistics import median

# Does some work, and gives how many units of it were done for each CPU second.
Trial = Callable[[], float]


class Stopwatch:
    """Adds up the CPU time, of every thread of this process, that is spent inside it."""

    def __init__(self) -> None:
        self.seconds = 0.0

    def __enter__(self) -> None:
        self._began = time.process_time()

    def __exit__(self, *_: object) -> None:
        self.seconds += time.process_time() - self._began


def median_rates(trials: list[Trial], repeats: int) -> list[float]:
    """The trials take turns, so that a slow spell falls on all of them."""
    rounds = [[trial() for trial in trials] for _ in range(repeats)]
    return [median(rates) for rates in zip(*rounds, strict=True)]
