"""Measures how often the reports' paired test finds a difference where there is none.

The noisy scripted team reads no names, so `no-roles` changes nothing for it but its luck.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import combinations
from statistics import fmean, variance

from annotation.stats.paired import sign_flip_p
from tasks.loading import shipped_task, task_ids
from tasks.runs import TaskRun

TEAM = "scripted:noise=0.3"
CONDITIONS = ("full", "no-roles")


def wins(seeds: list[int], id_: str) -> list[bool]:
    task = shipped_task(id_)
    return [TaskRun(task, TEAM, seed, condition=c).won for seed in seeds for c in CONDITIONS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=list(range(10)))
    seeds = parser.parse_args().seeds
    with ProcessPoolExecutor() as pool:
        by_task = list(pool.map(partial(wins, seeds), task_ids("ablation")))
    # An arm is the suite under one condition with one seed. Any two are a true null.
    arms = list(zip(*by_task, strict=True))
    for seed, full, neutral in zip(seeds, arms[::2], arms[1::2], strict=True):
        print(f"Seed {seed}: {sum(full)} and {sum(neutral)} wins, p = {_p(full, neutral):.3f}")
    significant = [_p(one, other) < 0.05 for one, other in combinations(arms, 2)]
    print(f"p < 0.05 in {fmean(significant):.1%} of all {len(significant)} pairs of arms.")
    spread = variance(map(sum, arms)) / sum(variance(map(int, task)) for task in by_task)
    print(f"An arm's wins vary {spread:.2f} times as much as those of independent tasks would.")


def _p(one: tuple[bool, ...], other: tuple[bool, ...]) -> float:
    return sign_flip_p([a - b for a, b in zip(one, other, strict=True)])


if __name__ == "__main__":
    main()
