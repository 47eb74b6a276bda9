"""Certifies the ladder's instances on fresh seeds, and plays the bots on them."""

import argparse
import sys
import time
from statistics import mean

from engine.agents.scripted.win_check import play_out
from engine.families import FAMILIES, Family, certificate_of, instance
from engine.world.game import Game
from tasks.loading import shipped_task
from tests.families.bots import BOTS, bot_wins

SEEDS = range(7001, 7021)
# For each instance: draws of the losses that had no part in its budgets.
MORE_DRAWS = 5


def row(family: Family, level: int, seeds: list[int]) -> list[str]:
    task = shipped_task(f"{family.name}@{level}").scenario
    began = time.process_time()
    certificates = [certificate_of(task, seed) for seed in seeds]
    seconds = (time.process_time() - began) / len(seeds)
    drawn = {seed: instance(task, seed) for seed in seeds}
    won = [
        play_out(
            Game(scenario, seed * 1000 + n), "simultaneous", lambda told: family.agent(told, 0)
        ).won
        for seed, scenario in drawn.items()
        for n in range(MORE_DRAWS)
    ]
    calls = len(task.seats) * mean(c.reference_rounds[0] for c in certificates)
    return [
        f"`{task.id}`",
        f"{mean(c.rounds for c in certificates):.0f}",
        f"{mean(c.allowance for c in certificates):,.0f}",
        f"{sum(won)} of {len(won)}",
        *(str(sum(bot_wins(bot, drawn[seed], seed) for seed in seeds)) for bot in BOTS),
        f"{seconds / calls * 1000:.1f}",
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", default=list(FAMILIES))
    parser.add_argument("--seeds", type=int, nargs="+", default=list(SEEDS))
    given = parser.parse_args()
    titles = ["Task", "Rounds", "Bytes", "Reference, other draws", *map(str.capitalize, BOTS)]
    print("|", " | ".join([*titles, "CPU ms a turn"]), "|")
    for family in (FAMILIES[name] for name in given.families):
        for level in family.levels:
            print("|", " | ".join(row(family, level, given.seeds)), "|", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
