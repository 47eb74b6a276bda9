"""Certificates: evidence that a task can be won, is not free, needs a team and has no spare seat.

They come from playing the built-in teams, so they cost no tokens. Those of the shipped tasks are
stored in certificates.json.
"""

import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec

from engine.reachability import obstacles, proof_of_loss
from engine.versions import VERSIONS
from engine.world.game import Game, TurnOrder
from engine.world.goals import partial_success
from engine.world.rules import RULES_VERSION
from tasks.loading import TaskFile
from tasks.runs import ORDERS, SEEDS, PartlyIdleTeam, TaskRun

PATH = Path(__file__).with_name("certificates.json")
MIN_ROUNDS = 10
# The most of the budget that the scripted team may need, in percent.
MAX_SHARE, MAX_SHARE_OF_VARIANT = 60, 70
MAX_FREE = 0.25


class Certificate(msgspec.Struct, frozen=True, kw_only=True):
    """The results of checking one task. `problems` says what its author should change."""

    task_hash: str
    rules_version: int
    # The scripted team's declared version.
    planner: str
    solver: Literal["general planner", "reference plan"]
    budget: int
    # By turn order: the rounds of each seed's win, or None for a loss.
    rounds: dict[str, list[int | None]]
    # A hash of the states in which those episodes ended.
    outcomes: str
    idle_wins: bool
    start_partial: float
    # None if a seat wins alone.
    needs_team: Literal["proved", "observed"] | None
    # The seats that are on no win's chain, but without which the team loses.
    needed_off_chain: list[str] = []
    spare: list[str] = []
    shape: str | None = None
    problems: list[str] = []
    # What would be a problem in a suite, for a user's own task.
    advice: list[str] = []

    @property
    def certified(self) -> bool:
        return not self.problems

    @property
    def wins(self) -> list[int]:
        return [n for rounds in self.rounds.values() for n in rounds if n is not None]

    @property
    def winnable(self) -> bool:
        return len(self.wins) == len(SEEDS) * len(ORDERS)

    @property
    def status(self) -> str:
        return "certified" if self.certified else "faulty" if self.winnable else "not proven"

    def is_for(self, task_hash: str) -> bool:
        """Whether it was made for this task, by the present rules and scripted team."""
        key = task_hash, RULES_VERSION, str(VERSIONS["scripted"])
        return (self.task_hash, self.rules_version, self.planner) == key


def certify(task: TaskFile, *, for_suite: bool = False) -> Certificate:
    """Check a task by playing it.

    A task that is too short or has too little slack only gets advice, unless it is shipped, is a
    variant, or `for_suite` is true.
    """
    scenario = task.scenario
    runs = {order: [TaskRun(task, "scripted", seed, order) for seed in SEEDS] for order in ORDERS}
    every = [run for by_seed in runs.values() for run in by_seed]
    wins = [run for run in every if run.won]
    idle = [TaskRun(task, "idle", seed) for seed in SEEDS]
    start_partial = max(
        partial_success(run.start.achieved, [point.required for point in run.start.checkpoints])
        for run in idle
    )
    needs_team, soloists = _alone(task)
    needed, spare = _off_chain(task, wins) if len(wins) == len(every) else ([], [])
    problems = [
        *_losses(task, every),
        *_free(idle, start_partial),
        *(
            f"Needs no team: {seat} wins alone. Move a skill, item or key that it uses to another "
            "seat, or give a checkpoint another `owner`."
            for seat in soloists
        ),
        *(
            f"Spare seat: nothing that {seat} does is on the ledger's chain, and the team wins "
            "with it idle. Give it something that the goal needs, or remove it."
            for seat in spare
        ),
    ]
    length = list(_length(task, wins))
    is_strict = for_suite or task.suite is not None or scenario.task.variant is not None
    ends = " ".join(str(run.end.state_hash) for run in every)
    # Imported late, since networkx would delay the start of every episode.
    from tasks.work_graphs import shape_of, work_graph

    return Certificate(
        task_hash=scenario.content_hash,
        rules_version=RULES_VERSION,
        planner=str(VERSIONS["scripted"]),
        solver="reference plan" if scenario.task.plan else "general planner",
        budget=scenario.task.rounds,
        rounds={o: [run.end.round if run.won else None for run in runs[o]] for o in ORDERS},
        outcomes=hashlib.sha256(ends.encode()).hexdigest()[:16],
        idle_wins=any(run.won for run in idle),
        start_partial=round(start_partial, 4),
        needs_team=needs_team,
        needed_off_chain=needed,
        spare=spare,
        shape=shape_of(work_graph(scenario, wins[0])) if wins else None,
        problems=problems + length if is_strict else problems,
        advice=[*([] if is_strict else length), *_unlinked(task)],
    )


def least_budget(rounds: int, *, is_variant: bool) -> int:
    """The smallest round budget that leaves enough slack for a scripted win of this length."""
    return -(-rounds * 100 // (MAX_SHARE_OF_VARIANT if is_variant else MAX_SHARE))


def _losses(task: TaskFile, runs: list[TaskRun]) -> Iterator[str]:
    if not (lost := [run for run in runs if not run.won]):
        return
    run, scenario = lost[0], task.scenario
    seed = run.start.seed or 0
    if reason := proof_of_loss(Game(scenario, seed)):
        yield f"Cannot be won by any team: {reason}."
        return
    if scenario.channel and TaskRun(task, "scripted", seed, run.start.order, "clear-channel").won:
        yield (
            f"Not proven: the scripted team loses {len(lost)} of {len(runs)} episodes, such as "
            f"`--seed {seed} --turns {run.start.order}`. It wins that one under `clear-channel`. "
            "It never repeats or relays a message, so a better team may win within the limits. To "
            "prove the task, loosen its `channel`"
            + ("." if scenario.task.plan else " or give it a `plan`.")
        )
        return
    unmet = [
        f"{point.text} ({achieved} of {point.required})"
        for point, achieved in zip(run.start.checkpoints, run.achieved, strict=True)
        if achieved < point.required
    ]
    last = {action.seat: action for action in run.actions if action.tool != "sleep"}
    stuck = [a for a in last.values() if a.outcome == "refused"][:3]
    yield " ".join(
        [
            f"Not proven: the scripted team loses {len(lost)} of {len(runs)} episodes.",
            f"With `--seed {seed} --turns {run.start.order}` it ends in round {run.end.round}.",
            run.end.reason,
            *([f"Not met: {'; '.join(unmet)}."] if unmet else []),
            *(f"{a.seat}'s last {a.tool}: {a.result}" for a in stuck),
            "Run that episode and look at its replay."
            + ("" if scenario.task.plan else " If the task is sound, give it a `plan`."),
        ]
    )


def _length(task: TaskFile, wins: list[TaskRun]) -> Iterator[str]:
    if not wins:
        return
    rounds, budget = [run.end.round for run in wins], task.scenario.task.rounds
    if min(rounds) < MIN_ROUNDS:
        yield (
            f"Short: the scripted team wins in {min(rounds)} rounds, and a suite's task takes at "
            f"least {MIN_ROUNDS}. Lengthen a chain, or move things further apart."
        )
    least = least_budget(max(rounds), is_variant=task.scenario.task.variant is not None)
    if least > budget:
        yield (
            f"Little slack: the scripted team needs up to {max(rounds)} of the {budget} rounds. "
            f"Raise `rounds` to {least}, or shorten the work."
        )


def _unlinked(task: TaskFile) -> Iterator[str]:
    if not (channel := task.scenario.channel):
        return
    import networkx as nx

    links: dict[str, Iterable[str]] = {**channel.neighbours}
    largest = max(nx.connected_components(nx.from_dict_of_lists(links)), key=len)
    if apart := [seat for seat in channel.neighbours if seat not in largest]:
        yield (
            f"Cut off: no chain of links joins {', '.join(apart)} to the rest of the team. Add a "
            "pair to `channel.links`, unless that is meant."
        )


def _free(idle: list[TaskRun], start_partial: float) -> Iterator[str]:
    if won := [run for run in idle if run.won]:
        yield (
            f"Free: a team that only sleeps wins with seed {won[0].start.seed}. Add a checkpoint "
            "that takes an action."
        )
    if start_partial >= MAX_FREE:
        yield (
            f"Partly free: partial success is {start_partial:.2f} before anyone acts, and must be "
            f"under {MAX_FREE}. Take the goal's items out of the bags, and start seats away from "
            "what they must reach or discover."
        )


def _alone(task: TaskFile) -> tuple[Literal["proved", "observed"] | None, list[str]]:
    """Return how it is known that no seat wins alone, and the seats that do win alone."""
    seats, soloists, is_proved = list(task.scenario.seats), list[str](), True
    for seed in SEEDS:
        reasons = obstacles(task.scenario, seed, [[seat] for seat in seats])
        for seat in (s for s, why in zip(seats, reasons, strict=True) if not why):
            is_proved, team = False, PartlyIdleTeam(idle=frozenset(seats) - {seat})
            if seat not in soloists and TaskRun(task.without_plan(), team, seed).won:
                soloists.append(seat)
    return None if soloists else "proved" if is_proved else "observed", soloists


def _off_chain(task: TaskFile, wins: list[TaskRun]) -> tuple[list[str], list[str]]:
    """Split the seats that are on no win's chain into needed ones and spare ones."""
    on_chain = {action.seat for run in wins for action in run.chain}
    needed, spare = list[str](), list[str]()
    for seat in (seat for seat in task.scenario.seats if seat not in on_chain):
        team = PartlyIdleTeam(idle=frozenset([seat]))
        (spare if all(TaskRun(task, team, seed).won for seed in SEEDS) else needed).append(seat)
    return needed, spare


@cache
def stored_certificates() -> dict[str, Certificate]:
    """The shipped tasks' certificates by id, stale ones included."""
    return msgspec.json.decode(PATH.read_bytes(), type=dict[str, Certificate])


def store_certificates(certificates: dict[str, Certificate]) -> None:
    """Write certificates.json with one line a task, so that a diff shows which ones changed."""
    lines = [msgspec.json.encode({id_: c})[1:-1] for id_, c in sorted(certificates.items())]
    PATH.write_bytes(b"{\n" + b",\n".join(lines) + b"\n}\n")
    stored_certificates.cache_clear()


def current_certificate(task: TaskFile) -> Certificate | None:
    """The task's stored certificate, or None if it has none or a stale one."""
    return certificate_for(task.id, task.scenario.content_hash)


def certificate_for(id_: str, task_hash: str) -> Certificate | None:
    """Like `current_certificate`, without loading the task."""
    certificate = stored_certificates().get(id_)
    return certificate if certificate and certificate.is_for(task_hash) else None


def is_proven(task: TaskFile, seed: int, order: TurnOrder) -> bool:
    """Whether the scripted team wins with this seed and order. It plays if no certificate says."""
    if seed in SEEDS and (certificate := current_certificate(task)):
        return certificate.rounds[order][SEEDS.index(seed)] is not None
    return TaskRun(task, "scripted", seed, order).won


_NEEDS_TEAM_TEXTS = {
    "proved": "Needs a team (proved): skills, items or mechanics rule out a win by any one seat.",
    "observed": (
        "Needs a team (only observed): no scripted seat won alone, but no rule forbids it, for "
        "example by guessing a password."
    ),
}


def describe_certificate(certificate: Certificate) -> list[str]:
    """What a certificate establishes, a sentence each. What fails is in its `problems`."""
    found = []
    if certificate.winnable:
        span = " to ".join(map(str, sorted({min(certificate.wins), max(certificate.wins)})))
        found.append(
            f"Winnable: the scripted team, by the {certificate.solver}, wins seeds "
            f"{', '.join(map(str, SEEDS))} in both turn orders, in {span} of "
            f"{certificate.budget} rounds."
        )
    if not certificate.idle_wins and certificate.start_partial < MAX_FREE:
        found.append(
            f"Not free: the idle team loses, and partial success starts at "
            f"{certificate.start_partial:.2f}."
        )
    if certificate.needs_team:
        found.append(_NEEDS_TEAM_TEXTS[certificate.needs_team])
    if certificate.winnable and not certificate.spare:
        needed = ", ".join(certificate.needed_off_chain)
        others = f", except {needed}, without which the team loses" if needed else ""
        found.append(f"No spare seats: each is on the ledger's chain of a win{others}.")
    return found
