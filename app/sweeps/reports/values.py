"""The report's intervals and paired tests, for a measure that a user has computed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from annotation.stats import Difference, with_holm
from app.sweeps.reports.comparisons import against, default_baseline, usual_pairs
from app.sweeps.reports.load import RowKey
from app.sweeps.reports.means import MeanEstimate, amount_of
from app.sweeps.reports.outcomes import EpisodeOutcome, paired_amount, paired_gain, partial_of, rate
from engine.errors import InputError


class MeasuredValue(NamedTuple):
    """One episode's value of a measure, or None if it is unknown."""

    team: str
    condition: str
    task: str
    cluster: str
    seed: int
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
    for team, condition, task, cluster, seed, value in values:
        outcome = EpisodeOutcome(
            task=task, cluster=cluster, category="", seed=seed, success=None, partial=value
        )
        grid[RowKey(team, condition)].append(outcome)
    rows = list(grid)
    first = None if pairs else default_baseline(rows)
    chosen = against(rows, baseline) if baseline else usual_pairs(rows, first)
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


def _amount(outcomes: Sequence[EpisodeOutcome]) -> MeanEstimate:
    clusters = defaultdict(list)
    for one in outcomes:
        clusters[one.cluster].append(one.partial)
    return amount_of(clusters.values())
