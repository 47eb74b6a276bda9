"""Measures the ledger against playing again, and its CCE against noise. No model is called.

python benchmarks/ledger.py
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from statistics import fmean
from typing import get_args

from annotation.cce.counterfactual import find_necessary, replay_without
from annotation.cce.figures import figures
from annotation.cce.graph import marked
from annotation.cce.ledger import ledger_graph
from annotation.record import Record, is_walk
from app.cli.terminal import table, tell
from engine.agents.teams import parse_team
from engine.episode import Setup
from engine.memory_host import play_in_memory
from engine.world.game import TurnOrder
from tasks.loading import list_tasks, load_verifier

SEEDS = (0, 1, 42, 314, 819)
NOISES = (0.0, 0.1, 0.3, 0.5)
CALM, CONTESTED = "no monsters or contested stock", "monsters or contested stock"


@dataclass
class Completeness:
    tasks: set[str] = field(default_factory=set)
    wins: int = 0
    still_won: int = 0
    # Other than walking.
    necessary: int = 0
    on_ledger: int = 0
    shortfalls: Counter[str] = field(default_factory=Counter)

    def add(self, task: str, record: Record, setup: Setup) -> None:
        chain = set(marked(ledger_graph(record)))
        rest = {a.number for a in record.actions if a.number not in chain and not is_walk(a)}
        game, changed = replay_without(record, setup, rest)
        won = game.verdict is not None and game.verdict.status == "succeeded"
        if not won:
            broken = (f"#{n}: {why}" for n, why in changed.items() if n in chain)
            why = next(broken, game.verdict.reason if game.verdict else "the goal is not met")
            self.shortfalls[f"{task}: the ledger and walking do not win; {why}"] += 1
        found = find_necessary(record, setup.verifier)
        needs = [need for need in found if not is_walk(record.actions[need.action])]
        for need in (need for need in needs if need.action not in chain):
            action, loss = record.actions[need.action], need.instead or "the goal is missed"
            self.shortfalls[f"{task}: {action.tool} is off the ledger; without it: {loss}"] += 1
        self.tasks.add(task)
        self.wins += 1
        self.still_won += won
        self.necessary += len(needs)
        self.on_ledger += sum(need.action in chain for need in needs)


def is_contested(record: Record) -> bool:
    """Whether the task has a monster, or two seats drew on one stock that ran out."""
    if any(thing["kind"] == "monster" for thing in record.final.state.values()):
        return True
    takers: defaultdict[str, set[str]] = defaultdict(set)
    emptied = set()
    for action in record.actions:
        for id_, changes in action.delta.effects.items():
            if (stock := changes.get("stock")) is not None:
                takers[id_].add(action.seat)
                if 0 in (stock.values() if isinstance(stock, dict) else [stock]):
                    emptied.add(id_)
    return any(len(takers[id_]) > 1 for id_ in emptied)


def measure(seeds: Sequence[int], noises: Sequence[float], tasks: Sequence[str] = ()) -> str:
    groups: defaultdict[tuple[float, str], Completeness] = defaultdict(Completeness)
    scores: dict[float, list[tuple[bool, float]]] = {noise: [] for noise in noises}
    for task in (task for task in list_tasks() if not tasks or task.id in tasks):
        tell(f"Playing {task.id}")
        verifier = load_verifier(task.verifier, task.scenario)
        for noise, seed, order in product(noises, seeds, get_args(TurnOrder)):
            setup = Setup(task.scenario, seed, order, verifier=verifier)
            record = Record(play_in_memory(setup, parse_team(f"scripted:noise={noise}")))
            cce = figures(record, ledger_graph(record)).cce
            assert cce is not None
            scores[noise].append((record.succeeded, cce))
            if record.succeeded:
                kind = CONTESTED if is_contested(record) else CALM
                groups[noise, kind].add(task.id, record, setup)
    ordered = dict(sorted(groups.items(), key=lambda item: (item[0][0], item[0][1] != CALM)))
    return "\n\n".join([_completeness(ordered), _means(scores), *_shortfalls(ordered)])


def _completeness(groups: dict[tuple[float, str], Completeness]) -> str:
    head = ("NOISE", "WINS WITH", "TASKS", "LEDGER AND WALKING WIN", "NECESSARY ON THE LEDGER")
    rows = [
        (*key, len(g.tasks), _of(g.still_won, g.wins), _of(g.on_ledger, g.necessary))
        for key, g in groups.items()
    ]
    return "The scripted team's wins\n" + table([head, *rows])


def _means(scores: dict[float, list[tuple[bool, float]]]) -> str:
    rows = [("NOISE", "WINS", "OVER ALL", "OVER WINS")]
    for noise, played in scores.items():
        wins = [cce for won, cce in played if won]
        over_all = f"{fmean(cce for _, cce in played):.3f}"
        over_wins = f"{fmean(wins):.3f}" if wins else "-"
        rows.append((str(noise), _of(len(wins), len(played)), over_all, over_wins))
    return "The scripted team's mean ledger CCE\n" + table(rows)


def _shortfalls(groups: dict[tuple[float, str], Completeness]) -> list[str]:
    return [
        f"Shortfalls at noise {noise}, {kind}\n"
        + table([(count, why) for why, count in group.shortfalls.most_common()])
        for (noise, kind), group in groups.items()
        if group.shortfalls
    ]


def _of(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / whole:.1%})" if whole else "-"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=SEEDS)
    parser.add_argument("--noise", type=float, nargs="+", default=NOISES)
    parser.add_argument("--tasks", nargs="+", default=(), choices=[t.id for t in list_tasks()])
    given = parser.parse_args()
    print(measure(given.seeds, given.noise, given.tasks))
