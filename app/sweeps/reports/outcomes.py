"""Success rates of a set of episodes, and the paired gain of one set over another."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, TypeVar

import msgspec

from annotation.stats import Clusters, Difference, amount_difference, difference_of
from app.sweeps.reports.means import MeanEstimate, Sample, share_of

GainMeasure = Literal["success", "partial", "resolved", "score"]
_OVERALL = ("resolved", "score")
_Estimate = TypeVar("_Estimate", MeanEstimate, Difference)


class EpisodeOutcome(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    """One planned episode. Unless it succeeded or failed, `success` and `partial` are None."""

    task: str
    # A variant's parent, or else the task itself.
    cluster: str
    category: str
    seed: int
    success: bool | None
    partial: float | None


T = TypeVar("T", bound=EpisodeOutcome)
Reading = Callable[[T], float | None]
# By task and seed: an outcome of it, and the mean value of its repeats.
ByTaskSeed = dict[tuple[str, int], tuple[T, float]]


def success_of(outcome: EpisodeOutcome) -> float | None:
    return None if outcome.success is None else float(outcome.success)


def partial_of(outcome: EpisodeOutcome) -> float | None:
    return outcome.partial


def rate(outcomes: Iterable[T], read: Reading[T]) -> MeanEstimate:
    """Return the mean of a value from 0 to 1, which `read` gives as None if it is missing."""
    return share_of([Sample(outcome.cluster, read(outcome)) for outcome in outcomes])


def overall_resolved(outcomes: Sequence[EpisodeOutcome]) -> MeanEstimate:
    """Return the mean of the categories' success rates."""
    return _over_categories(outcomes, success_of)


def overall_score(outcomes: Sequence[EpisodeOutcome]) -> MeanEstimate:
    """Return the mean of the categories' partial success, from 0 to 100."""
    return _in_points(_over_categories(outcomes, partial_of))


def paired_gain(
    outcomes: Sequence[EpisodeOutcome], baseline: Sequence[EpisodeOutcome], measure: GainMeasure
) -> Difference:
    """Return the gain on the task-seed pairs that both have scored, with repeats averaged."""
    read = success_of if measure in ("success", "resolved") else partial_of

    def weighted(gains: list[tuple[EpisodeOutcome, float]]) -> list[tuple[str, float, float]]:
        if measure not in _OVERALL:
            return [(outcome.cluster, gain, 1.0) for outcome, gain in gains]
        sizes = Counter(outcome.category for outcome, _ in gains)
        most = max(sizes.values(), default=1)
        return [(one.cluster, gain, most / sizes[one.category]) for one, gain in gains]

    def filled(side: Sequence[EpisodeOutcome], won: bool) -> list[EpisodeOutcome]:
        gaps = (o for o in side if read(o) is None)
        known = [o for o in side if read(o) is not None]
        return known + [msgspec.structs.replace(o, success=won, partial=float(won)) for o in gaps]

    def paired(
        ours: Sequence[EpisodeOutcome], theirs: Sequence[EpisodeOutcome]
    ) -> list[tuple[EpisodeOutcome, float]]:
        return pair_up(by_task_seed(ours, read), by_task_seed(theirs, read))

    worst = best = gains = paired(outcomes, baseline)
    if any(read(outcome) is None for outcome in (*outcomes, *baseline)):
        worst = paired(filled(outcomes, False), filled(baseline, True))
        best = paired(filled(outcomes, True), filled(baseline, False))
    # Like a rate, it needs half of its values. A mean over categories needs half of each category.
    groups = [[o.category if measure in _OVERALL else "" for o, _ in of] for of in (gains, worst)]
    has_too_few = bool(Counter(groups[1]) - Counter(groups[0] * 2))
    found = Difference(pairs=len(gains)) if has_too_few else difference_of(weighted(gains))
    least, most = (
        found.value if case is gains or not case else Clusters.of(weighted(case)).mean
        for case in (worst, best)
    )
    found = msgspec.structs.replace(found, planned=len(worst), worst=least, best=most)
    return _in_points(found) if measure == "score" else found


def paired_amount(outcomes: Sequence[T], baseline: Sequence[T], read: Reading[T]) -> Difference:
    """Do as `paired_gain`, for an amount such as cost. `read` gives None if it is unknown."""
    values = by_task_seed(outcomes, read)
    gains = pair_up(values, by_task_seed(baseline, read))
    ours, theirs = ({(one.task, one.seed) for one in side} for side in (outcomes, baseline))
    planned = len(ours & theirs)
    # The same cost, added up in another order, can differ in its last digits.
    used = [
        (one.cluster, 0.0 if abs(gain) < 1e-12 * abs(values[one.task, one.seed][1]) else gain, 1.0)
        for one, gain in gains
    ]
    found = amount_difference(used if 2 * len(used) >= planned else [])
    return msgspec.structs.replace(found, pairs=len(gains), planned=planned)


def pair_up(ours: ByTaskSeed[T], theirs: ByTaskSeed[T]) -> list[tuple[T, float]]:
    """Return an outcome and the difference for each task and seed on which both have a value."""
    return [(one, value - theirs[key][1]) for key, (one, value) in ours.items() if key in theirs]


def by_task_seed(outcomes: Iterable[T], read: Reading[T]) -> ByTaskSeed[T]:
    """Average the known values of each task and seed over its repeats."""
    means: ByTaskSeed[T] = {}
    repeated: dict[tuple[str, int], list[float]] = {}
    for outcome in outcomes:
        if (value := read(outcome)) is None:
            continue
        if (key := (outcome.task, outcome.seed)) in means:
            repeated.setdefault(key, [means[key][1]]).append(value)
        else:
            means[key] = outcome, value
    for key, values in repeated.items():
        means[key] = means[key][0], math.fsum(values) / len(values)
    return means


def _over_categories(
    outcomes: Sequence[EpisodeOutcome], read: Reading[EpisodeOutcome]
) -> MeanEstimate:
    planned = Counter(outcome.category for outcome in outcomes)
    scored = Counter(outcome.category for outcome in outcomes if read(outcome) is not None)
    samples = [Sample(o.cluster, read(o), 1 / (scored[o.category] or 1)) for o in outcomes]
    figure = share_of(samples, [1 / planned[outcome.category] for outcome in outcomes])
    # It is a mean of the categories' rates, so each of those must be fit to show.
    has_too_few = any(2 * scored[category] < count for category, count in planned.items())
    return figure.withheld() if has_too_few else figure


def _in_points(share: _Estimate) -> _Estimate:
    """Scale an estimate from 0 to 1 into one from 0 to 100."""
    names = ("value", "low", "high", "worst", "best")
    known = {name: found for name in names if (found := getattr(share, name)) is not None}
    return msgspec.structs.replace(share, **{name: found * 100 for name, found in known.items()})
