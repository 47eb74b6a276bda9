"""Simulates sweeps whose truth is known, and checks the reports' intervals and tests on them.

Usage: python benchmarks/intervals.py [TRIALS]
"""

import sys
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from annotation.stats.paired import Difference, difference_of, holm
from annotation.stats.power import CORRELATION, detectable_difference
from app.sweeps.reports.means import Sample, share_of

RATES, TASKS, SEEDS = (0.02, 0.5, 0.98), (10, 35, 100), 3


def chances(rng: np.random.Generator, rate: float, tasks: int, correlation: float) -> np.ndarray:
    """Each task's own chance of a win, so that two of its episodes correlate as given."""
    if correlation == 0:
        return np.full(tasks, rate)
    if correlation == 1:
        return (rng.random(tasks) < rate).astype(float)
    size = 1 / correlation - 1
    return rng.beta(rate * size, (1 - rate) * size, tasks)


def play(rng: np.random.Generator, chance: np.ndarray, seeds: int = SEEDS) -> np.ndarray:
    return (rng.random((len(chance), seeds)) < chance[:, None]).astype(float)


def coverage(
    rate: float, tasks: int, correlation: float, trials: int, kind: str = "even"
) -> tuple[float, float, float]:
    """The share of intervals that hold the truth, their least width and their mean width."""
    rng, limits = np.random.default_rng(0), []
    for _ in range(trials):
        chance = chances(rng, rate, tasks, correlation)
        values = play(rng, chance, 12 if kind == "uneven" else SEEDS).tolist()
        if kind == "uneven":
            # One task in five has three variants.
            values = [row if rng.random() < 0.2 else row[:SEEDS] for row in values]
        if kind == "partial":
            values = (rng.binomial(4, chance[:, None], (tasks, SEEDS)) / 4).tolist()
        found = share_of([Sample(str(task), v) for task, row in enumerate(values) for v in row])
        limits.append((found.low, found.high))
    low, high = np.array(limits).T
    return np.mean((low <= rate) & (rate <= high)), np.min(high - low), np.mean(high - low)


def _difference(first: np.ndarray, second: np.ndarray) -> Difference:
    gains = (first - second).tolist()
    return difference_of([(str(task), gain, 1.0) for task, row in enumerate(gains) for gain in row])


def differences(
    rates: tuple[float, float], tasks: int, trials: int, correlations: tuple[float, float]
) -> tuple[float, float]:
    """How often p is under 0.05, and how often the interval holds the true difference."""
    rng, truth = np.random.default_rng(0), rates[0] - rates[1]
    found = []
    for _ in range(trials):
        teams = zip(rates, correlations, strict=True)
        found.append(_difference(*(play(rng, chances(rng, r, tasks, c)) for r, c in teams)))
    held = [one.low - 1e-12 <= truth <= one.high + 1e-12 for one in found]
    return np.mean([one.p < 0.05 for one in found]), np.mean(held)


def any_false_positive(tasks: int, trials: int, teams: int = 4) -> float:
    """Among all pairs of equal teams, after Holm's correction."""
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(trials):
        played = [play(rng, chances(rng, 0.5, tasks, 0.5)) for _ in range(teams)]
        alarms += min(holm([_difference(*pair).p for pair in combinations(played, 2)])) < 0.05
    return alarms / trials


def power(tasks: int, trials: int) -> tuple[float, float]:
    """The difference that a dry run calls detectable, and how often it is detected."""
    gap = detectable_difference([SEEDS] * tasks)
    rates = 0.5 + gap / 2, 0.5 - gap / 2
    return gap, differences(rates, tasks, trials, (CORRELATION, CORRELATION))[0]


def _lines(trials: int) -> Iterator[list[object]]:
    designs = [(0, "even"), (0.5, "even"), (1, "even"), (0.5, "uneven"), (0.5, "partial")]
    yield ["Rate", "Tasks", *(f"{kind} {c}" for c, kind in designs), "Least width", "Mean width"]
    for rate in RATES:
        for tasks in TASKS:
            found = [coverage(rate, tasks, c, trials, kind) for c, kind in designs]
            widths = f"{min(one[1] for one in found):.3f}", f"{found[1][2]:.3f}"
            yield [rate, tasks, *(f"{one[0]:.1%}" for one in found), *widths]
    yield [
        "Tasks",
        *(f"alarms {rate}" for rate in RATES),
        "alarms unlike",
        "Holm",
        "cover",
        "power",
    ]
    for tasks in TASKS:
        equal = [differences((rate, rate), tasks, trials, (0.5, 0.5)) for rate in RATES]
        # The same rate, but one team's wins are bunched on a few tasks and the other's are not.
        unlike = differences((0.2, 0.2), tasks, trials, (0.8, 0))
        apart = [differences(r, tasks, trials, (0.5, 0.5)) for r in ((0.6, 0.4), (0.1, 0.02))]
        alarms = [*(one[0] for one in (*equal, unlike)), any_false_positive(tasks, trials)]
        least = min(one[1] for one in (*equal, unlike, *apart))
        gap, found = power(tasks, trials)
        yield [tasks, *(f"{share:.1%}" for share in (*alarms, least)), f"{gap:.3f}: {found:.1%}"]


if __name__ == "__main__":
    for line in _lines(int(sys.argv[1]) if len(sys.argv) > 1 else 2000):
        print("|", " | ".join(map(str, line)), "|", flush=True)
