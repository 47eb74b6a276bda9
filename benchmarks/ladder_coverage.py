"""Simulates climbs of teams whose 50% level is known, and checks the ladder's intervals on them.

Usage: python -m benchmarks.ladder_coverage [TRIALS]
"""

import math
import sys
from collections.abc import Iterator
from functools import cache
from itertools import product
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from annotation.stats import LevelFit, LevelResult, fit_level50, teamwork_gap
from app.sweeps.plan.climb import WINLESS_LEVELS

# As in the shipped sweep.
SEEDS = 8
LADDERS = ((4, 8, 16, 32), (6, 12, 24, 48, 96))


class Team(NamedTuple):
    level50: float
    # The fall in the log odds of a win for each doubling of the level.
    slope: float
    # How much of an episode's luck is its seed's, and so the same at every level: 0 to 1.
    shared_luck: float = 0.0
    # The chance of a win at the easiest level. Under 1, the curve is not the one that is fitted.
    ceiling: float = 1.0

    def chance(self, level: int) -> float:
        odds = math.exp(self.slope * math.log2(self.level50 / level)) / (2 * self.ceiling - 1)
        return min(self.ceiling * odds / (1 + odds), 1 - 1e-12)


def climb(
    rng: np.random.Generator, team: Team, levels: tuple[int, ...], seeds_luck: np.ndarray
) -> LevelFit:
    """Play the levels in order until the sweep's rule stops the team, and fit the outcomes."""
    wins: list[np.ndarray] = []
    for level in levels:
        if sum(not won.any() for won in wins) == WINLESS_LEVELS:
            break
        luck = math.sqrt(team.shared_luck) * seeds_luck
        luck = luck + math.sqrt(1 - team.shared_luck) * rng.normal(size=SEEDS)
        wins.append(luck < NormalDist().inv_cdf(team.chance(level)))
    return _fit(levels, tuple(sorted(map(tuple, np.array(wins).T.tolist()))))


@cache
def _fit(levels: tuple[int, ...], by_seed: tuple[tuple[bool, ...], ...]) -> LevelFit:
    return fit_level50(
        LevelResult(seed, level, won)
        for seed, wins in enumerate(by_seed)
        for level, won in zip(levels, wins, strict=False)
    )


def _holds(low: float | None, truth: float, high: float | None) -> bool:
    return (low is None or low <= truth) and (high is None or truth <= high)


def coverage(team: Team, levels: tuple[int, ...], trials: int) -> tuple[float, float]:
    """The share of intervals and bounds that hold the truth, and their median width."""
    rng = np.random.default_rng([0, round(team.level50 * 100)])
    fits = [climb(rng, team, levels, rng.normal(size=SEEDS)) for _ in range(trials)]
    widths = [math.log2(fit.high / fit.low) if fit.low and fit.high else math.inf for fit in fits]
    held = [_holds(fit.low, team.level50, fit.high) for fit in fits]
    return float(np.mean(held)), sorted(widths)[trials // 2]


def gap_coverage(team: Team, gap: float, levels: tuple[int, ...], trials: int) -> float:
    """The same share for the teamwork gap. The team and the single agent play the same seeds."""
    rng, held = np.random.default_rng(0), 0
    for _ in range(trials):
        luck, single = rng.normal(size=SEEDS), team._replace(level50=team.level50 * 2**gap)
        found = teamwork_gap(*(climb(rng, one, levels, luck) for one in (team, single)))
        held += _holds(found.low, gap, found.high)
    return held / trials


def _lines(trials: int) -> Iterator[list[object]]:
    places = ["Under", "Bottom", "On a level", "Between", "Top", "Over"]
    yield ["Levels", "Slope", "Shared luck", "Ceiling", *places, "Width"]
    shapes = [*product((0.5, 1.5, 6), (0, 0.5, 1), [1]), (1.5, 0, 0.85)]
    for levels, shape in product(LADDERS, shapes):
        bottom, top = levels[0], levels[-1]
        truths = bottom * 0.8, bottom * 1.1, levels[1], levels[1] * 1.4, top * 0.9, top * 1.25
        found = [coverage(Team(truth, *shape), levels, trials) for truth in truths]
        yield [len(levels), *shape, *(f"{held:.1%}" for held, _ in found), f"{found[3][1]:.1f}"]
    gaps = (0, 1, 4)
    yield ["Slope", "Shared luck", *(f"Gap {gap}" for gap in gaps)]
    for shape in product((0.5, 1.5, 6), (0, 0.5)):
        held = (gap_coverage(Team(17, *shape), gap, LADDERS[1], trials) for gap in gaps)
        yield [*shape, *(f"{share:.1%}" for share in held)]


if __name__ == "__main__":
    for line in _lines(int(sys.argv[1]) if len(sys.argv) > 1 else 400):
        print("|", " | ".join(map(str, line)), "|", flush=True)
