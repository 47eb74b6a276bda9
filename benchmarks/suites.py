"""Plays the shipped suites with the built-in teams, for the figures in benchmarks/README.md."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from statistics import fmean
from typing import NamedTuple

import numpy as np

from app.cli.console.terminal import table
from tasks.catalogue import list_catalogue
from tasks.loading import shipped_task
from tasks.runs import SEEDS, TaskRun

NOISES = (0.1, 0.3, 0.5)


class Case(NamedTuple):
    task: str
    team: str
    condition: str = "full"
    rounds: int | None = None


class Player:
    def __init__(self, pool: ProcessPoolExecutor, seeds: list[int]) -> None:
        self._pool, self._seeds = pool, seeds
        self._rates: dict[Case, float] = {}

    def rates(self, cases: list[Case]) -> list[float]:
        """Each case's share of wins over the seeds."""
        new = [case for case in dict.fromkeys(cases) if case not in self._rates]
        self._rates |= zip(new, self._pool.map(_rate, new, [self._seeds] * len(new)), strict=True)
        return [self._rates[case] for case in cases]


def _rate(case: Case, seeds: list[int]) -> float:
    task = shipped_task(case.task)
    return fmean(TaskRun(task, case.team, s, "sequential", *case[2:]).won for s in seeds)


def baselines(player: Player) -> str:
    main = list_catalogue("main")
    rows: list[tuple[object, ...]] = [
        ("TEAM", "TASKS", "COUNT", "EPISODES WON", "ANY WON", "ALL WON")
    ]
    for name, team, condition, tasks in (
        ("main", "random", "full", main),
        ("with a private fact", "scripted", "no-chat", [t for t in main if t.private_fact]),
        ("without", "scripted", "no-chat", [t for t in main if not t.private_fact]),
    ):
        rates = player.rates([Case(task.id, team, condition) for task in tasks])
        counts = sum(rate > 0 for rate in rates), rates.count(1)
        rows.append((f"{team}, {condition}", name, len(tasks), f"{fmean(rates):.1%}", *counts))
    return table(rows)


def hardness(player: Player) -> str:
    parents = {task.id: task for task in list_catalogue("main")}
    pairs = [(parents[variant.parent], variant) for variant in list_catalogue("augmented")]
    rows = [("NOISE", "BUDGETS", "MAIN", "AUGMENTED", "DIFFERENCE", "95% INTERVAL")]
    for noise, is_equal in product(NOISES, (False, True)):
        cases = [
            Case(task.id, f"scripted:noise={noise}", rounds=max(t.rounds for t in budgets))
            for pair in pairs
            for task in pair
            for budgets in [pair if is_equal else [task]]
        ]
        rates = np.array(player.rates(cases)).reshape(-1, 2)
        rows.append((str(noise), "both the larger" if is_equal else "own", *_compared(rates)))
    return table(rows)


def _compared(rates: np.ndarray) -> list[str]:
    """The interval resamples the pairs of a task and its variant."""
    gaps = 100 * (rates[:, 1] - rates[:, 0])
    samples = np.random.default_rng(0).choice(gaps, (10_000, len(gaps))).mean(axis=1)
    low, high = np.percentile(samples, [2.5, 97.5])
    main, augmented = rates.mean(axis=0)
    return [f"{main:.1%}", f"{augmented:.1%}", f"{gaps.mean():+.1f}", f"{low:+.1f} to {high:+.1f}"]


def main() -> None:
    parts = {"baselines": baselines, "hardness": hardness}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--seeds", type=int, nargs="+", default=list(SEEDS))
    given = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        for name in [given.only] if given.only else parts:
            print(parts[name](Player(pool, given.seeds)), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
