"""A sweep's report, as data. Every format and the page are made from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import msgspec

from annotation.cce.graph import Method
from app.analysis.digests import Source
from app.experiments.reporting.comparisons import Comparison, compare
from app.experiments.reporting.gathering import Grid, RowKey, gather, without_reference
from app.experiments.reporting.judge_order import JudgeOrder, judge_orders
from app.experiments.reporting.notes import notes_on, unproven_pairs
from app.experiments.reporting.rows import Row, row_of
from app.experiments.reporting.sources import choose_source, sources_in
from app.store import Store
from app.store.sweep_info import REFERENCE, Sweep


@dataclass(frozen=True)
class Choice:
    """What the reader asks for. Each can be left to the report."""

    method: Method | None = None
    judge: str | None = None
    guideline: str | None = None
    baseline: str | None = None


class Pair(msgspec.Struct, frozen=True):
    task: str
    seed: int


class Report(msgspec.Struct, frozen=True, kw_only=True):
    """It holds no time or address, so the same episodes give the same report anywhere."""

    sweep: str
    turn_order: str
    complete: bool
    tasks: int
    # A task with its variants is one.
    clusters: int
    seeds: list[int]
    repeats: int
    cce_source: Source
    # Every method and judge that has traced a win.
    cce_sources: list[Source]
    baseline: str | None
    rows: list[Row]
    comparisons: list[Comparison]
    judge_order: list[JudgeOrder]
    unproven: list[Pair]
    set_aside: int
    notes: list[str]

    def as_json(self) -> dict[str, Any]:
        return dict(msgspec.json.decode(msgspec.json.encode(self)))


def report_of(
    store: Store,
    name: str,
    choice: Choice | None = None,
    go_on: Callable[[int], bool] = lambda _: True,
) -> Report:
    """A log is read only if it has no digest yet. `go_on` is as for `digests_of`."""
    sweep = store.sweep(name)
    return build_report(sweep, gather(store, sweep, go_on), choice or Choice())


def build_report(sweep: Sweep, whole: Grid, choice: Choice) -> Report:
    grid = without_reference(whole)
    played = [one for row in grid.values() for one in row]
    source = choose_source(sweep.name, played, choice.method, choice.judge, choice.guideline)
    sources = sorted(sources_in(played), key=lambda s: (s.judge is None, str(s)))
    rows = [
        row_of(key, own, source, whole.get(RowKey(REFERENCE, key.condition), []))
        for key, own in grid.items()
    ]
    conditions = sweep.conditions
    rows.sort(key=lambda row: (conditions.index(row.condition), -_rank(row)))
    ranked = {row.key: grid[row.key] for row in rows}
    return Report(
        sweep=sweep.name,
        turn_order=sweep.order,
        complete=all(row.complete for row in rows),
        tasks=len({one.task for one in played}),
        clusters=len({one.cluster for one in played}),
        seeds=sorted({one.seed for one in played}),
        repeats=max((one.cell.repeat for one in played), default=1),
        cce_source=source,
        cce_sources=sources,
        baseline=choice.baseline,
        rows=rows,
        comparisons=compare(ranked, source, choice.baseline),
        judge_order=judge_orders(ranked, sources),
        unproven=[Pair(*pair) for pair in unproven_pairs(sweep)],
        set_aside=sweep.set_aside,
        notes=notes_on(sweep, grid, rows, source),
    )


def _rank(row: Row) -> float:
    return -1.0 if row.success_rate is None else row.success_rate
