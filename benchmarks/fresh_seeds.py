"""Checks that the scripted team wins every shipped task on seeds that no certificate uses."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import cycle

from engine.agents.scripted.win_check import play_scripted
from tasks.loading import shipped_task, task_ids
from tasks.runs import ORDERS

SEEDS = range(4241, 4261)


def losses(seeds: list[int], id_: str) -> list[str]:
    """The seeds take the two turn orders in turn."""
    scenario = shipped_task(id_).scenario
    return [
        f"{id_} --seed {seed} --turns {order}: {verdict.reason}"
        for seed, order in zip(seeds, cycle(ORDERS))
        if not (verdict := play_scripted(scenario, seed, order)).won
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=task_ids())
    parser.add_argument("--seeds", type=int, nargs="+", default=list(SEEDS))
    given = parser.parse_args()
    lost = 0
    with ProcessPoolExecutor() as pool:
        for lines in pool.map(partial(losses, given.seeds), given.tasks):
            lost += len(lines)
            for line in lines:
                print(line, flush=True)
    played = len(given.tasks) * len(given.seeds)
    print(f"The scripted team won {played - lost:,} of {played:,} episodes.")
    return 1 if lost else 0


if __name__ == "__main__":
    sys.exit(main())
