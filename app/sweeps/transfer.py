"""Transfer: how much better an executor does under another lead's workflows than its own.

It is a sweep of workflow teams. A source writes the workflows, and an executor is the team of
workers. An executor's baseline, in both modes, is itself as a dynamic lead.
"""

import dataclasses
from collections.abc import Sequence
from itertools import product

import msgspec
from msgspec.structs import replace

from annotation.stats import Difference, with_holm
from app.store import Store
from app.sweeps.plan import SweepDesign, SweepSettings, build_design
from app.sweeps.reports import (
    CellResult,
    EpisodeOutcome,
    MeanEstimate,
    RowKey,
    overall_resolved,
    overall_score,
    paired_gain,
    results_by_row,
    scored_episodes,
    total_of,
)
from engine.errors import InputError
from engine.teams import TeamSpec, led_by_team, team_can_lead
from engine.workflow.lead import LeadMode


@dataclasses.dataclass(frozen=True)
class Pairing:
    """One executor under one source's lead, and the team that they make."""

    source: str
    executor: str
    mode: LeadMode
    team: TeamSpec
    # The label of the executor led by itself. None if it cannot lead.
    baseline: str | None


class TransferRow(msgspec.Struct, frozen=True):
    """The results of one executor under one source, in one mode."""

    source: str
    executor: str
    mode: LeadMode
    team: str
    is_baseline: bool
    # All that are planned.
    episodes: int
    # Those that succeeded or failed. The rest are in no figure.
    scored: int
    # Overall Resolved: the mean of the categories' success rates.
    resolved: MeanEstimate
    # Overall Score: the mean of the categories' partial success, from 0 to 100.
    score: MeanEstimate
    # Over the baseline, in points of Overall Score. Null for a baseline, or without one.
    gain: Difference | None
    # Valid workflows in an episode. This and the rest are means over the scored episodes.
    calls_per_task: float | None
    # The workers that a workflow started.
    workers_per_call: float | None
    # In and out, the lead's included. This and the cost are null if unknown.
    tokens: float | None
    cost: float | None


class SourceGain(msgspec.Struct, frozen=True):
    """A source's gain over all the executors with a baseline. Its gain over itself counts as 0."""

    source: str
    mode: LeadMode
    executors: int
    gain: Difference


class TransferReport(msgspec.Struct, frozen=True):
    """The results of `workflow transfer`."""

    sweep: str
    rows: list[TransferRow]
    sources: list[SourceGain]


def transfer_design(
    name: str,
    pairs: Sequence[Pairing],
    settings: SweepSettings,
    *,
    redo: bool = False,
    no_cap: bool = False,
) -> tuple[SweepDesign, int | None]:
    """Do as `build_design`, for the sweep in which these pairings play under `full`."""
    settings = settings.model_copy(update={"conditions": ["full"]})
    design, concurrency = build_design(name, None, settings, redo=redo, no_cap=no_cap)
    grid = dataclasses.replace(design.grids[0], teams=[pair.team for pair in pairs])
    return dataclasses.replace(design, grids=[grid]), concurrency


def pairings(
    sources: Sequence[TeamSpec],
    executors: Sequence[TeamSpec],
    modes: Sequence[LeadMode],
    calls: int | None,
) -> list[Pairing]:
    """Return the pairings by executor, baseline first. `calls` limits a lead's workflows."""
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
    """Report on these pairings, over every task and seed that the sweep has for their teams."""
    grid = results_by_row(store.sweep(name), {})
    results = {pair.team.label: grid.get(RowKey(pair.team.label, "full"), []) for pair in pairs}
    rows = [_row(store, pair, results) for pair in pairs]
    gains = iter(with_holm([row.gain for row in rows if row.gain]))
    rows = [replace(row, gain=next(gains)) if row.gain else row for row in rows]
    return TransferReport(name, rows, _by_source(pairs, results))


def _row(store: Store, pair: Pairing, results: dict[str, list[CellResult]]) -> TransferRow:
    own, is_baseline = results[pair.team.label], pair.team.label == pair.baseline
    scored = scored_episodes(own)
    counts = [_calls_and_workers(store, info.id) for info in scored]
    calls, workers = sum(n for n, _ in counts), sum(n for _, n in counts)
    baseline = results[pair.baseline] if pair.baseline and not is_baseline else None
    tokens_in = _mean([info.input_tokens for info in scored])
    tokens_out = _mean([info.output_tokens for info in scored])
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


def _by_source(pairs: Sequence[Pairing], results: dict[str, list[CellResult]]) -> list[SourceGain]:
    executors = {pair.executor: pair.baseline for pair in pairs if pair.baseline}
    groups: dict[tuple[str, LeadMode], list[Pairing]] = {}
    for pair in (pair for pair in pairs if pair.baseline):
        groups.setdefault((pair.source, pair.mode), []).append(pair)
    whole = {key: group for key, group in groups.items() if len(group) == len(executors) > 1}

    def pooled(labels: Sequence[str | None]) -> list[EpisodeOutcome]:
        """Rename tasks so that an episode pairs only with one of the same executor."""
        sides = ((number, results[str(label)]) for number, label in enumerate(labels))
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
