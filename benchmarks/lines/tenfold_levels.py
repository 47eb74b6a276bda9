"""Generating instances of each ladder family at one level, and at ten times that level."""

from collections.abc import Iterator
from functools import partial
from itertools import count, islice

from benchmarks.figure import Figure
from benchmarks.growth import FACTOR, compared
from engine.families import FAMILIES, instance
from engine.world.scenario import Scenario
from tasks.loading import shipped_task

LEVEL = 6
MOST = 12
# A puzzle that is too easy is drawn again, so one seed's time says little.
PUZZLES = 10


def measure(quick: bool) -> Iterator[Figure]:
    for family in FAMILIES:
        tasks = [shipped_task(f"{family}@{n}").scenario for n in (LEVEL, FACTOR * LEVEL)]
        # No seed is used twice, since instances are cached.
        seeds, name, repeats = count(1), f"{family}@{LEVEL} to {FACTOR * LEVEL}", 1 if quick else 2
        works = (partial(_generate, task, seeds, PUZZLES, budgets=False) for task in tasks)
        yield from compared(f"{name}, generating", *works, repeats, MOST)
        works = (partial(_generate, task, seeds, 1, budgets=True) for task in tasks)
        yield from compared(f"{name}, generating and certifying", *works, repeats, MOST)


def _generate(task: Scenario, seeds: Iterator[int], many: int, *, budgets: bool) -> None:
    for seed in islice(seeds, many):
        instance(task, seed, budgets=budgets)
