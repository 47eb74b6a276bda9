"""Formats the result of `workflow transfer` for the terminal."""

from annotation.stats import Difference
from app.cli.console.terminal import table, wrapped
from app.sweeps.reports.render.number_format import (
    NO_VALUE,
    format_difference,
    format_mean,
    format_number,
    format_p_value,
)
from app.sweeps.transfer import TransferReport, TransferRow

_HEAD = ("EXECUTOR", "SOURCE", "MODE", "RESOLVED", "SCORE", "GAIN", "P")
_EFFORT = ("EXECUTOR", "SOURCE", "MODE", "SCORED", "CALLS/TASK", "WORKERS/CALL", "TOKENS", "COST")
_ABOUT = (
    "Resolved and Score are means over the categories. Gain is in points of Score, over the "
    "executor as its own dynamic lead, on the same tasks and seeds. Intervals are 95%, clustered "
    "by task; P has Holm's correction within its table. Tokens and cost are for one episode, the "
    "lead's included. An episode that is not scored is left out, and is no failure."
)


def transfer_text(found: TransferReport) -> str:
    results = [
        (*_names(row), format_mean(row.resolved, "percent"), format_mean(row.score, "points"))
        + (("baseline", "") if row.is_baseline else _gain(row.gain))
        for row in found.rows
    ]
    parts = [table([_HEAD, *results]), table([_EFFORT, *map(_effort, found.rows)])]
    if found.sources:
        rows = [(one.source, one.mode, one.executors, *_gain(one.gain)) for one in found.sources]
        parts.append(table([("SOURCE", "MODE", "EXECUTORS", "GAIN", "P"), *rows]))
    more = f"For every figure of these teams: agentworld report {found.sweep}"
    return "\n\n".join([*parts, wrapped(_ABOUT), more])


def _names(row: TransferRow) -> tuple[str, ...]:
    return row.executor, row.source, row.mode


def _gain(gain: Difference | None) -> tuple[str, str]:
    if gain is None:
        return "no baseline", ""
    points = format_difference(gain, "points")
    return f"{points} ({gain.pairs:,} pairs)", format_p_value(gain.p_holm)


def _effort(row: TransferRow) -> tuple[str, ...]:
    unknown = "unknown" if row.scored else NO_VALUE
    return (
        *_names(row),
        f"{row.scored:,} of {row.episodes:,}",
        format_number(row.calls_per_task, "count"),
        format_number(row.workers_per_call, "count"),
        format_number(row.tokens, "whole", unknown),
        format_number(row.cost, "dollars", unknown),
    )
