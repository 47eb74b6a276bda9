"""Which tables a report has, and in which order."""

from collections.abc import Callable
from functools import partial

from app.sweeps.reports.render import pair_tables, row_tables
from app.sweeps.reports.render.table import ReportTable
from app.sweeps.reports.report import SweepReport
from app.sweeps.reports.rows import GROUPINGS
from engine.errors import InputError, did_you_mean
from engine.text import counted

TABLES: dict[str, Callable[[SweepReport], ReportTable]] = {
    "leaderboard": row_tables.leaderboard,
    "differences": pair_tables.differences,
    "both-won": pair_tables.both_won,
    "overall": row_tables.overall,
    "effort": row_tables.effort,
    "findings": row_tables.findings,
    "spread": row_tables.spread,
    "judges": pair_tables.judges,
    "questions": row_tables.questions,
    **{name: partial(row_tables.by_group, grouping=name) for name in GROUPINGS},
}


def tables_of(report: SweepReport, only: str | None = None) -> list[ReportTable]:
    """Return the report's tables, or the one named `only`.

    Unless it is asked for, a table that is empty or would repeat the leaderboard is left out.
    """
    if only is not None:
        if only not in TABLES:
            hint = did_you_mean(only, TABLES) or f" Choose from {', '.join(TABLES)}."
            raise InputError(f"There is no table `{only[:40]}`.{hint}")
        return [TABLES[only](report)]
    if not any(row.scored for row in report.rows):
        return [row_tables.leaderboard(report)]
    alike = [name for name in GROUPINGS if len(row_tables.groups_in(report, name)) < 2]
    tables = (make(report) for name, make in TABLES.items() if name not in alike)
    return [table for table in tables if table.rows]


def describe_design(report: SweepReport) -> str:
    """Return text such as "10 tasks, 2 teams, 1 condition, 3 seeds, sequential turns"."""
    tasks = counted(report.tasks, "task")
    if report.clusters < report.tasks:
        tasks += f" in {counted(report.clusters, 'cluster')}"
    parts = [
        tasks,
        counted(len({row.team for row in report.rows}), "team"),
        counted(len({row.condition for row in report.rows}), "condition"),
        counted(len(report.seeds), "seed"),
        *([counted(report.repeats, "repeat")] if report.repeats > 1 else []),
        f"{report.turn_order} turns",
    ]
    return ", ".join(parts)
