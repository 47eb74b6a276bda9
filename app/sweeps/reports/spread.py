"""How much a success rate varies between seeds, and between repeats."""

import statistics
from collections.abc import Callable, Hashable, Sequence

import msgspec

from app.sweeps.reports.load import CellResult


class Spread(msgspec.Struct, frozen=True):
    """The success rate of each seed or repeat, on the episodes that all of them have scored."""

    # By seed or repeat.
    rates: dict[int, float]
    # The standard deviation of the rates.
    deviation: float
    # How many episodes each rate is over.
    episodes: int


def across_seeds(results: Sequence[CellResult]) -> Spread | None:
    return _spread(results, lambda one: (one.seed, (one.task, one.cell.repeat)))


def across_repeats(results: Sequence[CellResult]) -> Spread | None:
    return _spread(results, lambda one: (one.cell.repeat, (one.task, one.seed)))


def _spread(
    results: Sequence[CellResult], place: Callable[[CellResult], tuple[int, Hashable]]
) -> Spread | None:
    """`place` gives a result's run (its seed or repeat), and what identifies it within the run."""
    runs: dict[int, dict[Hashable, bool]] = {}
    for one in results:
        if one.success is not None:
            run, rest = place(one)
            runs.setdefault(run, {})[rest] = one.success
    # A seed that has hardly begun would cut all the others down to its own few tasks.
    most = max(map(len, runs.values()), default=0)
    runs = {run: scored for run, scored in runs.items() if 2 * len(scored) >= most}
    # Only what every run has scored, or a missing hard task would pass for luck.
    if len(runs) < 2 or not (shared := set.intersection(*map(set, runs.values()))):
        return None
    rates = {run: sum(runs[run][rest] for rest in shared) / len(shared) for run in sorted(runs)}
    return Spread(rates, statistics.stdev(rates.values()), len(shared))
