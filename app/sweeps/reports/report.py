"""A sweep's report, as data. Every format and the page are made from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import msgspec

from annotation.cce.graph import MethodName
from app.analysis.digests import CceSource
from app.store import Store
from app.store.sweeps import REFERENCE_TEAM, Sweep
from app.sweeps.plan.overrides import report_override_notes
from app.sweeps.reports.cce_source import choose_source, questions_in, sources_in
from app.sweeps.reports.comparisons import (
    Comparison,
    JudgeOrder,
    against,
    compare,
    default_baseline,
    judge_orders,
    usual_pairs,
)
from app.sweeps.reports.load import ResultsByRow, RowKey, gather, without_reference
from app.sweeps.reports.means import MeanEstimate
from app.sweeps.reports.measures import rates_of
from app.sweeps.reports.notes import notes_on, unproven_pairs
from app.sweeps.reports.rows import ReportRow, row_of
from engine.errors import InputError


@dataclass(frozen=True)
class ReportOptions:
    """What the reader asks for. Each can be left to the report."""

    method: MethodName | None = None
    judge: str | None = None
    guideline: str | None = None
    baseline: str | None = None
    # Every two teams, however many there are.
    pairs: bool = False


class TaskSeed(msgspec.Struct, frozen=True):
    task: str
    seed: int


class Answers(msgspec.Struct, frozen=True):
    """The share of a row's winning actions that a judge marked, on a question other than CCE's."""

    team: str
    condition: str
    source: CceSource
    question: str
    share: MeanEstimate


class SweepReport(msgspec.Struct, frozen=True, kw_only=True):
    """It holds no time or address, so the same episodes give the same report anywhere."""

    sweep: str
    turn_order: str
    complete: bool
    tasks: int
    # A task with its variants is one.
    clusters: int
    seeds: list[int]
    repeats: int
    cce_source: CceSource
    # Every method and judge that has traced a win.
    cce_sources: list[CceSource]
    baseline: str | None
    rows: list[ReportRow]
    comparisons: list[Comparison]
    judge_order: list[JudgeOrder]
    questions: list[Answers]
    unproven: list[TaskSeed]
    set_aside: int
    notes: list[str]

    def row(self, team: str, condition: str) -> ReportRow:
        return next(row for row in self.rows if row.team == team and row.condition == condition)

    def as_json(self) -> dict[str, Any]:
        return dict(msgspec.json.decode(msgspec.json.encode(self)))


def report_of(
    store: Store,
    name: str,
    choice: ReportOptions | None = None,
    go_on: Callable[[int], bool] = lambda _: True,
) -> SweepReport:
    """A log is read only if it has no digest yet. `go_on` is as for `digests_of`."""
    return report_of_sweep(store, store.sweep(name), choice or ReportOptions(), go_on)


def report_of_sweep(
    store: Store, sweep: Sweep, choice: ReportOptions, go_on: Callable[[int], bool]
) -> SweepReport:
    """As `report_of`, for a caller that has read the sweep."""
    report = build_report(sweep, gather(store, sweep, go_on), choice)
    report.notes.extend(report_override_notes(store, sweep))
    return report


def build_report(sweep: Sweep, whole: ResultsByRow, choice: ReportOptions) -> SweepReport:
    if choice.pairs and choice.baseline:
        raise InputError("Ask for `pairs` or for a `baseline`, not both.")
    grid = without_reference(whole)
    played = [one for row in grid.values() for one in row]
    source = choose_source(sweep.name, played, choice.method, choice.judge, choice.guideline)
    sources = sorted(sources_in(played), key=lambda s: (s.judge is None, str(s)))
    rows = [
        row_of(key, own, source, whole.get(RowKey(REFERENCE_TEAM, key.condition), []))
        for key, own in grid.items()
    ]
    conditions = sweep.conditions
    rows.sort(key=lambda row: (conditions.index(row.condition), -_rank(row)))
    ranked = {row.key: grid[row.key] for row in rows}
    baseline = None if choice.pairs else choice.baseline or default_baseline(list(grid))
    keys = list(ranked)
    pairs = against(keys, choice.baseline) if choice.baseline else usual_pairs(keys, baseline)
    return SweepReport(
        sweep=sweep.name,
        turn_order=sweep.order,
        complete=all(row.complete for row in rows),
        tasks=len({one.task for one in played}),
        clusters=len({one.cluster for one in played}),
        seeds=sorted({one.seed for one in played}),
        repeats=max((one.cell.repeat for one in played), default=1),
        cce_source=source,
        cce_sources=sources,
        baseline=baseline,
        rows=rows,
        comparisons=compare(ranked, source, pairs),
        judge_order=judge_orders(ranked, sources),
        questions=[
            Answers(*key, asked, question, rates_of(own, asked)["cce_on_successes"])
            for asked, question in questions_in(played).items()
            for key, own in ranked.items()
        ],
        unproven=[TaskSeed(*pair) for pair in unproven_pairs(sweep)],
        set_aside=sweep.set_aside,
        notes=notes_on(sweep, grid, rows, source),
    )


def _rank(row: ReportRow) -> float:
    return -1.0 if row.success_rate is None else row.success_rate
