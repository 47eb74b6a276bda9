"""Transfer: how much better an executor does under another's workflows than under its own.

It is a sweep of workflow teams. An executor's baseline, in both modes, is itself as dynamic lead.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import msgspec
from msgspec.structs import replace

from annotation.stats.paired import Difference, with_holm
from app.store import Store
from app.sweeps.reports.load import CellResult, RowKey, outcomes_of
from app.sweeps.reports.means import MeanEstimate, total_of
from app.sweeps.reports.outcomes import EpisodeOutcome, overall_resolved, overall_score, paired_gain
from engine.errors import InputError
from engine.teams.parsing import led_by_team, team_can_lead
from engine.teams.spec import TeamSpec
from engine.workflow.lead import LeadMode


@dataclass(frozen=True)
class Pairing:
    source: str
    executor: str
    mode: LeadMode
    team: TeamSpec
    # The label of the executor led by itself. None if it cannot lead.
    baseline: str | None


class TransferRow(msgspec.Struct, frozen=True):
    source: str
    executor: str
    mode: LeadMode
    team: str
    is_baseline: bool
    episodes: int
    scored: int
    resolved: MeanEstimate
    score: MeanEstimate
    # In points of Overall Score.
    gain: Difference | None
    # Means over the scored episodes. None is unknown.
    calls_per_task: float | None
    workers_per_call: float | None
    tokens: float | None
    cost: float | None


class SourceGain(msgspec.Struct, frozen=True):
    """Over all the executors that have a baseline. A source's gain over itself counts, as 0."""

    source: str
    mode: LeadMode
    executors: int
    gain: Difference


class TransferReport(msgspec.Struct, frozen=True):
    sweep: str
    rows: list[TransferRow]
    sources: list[SourceGain]


def pairings(
    sources: Sequence[TeamSpec],
    executors: Sequence[TeamSpec],
    modes: Sequence[LeadMode],
    calls: int | None,
) -> list[Pairing]:
    """By executor, its baseline first."""
    found: dict[str, Pairing] = {}
    for executor in executors:
        leads: list[tuple[LeadMode, TeamSpec]] = (
            [("dynamic", executor)] if team_can_lead(executor) else []
        )
        baseline = led_by_team(executor, executor, "dynamic", calls).label if leads else None
        for mode, source in (*leads, *product(modes, sources)):
            team = led_by_team(executor, source, mode, calls)
            pairing = Pairing(source.label, executor.label, mode, team, baseline)
            if found.setdefault(team.label, pairing) != pairing:
                raise InputError(
                    f"Two different teams would be called `{team.label}`. Give one a `label` of "
                    "its own in a team file."
                )
    return list(found.values())


def transfer_report(store: Store, name: str, pairs: Sequence[Pairing]) -> TransferReport:
    """It covers every task and seed that the sweep has for these teams."""
    grid = outcomes_of(store, name)
    played = {pair.team.label: grid.get(RowKey(pair.team.label, "full"), []) for pair in pairs}
    rows = [_row(store, pair, played) for pair in pairs]
    gains = iter(with_holm([row.gain for row in rows if row.gain]))
    rows = [replace(row, gain=next(gains)) if row.gain else row for row in rows]
    return TransferReport(name, rows, _by_source(pairs, played))


def _row(store: Store, pair: Pairing, played: dict[str, list[CellResult]]) -> TransferRow:
    own, is_baseline = played[pair.team.label], pair.team.label == pair.baseline
    scored = [one.cell.episode for one in own if one.cell.episode and one.success is not None]
    counts = [_calls_and_workers(store, info.id) for info in scored]
    calls, workers = sum(n for n, _ in counts), sum(n for _, n in counts)
    baseline = played[pair.baseline] if pair.baseline and not is_baseline else None
    tokens_in, tokens_out = (
        _mean([getattr(info, name) for info in scored])
        for name in ("input_tokens", "output_tokens")
    )
    return TransferRow(
        source=pair.source,
        executor=pair.executor,
        mode=pair.mode,
        team=pair.team.label,
        is_baseline=is_baseline,
        episodes=len(own),
        scored=len(scored),
        resolved=overall_resolved(own),
        score=overall_score(own),
        gain=None if baseline is None else paired_gain(own, baseline, "score"),
        calls_per_task=calls / len(scored) if scored else None,
        workers_per_call=workers / calls if calls else None,
        tokens=None if tokens_in is None or tokens_out is None else tokens_in + tokens_out,
        cost=_mean([info.cost for info in scored]),
    )


def _by_source(pairs: Sequence[Pairing], played: dict[str, list[CellResult]]) -> list[SourceGain]:
    executors = {pair.executor: pair.baseline for pair in pairs if pair.baseline}
    groups: dict[tuple[str, LeadMode], list[Pairing]] = {}
    for pair in (pair for pair in pairs if pair.baseline):
        groups.setdefault((pair.source, pair.mode), []).append(pair)
    whole = {key: group for key, group in groups.items() if len(group) == len(executors) > 1}

    def pooled(labels: Sequence[str | None]) -> list[EpisodeOutcome]:
        """An episode pairs only with one of the same executor, and stays in its task's cluster."""
        sides = ((number, played[str(label)]) for number, label in enumerate(labels))
        return [replace(one, task=f"{n}/{one.task}") for n, side in sides for one in side]

    gains = [
        paired_gain(pooled([p.team.label for p in g]), pooled([p.baseline for p in g]), "score")
        for g in whole.values()
    ]
    return [
        SourceGain(source, mode, len(executors), gain)
        for (source, mode), gain in zip(whole, with_holm(gains), strict=True)
    ]


def _mean(values: Sequence[float | None]) -> float | None:
    total = total_of(values)
    return None if total is None or not values else total / len(values)


class _Kind(msgspec.Struct):
    kind: str


def _calls_and_workers(store: Store, episode: str) -> tuple[int, int]:
    kinds = [msgspec.json.decode(stored, type=_Kind).kind for _, stored in store.read(episode)]
    return kinds.count("workflow_start"), kinds.count("worker_start")
