"""The report's intervals and paired tests, for a measure that a user has computed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from annotation.stats import Difference, with_holm
from app.sweeps.reports.comparisons import against, pairs_with_hosts, usual_pairs
from app.sweeps.reports.load import RowKey
from app.sweeps.reports.means import MeanEstimate, amount_of
from app.sweeps.reports.outcomes import (
    EpisodeOutcome,
    paired_amount,
    paired_gain,
    partial_of,
    rate,
    success_of,
)
from engine.errors import InputError


class MeasuredValue(NamedTuple):
    """One episode's value of a measure, or None if it is unknown."""

    team: str
    condition: str
    task: str
    cluster: str
    seed: int
    # In cross-play, the team that the stranger joined.
    host: str | None
    success: bool | None
    value: float | None


class ValueReport(NamedTuple):
    """Each row's mean, and by row and baseline the paired differences, with Holm's correction."""

    means: dict[RowKey, MeanEstimate]
    differences: dict[tuple[RowKey, RowKey], Difference]


def compare_values(
    values: Iterable[MeasuredValue],
    *,
    is_share: bool,
    baseline: str | None = None,
    pairs: bool = False,
) -> ValueReport:
    """Estimate and compare a measure by team and condition.

    Args:
        is_share: Whether it goes from 0 to 1, and is treated as success is. Otherwise it is treated
            as cost is, and can be any number.
        baseline, pairs: As in `ReportOptions`.
    """
    if pairs and baseline:
        raise InputError("Ask for `pairs` or for a `baseline`, not both.")
    grid = defaultdict[RowKey, list[EpisodeOutcome]](list)
    hosts: dict[RowKey, str] = {}
    for team, condition, task, cluster, seed, host, success, value in values:
        outcome = EpisodeOutcome(
            task=task, cluster=cluster, category="", seed=seed, success=success, partial=value
        )
        grid[RowKey(team, condition)].append(outcome)
        if host:
            hosts[RowKey(team, condition)] = host
    rows = _ranked(grid)
    if baseline:
        chosen = against(rows, baseline)
    else:
        chosen = usual_pairs(rows) if pairs else pairs_with_hosts(list(grid), hosts, rows)[1]
    differences = [
        paired_gain(grid[row], grid[other], "partial")
        if is_share
        else paired_amount(grid[row], grid[other], partial_of)
        for row, other in chosen
    ]
    return ValueReport(
        {row: rate(own, partial_of) if is_share else _amount(own) for row, own in grid.items()},
        dict(zip(chosen, with_holm(differences), strict=True)),
    )


def _ranked(grid: dict[RowKey, list[EpisodeOutcome]]) -> list[RowKey]:
    """Order the rows as the report does, so that each difference has the same sign there."""
    conditions = [row.condition for row in grid]

    def rank(row: RowKey) -> tuple[int, float]:
        won = rate(grid[row], success_of).value
        return conditions.index(row.condition), 1.0 if won is None else -won

    return sorted(grid, key=rank)


def _amount(outcomes: Sequence[EpisodeOutcome]) -> MeanEstimate:
    """As with cost in the report, an amount is known for "3 of 4" of the scored episodes."""
    clusters = defaultdict(list)
    for one in outcomes:
        if one.success is not None:
            clusters[one.cluster].append(one.partial)
    return amount_of(clusters.values())
