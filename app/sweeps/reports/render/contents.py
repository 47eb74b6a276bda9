"""Which tables a report has, and in which order."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from app.sweeps.reports.render import answers, cross_play, loss_tables, pair_tables, row_tables
from app.sweeps.reports.render.ladder_table import ladder_table
from app.sweeps.reports.render.table import ReportTable
from app.sweeps.reports.report import SweepReport
from app.sweeps.reports.rows import GROUPINGS
from engine.errors import InputError, did_you_mean
from engine.text import counted

_SPENT = ("cost", "input_tokens", "output_tokens")


class TableKind(NamedTuple):
    build: Callable[[SweepReport], ReportTable]
    # For the reference.
    description: str


# By the name that chooses the table.
TABLES = {
    "ladder": TableKind(
        ladder_table, "Each row's 50% level and teamwork gap, in each family of the ladder."
    ),
    "leaderboard": TableKind(
        row_tables.leaderboard,
        "Success, CCE, and the scripted team's success. Rows are in order of success.",
    ),
    "cross-play": TableKind(
        cross_play.matrix_table, "Each team's success with each stranger among its seats."
    ),
    "differences": TableKind(
        pair_tables.differences, "Paired differences in success and partial success."
    ),
    "spending": TableKind(
        pair_tables.spending,
        "Paired differences in an episode's cost and tokens, beside that in success.",
    ),
    "both-won": TableKind(
        pair_tables.both_won,
        "Two rows' CCE on the task-seed pairs that both won, and its paired difference. There is "
        "none while under half are traced, or between a workflow team and peers.",
    ),
    "overall": TableKind(row_tables.overall, "Means over the sweep's categories."),
    "effort": TableKind(row_tables.effort, "What a mean episode took, and the total cost."),
    "losses": TableKind(
        loss_tables.verdicts, "How many of each row's losses have each verdict of `explain`."
    ),
    "lost-rounds": TableKind(
        loss_tables.rounds, "What the seats of a mean loss spent their rounds on."
    ),
    "findings": TableKind(
        row_tables.findings,
        "Each kind of finding in a mean episode. Those of chat need a judge that has read all of "
        "the row's chat.",
    ),
    "answers": TableKind(
        answers.answers_table,
        "For each question of `agentworld ask`: how often a judge gave each answer, in all "
        "episodes, in wins and in losses.",
    ),
    "spread": TableKind(
        row_tables.spread,
        "How the success rate varies by seed and by repeat, on the episodes that all have scored. "
        "A seed or repeat that is under half as far along is left out.",
    ),
    "judges": TableKind(
        pair_tables.judges,
        "Each judge's CCE and rank for each team. The order holds unless two judges rank some "
        "pair of teams in opposite ways. It is not a statistical test.",
    ),
    "questions": TableKind(
        row_tables.questions,
        "For each `cce --guideline` that asks another question than the paper's: the share of a "
        "win's actions that the judge's backward trace marked.",
    ),
    **{
        name: TableKind(
            partial(row_tables.by_group, grouping=name), f"Figures by the task's {grouping.noun}."
        )
        for name, grouping in GROUPINGS.items()
    },
}


def tables_of(report: SweepReport, only: str | None = None) -> list[ReportTable]:
    """Return the report's tables, or the one named `only`.

    Unless it is asked for, a table that is empty, all zeros or the leaderboard again is left out.
    """
    if only is not None:
        if only not in TABLES:
            hint = did_you_mean(only, TABLES) or f" Choose from {', '.join(TABLES)}."
            raise InputError(f"There is no table `{only[:40]}`.{hint}")
        return [TABLES[only].build(report)]
    if not any(row.scored for row in report.rows):
        return [row_tables.leaderboard(report)]
    alike = [name for name in GROUPINGS if len(row_tables.groups_in(report, name)) < 2]
    spends = (row.figures[name].value != 0 for row in report.rows for name in _SPENT if row.scored)
    idle = alike if any(spends) else [*alike, "spending"]
    tables = (kind.build(report) for name, kind in TABLES.items() if name not in idle)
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
