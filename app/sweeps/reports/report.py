"""A sweep's report as data. Every file format and the page are made from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from annotation.methods import MethodName
from app.analysis import CceSource
from app.store import Store
from app.store.sweeps import REFERENCE_TEAM, Sweep
from app.sweeps.plan import report_override_notes
from app.sweeps.reports.answers import AnswerRate, answer_rates
from app.sweeps.reports.cce_source import choose_source, questions_in, sources_in
from app.sweeps.reports.comparisons import (
    Comparison,
    JudgeOrder,
    against,
    compare,
    default_pairs,
    judge_orders,
    usual_pairs,
)
from app.sweeps.reports.cross_play import CrossPlay, cross_play_of
from app.sweeps.reports.joining import JOINER, find_sweeps
from app.sweeps.reports.ladder import LadderRow, ladder_notes, ladder_rows
from app.sweeps.reports.load import ResultsByRow, RowKey, load_results, without_reference
from app.sweeps.reports.losses import LossRow, loss_notes, loss_rows
from app.sweeps.reports.means import MeanEstimate
from app.sweeps.reports.measures import ResultGroup
from app.sweeps.reports.notes import notes_on, unproven_pairs
from app.sweeps.reports.rows import ReportRow, row_of
from engine.errors import InputError


@dataclass(frozen=True)
class ReportOptions:
    """The reader's choice of CCE and of comparisons. What is not set gets the report's default."""

    method: MethodName | None = None
    judge: str | None = None
    guideline: str | None = None
    # A team, a condition or TEAM@CONDITION to compare every row with.
    baseline: str | None = None
    # Whether to compare every two teams, however many there are.
    pairs: bool = False


class TaskSeed(msgspec.Struct, frozen=True):
    task: str
    seed: int


class QuestionShare(msgspec.Struct, frozen=True):
    """The share of a row's winning actions that a judge marked, on a question other than CCE's."""

    team: str
    condition: str
    source: CceSource
    question: str
    share: MeanEstimate


class SweepReport(msgspec.Struct, frozen=True, kw_only=True):
    """A sweep's report. Rates are from 0 to 1, and what is unknown or withheld is null.

    It holds no time or address, so the same episodes give the same report anywhere.
    """

    # Its name. For a report on several, their names joined by `+`.
    sweep: str
    sweeps: list[str]
    turn_order: str
    # Whether every row's episodes are scored.
    complete: bool
    tasks: int
    # A task and its variants count as one cluster. So do the ladder's instances of one seed.
    clusters: int
    seeds: list[int]
    repeats: int
    # The method, judge and guideline whose CCE is shown.
    cce_source: CceSource
    # Every method and judge that has traced a win.
    cce_sources: list[CceSource]
    # What the rows are compared with. Null if every two teams are compared. By default, a team
    # with a stranger is compared only with its host.
    baseline: str | None
    # The teams that have a row, in the order in which they joined the sweep.
    teams: list[str]
    # The scripted team that a sweep adds by itself has no row.
    rows: list[ReportRow]
    # A row for each team, condition and family. Empty without tasks of the ladder.
    ladder: list[LadderRow]
    # For each row that has a loss: the verdicts, and where the rounds went.
    losses: list[LossRow]
    comparisons: list[Comparison]
    cross_play: list[CrossPlay]
    judge_order: list[JudgeOrder]
    # From backward traces of wins, under a guideline with another first line than the paper's.
    questions: list[QuestionShare]
    # From `agentworld ask`.
    answers: list[AnswerRate]
    # The tasks and seeds that the scripted team does not win.
    unproven: list[TaskSeed]
    # How many episodes a change has outdated. No figure counts them.
    set_aside: int
    # What to know before quoting the figures.
    notes: list[str]

    def row(self, team: str, condition: str) -> ReportRow:
        return next(row for row in self.rows if row.team == team and row.condition == condition)

    def as_json(self) -> dict[str, Any]:
        return dict(msgspec.json.decode(msgspec.json.encode(self)))


def report_of(
    store: Store,
    names: str | Sequence[str],
    options: ReportOptions | None = None,
    go_on: Callable[[int], bool] = lambda _: True,
) -> SweepReport:
    """Return the report of the sweep with this name, or of several as `find_sweeps` joins them.

    A log is read only if it has no digest yet. Before each one, `go_on` is told how many are left,
    and may return False to leave them unread.
    """
    return report_of_sweep(store, find_sweeps(store, names), options or ReportOptions(), go_on)


def report_of_sweep(
    store: Store, sweep: Sweep, options: ReportOptions, go_on: Callable[[int], bool]
) -> SweepReport:
    """Do as `report_of`, for a caller that has already read the sweep."""
    report = build_report(sweep, load_results(store, sweep, go_on), options)
    report.notes.extend(report_override_notes(store, sweep))
    return report


def build_report(sweep: Sweep, whole: ResultsByRow, options: ReportOptions) -> SweepReport:
    """Compute a report from loaded results. `whole` includes the scripted reference team."""
    if options.pairs and options.baseline:
        raise InputError("Ask for `pairs` or for a `baseline`, not both.")
    grid = without_reference(whole)
    results = [one for row in grid.values() for one in row]
    source = choose_source(sweep.name, results, options.method, options.judge, options.guideline)
    sources = sorted(sources_in(results), key=lambda s: (s.judge is None, str(s)))
    rows = [
        row_of(key, own, source, whole.get(RowKey(REFERENCE_TEAM, key.condition), []))
        for key, own in grid.items()
    ]
    conditions = sweep.conditions
    rows.sort(key=lambda row: (conditions.index(row.condition), -_rank(row)))
    ranked = {row.key: grid[row.key] for row in rows}
    keys, baseline = list(ranked), options.baseline
    if baseline:
        pairs = against(keys, baseline)
    else:
        baseline, pairs = (None, usual_pairs(keys)) if options.pairs else default_pairs(grid, keys)
    ladder = ladder_rows(grid)
    return SweepReport(
        sweep=sweep.name,
        sweeps=sweep.name.split(JOINER),
        turn_order=sweep.order,
        complete=all(row.complete for row in rows),
        tasks=len({one.task for one in results}),
        clusters=len({one.cluster for one in results}),
        seeds=sorted({one.seed for one in results}),
        repeats=max((one.cell.repeat for one in results), default=1),
        cce_source=source,
        cce_sources=sources,
        baseline=baseline,
        teams=list(dict.fromkeys(team.label for team in sweep.teams if not team.reference)),
        rows=rows,
        ladder=ladder,
        losses=loss_rows(ranked),
        comparisons=compare(ranked, source, pairs),
        cross_play=cross_play_of(grid, {row.key: row for row in rows}),
        judge_order=judge_orders(ranked, sources),
        questions=[
            QuestionShare(*key, asked, question, ResultGroup(own, asked).cce_on_successes)
            for asked, question in questions_in(results).items()
            for key, own in ranked.items()
        ],
        answers=answer_rates(ranked),
        unproven=[TaskSeed(*pair) for pair in unproven_pairs(sweep)],
        set_aside=sweep.set_aside,
        notes=[
            *notes_on(sweep, grid, rows, source),
            *ladder_notes(ladder),
            *loss_notes(sweep.name, grid),
        ],
    )


def _rank(row: ReportRow) -> float:
    return -1.0 if row.success_rate is None else row.success_rate
