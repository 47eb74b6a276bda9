"""Measures `explain`: on planted faults, on false alarms inside wins, and its CPU time."""

import argparse
import sys
import time
from collections import Counter, defaultdict
from statistics import median

from annotation.explanation import explain
from annotation.explanation.takeovers import Takeovers
from annotation.record import Record
from engine import events as ev
from engine.reachability import proof_of_loss
from engine.runtime import Setup
from engine.world.scenario import Scenario
from tasks.loading import list_tasks, shipped_task
from tests.explanation.faults import FAULTS, clean_episode, is_right, plant
from tests.worlds import ORDERS, play

# `explain` was developed on seeds under 200.
SEEDS = (201, 202)
LADDER = ("shares@6", "shares@12", "shares@24", "muster@8", "muster@16", "supply@8", "supply@16")
LADDER_SEEDS = range(201, 206)


def planted_faults(games: list[tuple[Scenario, int]], *, retires: bool = True) -> None:
    rows, ratios = defaultdict[str, Counter[str]](Counter), []
    for scenario, seed in games:
        # The first play of a ladder task would also pay for its certificate.
        Setup(scenario, seed).new_game()
        began = time.process_time()
        clean = clean_episode(scenario, seed, ORDERS[seed % 2])
        one_play = time.process_time() - began
        tries = (plant(clean, kind, retires) for kind in FAULTS if clean.succeeded)
        for planted in filter(None, tries):
            began = time.process_time()
            found = explain(planted.record)
            ratios.append((time.process_time() - began) / one_play)
            seat, round_ = is_right(planted, found)
            # The team itself can go on to a fatal action, which is then the first verdict.
            later = not seat and found.verdict == "fatal"
            for row in (planted.kind, "all"):
                rows[row].update(losses=1, seat=seat, round=round_, later=later)
    print("| Fault | Losses | Seat | Round | Missed for a later fatal action |")
    for kind in (kind for kind in (*FAULTS, "all") if kind in rows):
        row = rows[kind]
        rates = (f"{row[key]} ({row[key] / row['losses']:.1%})" for key in ("seat", "round"))
        print(f"| {kind} | {row['losses']} |", " | ".join(rates), f"| {row['later']} |")
    print(f"CPU time in scripted plays: median {median(ratios):.1f}, most {max(ratios):.0f}")


def false_alarms(scenarios: list[Scenario], team: str, seed: int) -> None:
    """Takes over at the start of every round of each win, and looks for a proof all through."""
    counts = defaultdict[str, Counter[str]](Counter)
    for scenario in scenarios:
        record = Record(play(scenario, team, seed, ORDERS[seed % 2]))
        if not record.succeeded:
            continue
        row = counts["reference plan" if scenario.task.plan else "planner"]
        takeovers = Takeovers(Setup.from_start(record.start), record)
        row["wins"] += 1
        for event in record.log:
            takeovers.follow(event)
            if isinstance(event, ev.RoundStart):
                spare = takeovers.spare_rounds(takeovers.save(), event.seq)
                row.update(takeovers=1, lost=spare is None)
            elif isinstance(event, ev.RoundEnd) or getattr(event, "tool", "sleep") != "sleep":
                row.update(states=1, proved_lost=bool(proof_of_loss(takeovers.position.game)))
    for kind, row in counts.items():
        print(f"{team}, {kind}: {dict(row)}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["staying", "retiring", "ladder", "alarms"])
    parts = parser.parse_args().parts
    scenarios = [task.scenario for task in list_tasks("main")]
    games = [(scenario, seed) for scenario in scenarios for seed in SEEDS]
    if "staying" in parts:
        planted_faults(games, retires=False)
    if "retiring" in parts:
        planted_faults(games)
    if "ladder" in parts:
        planted_faults([(shipped_task(id_).scenario, s) for id_ in LADDER for s in LADDER_SEEDS])
    if "alarms" in parts:
        for team, seed in zip(("scripted", "scripted:noise=0.2"), SEEDS, strict=True):
            false_alarms(scenarios, team, seed)
    return 0


if __name__ == "__main__":
    sys.exit(main())
