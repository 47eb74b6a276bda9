"""Measures the ledger against playing again, and its CCE against noise. No model is called."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from itertools import product
from statistics import fmean
from typing import get_args

from annotation.cce.counterfactual import replay_without
from annotation.cce.figures import compute_figures
from annotation.cce.graph import marked_actions
from annotation.cce.ledger import ledger_graph
from annotation.record import Record, is_walk
from app.cli.console.terminal import table, tell
from engine.runtime.in_memory import play_in_memory
from engine.runtime.setup import Setup
from engine.teams.parsing import parse_team
from engine.world.game import TurnOrder
from tasks.loading import load_verifier, shipped_task, task_ids

SEEDS = (0,)
NOISES = (0.0, 0.1, 0.3, 0.5)
# Finding the necessary actions takes one replay for each action, and so most of the time.
NECESSITY_AT = (0.0, 0.3)
NECESSITY_UP_TO_SEATS = 4

Case = tuple[str, float, int, TurnOrder]


@dataclass
class Played:
    task: str
    noise: float
    won: bool
    cce: float
    contested: bool
    # Whether the ledger's actions and all walking win on their own.
    still_won: bool = False
    # Other than walking.
    necessary: int = 0
    on_ledger: int = 0
    shortfalls: list[str] = field(default_factory=list)


def play(case: Case) -> Played:
    id_, noise, seed, order = case
    task = shipped_task(id_)
    setup = Setup(task.scenario, seed, order, verifier=load_verifier(task.verifier, task.scenario))
    record = Record(play_in_memory(setup, parse_team(f"scripted:noise={noise}")))
    graph = ledger_graph(record)
    cce = compute_figures(record, graph).cce
    assert cce is not None
    played = Played(id_, noise, record.succeeded, cce, _is_contested(record))
    if not played.won:
        return played
    chain, deeds = set(marked_actions(graph)), [a for a in record.actions if not is_walk(a)]
    loss = _loss(record, setup, chain, {action.number for action in deeds} - chain)
    played.still_won = loss is None
    played.shortfalls += [f"the ledger and walking lose: {loss}"] if loss else []
    is_small = len(task.scenario.seats) <= NECESSITY_UP_TO_SEATS
    for action in deeds if is_small and noise in NECESSITY_AT else ():
        is_idle = action.tool in ("sleep", "chat") or action.outcome == "refused"
        if not is_idle and (loss := _loss(record, setup, chain, {action.number})):
            played.necessary += 1
            played.on_ledger += action.number in chain
            if action.number not in chain:
                played.shortfalls.append(f"{action.tool} is necessary but off the ledger: {loss}")
    return played


def _loss(record: Record, setup: Setup, chain: set[int], left_out: set[int]) -> str | None:
    """None if the episode is won without these actions, or else the first thing to go wrong."""
    game, changed = replay_without(record, setup, left_out)
    if game.verdict and game.verdict.status == "succeeded":
        return None
    broken = (why for number, why in changed.items() if number in chain)
    return next(broken, game.verdict.reason if game.verdict else "The goal is not met.")


def _is_contested(record: Record) -> bool:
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


def report(episodes: Sequence[Played]) -> str:
    wins: defaultdict[tuple[float, bool], list[Played]] = defaultdict(list)
    for played in episodes:
        if played.won:
            wins[played.noise, played.contested].append(played)
    head = ("NOISE", "MONSTERS OR CONTESTED STOCK", "LEDGER AND WALKING WIN", "NECESSARY ON LEDGER")
    rows = [
        (
            noise,
            "yes" if contested else "no",
            _of(sum(p.still_won for p in group), len(group)),
            _of(sum(p.on_ledger for p in group), sum(p.necessary for p in group)),
        )
        for (noise, contested), group in sorted(wins.items())
    ]
    reasons = Counter((p.noise, p.task, why) for p in episodes for why in p.shortfalls)
    shortfalls = [(*reason[:2], count, reason[2]) for reason, count in sorted(reasons.items())]
    return "\n\n".join(
        [
            "The scripted team's wins\n" + table([head, *rows]),
            "The scripted team's mean ledger CCE\n" + _means(episodes),
            "Shortfalls\n" + table([("NOISE", "TASK", "TIMES", "WHY"), *shortfalls]),
        ]
    )


def _means(episodes: Sequence[Played]) -> str:
    rows = [("NOISE", "WINS", "OVER ALL", "OVER WINS")]
    for noise in sorted({played.noise for played in episodes}):
        every = [played.cce for played in episodes if played.noise == noise]
        wins = [played.cce for played in episodes if played.noise == noise and played.won]
        over_wins = f"{fmean(wins):.3f}" if wins else "-"
        rows.append((str(noise), _of(len(wins), len(every)), f"{fmean(every):.3f}", over_wins))
    return table(rows)


def _of(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / whole:.1%})" if whole else "-"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=SEEDS)
    parser.add_argument("--noise", type=float, nargs="+", default=NOISES)
    parser.add_argument("--tasks", nargs="+", default=task_ids("main"))
    given = parser.parse_args()
    cases = list(product(given.tasks, given.noise, given.seeds, get_args(TurnOrder)))
    episodes: list[Played] = []
    with ProcessPoolExecutor() as pool:
        for played in pool.map(play, cases):
            episodes.append(played)
            if len(episodes) % 20 == 0:
                tell(f"Played {len(episodes)} of {len(cases)}")
    print(report(episodes))


if __name__ == "__main__":
    main()
