"""Paired differences between two teams on the same worlds, with significance tests."""

from collections.abc import Sequence

import msgspec
import numpy as np

from annotation.stats.intervals import Clusters, t_interval

# A multiple of 1 to 8, so that means over up to eight repeats fall on the grid and tie exactly.
_STEPS_PER_UNIT = 840
_FEWEST_STEPS, _MOST_STEPS = 100_000, 400_000


class Difference(msgspec.Struct, frozen=True, kw_only=True):
    """A mean paired difference, with its 95% interval and p-value."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    p: float | None = None
    # Corrected for the other comparisons of the same report.
    p_holm: float | None = None
    # The task-seed pairs that both sides have, and the clusters that those fall in.
    pairs: int = 0
    clusters: int = 0
    # The pairs that both sides plan, and what the difference comes to if every missing episode
    # goes against the first side, or for it.
    planned: int | None = None
    worst: float | None = None
    best: float | None = None


def difference_of(pairs: Sequence[tuple[str, float, float]], *, jumps: bool = True) -> Difference:
    """Estimate and test a mean difference, from each pair's cluster, difference and weight.

    Differences are from -1 to 1. A measure that `jumps`, as success does, is mostly tied and
    sometimes far apart. A small sample may hold no such pair, so the interval allows for two.
    """
    if not pairs:
        return Difference()
    clusters = Clusters.of(pairs)
    interval = (None if jumps else t_interval(clusters)) or t_interval(clusters, unseen=1.0)
    return Difference(
        value=clusters.mean,
        low=max(interval[0], -1.0) if interval else None,
        high=min(interval[1], 1.0) if interval else None,
        p=sign_flip_p(clusters.sums),
        pairs=len(pairs),
        clusters=len(clusters.sums),
    )


def amount_difference(pairs: Sequence[tuple[str, float, float]]) -> Difference:
    """Do as `difference_of`, for an amount with no bounds, such as cost."""
    if not pairs:
        return Difference()
    clusters = Clusters.of(pairs)
    low, high = t_interval(clusters) or (None, None)
    # The test's grid suits sums of about 1, and the unit does not change p.
    unit = max(map(abs, clusters.sums)) or 1.0
    return Difference(
        value=clusters.mean,
        low=low,
        high=high,
        p=sign_flip_p([one / unit for one in clusters.sums]),
        pairs=len(pairs),
        clusters=len(clusters.sums),
    )


def sign_flip_p(sums: Sequence[float]) -> float:
    """The two-sided paired permutation test, with each cluster's sign flipped as one.

    Every way of flipping is counted, on a fine grid, so the result needs no random numbers. With
    one yes or no a cluster it is McNemar's exact test.
    """
    total = sum(map(abs, sums))
    if total < 1e-9:
        return 1.0
    scale = _STEPS_PER_UNIT * max(1, _FEWEST_STEPS // (_STEPS_PER_UNIT * max(total, 1e-3)))
    steps = np.rint(np.array(sums) * scale).astype(np.int64)
    steps //= max(np.gcd.reduce(steps), 1)
    if (size := np.abs(steps).sum()) > _MOST_STEPS:
        steps = np.rint(steps * (_MOST_STEPS / size)).astype(np.int64)
    # A flipping is as extreme as the data when its lighter side weighs no more than theirs.
    lighter = int(min(steps[steps > 0].sum(), -steps[steps < 0].sum()))
    chances = np.zeros(lighter + 1)
    chances[0] = 1.0
    for step in np.abs(steps[steps != 0]):
        chances *= 0.5
        if step <= lighter:
            chances[step:] += chances[:-step].copy()
    return min(1.0, 2 * float(chances.sum()))


def with_holm(differences: Sequence[Difference]) -> list[Difference]:
    ps = iter(holm([one.p for one in differences if one.p is not None]))
    return [
        one if one.p is None else msgspec.structs.replace(one, p_holm=next(ps))
        for one in differences
    ]


def holm(ps: Sequence[float]) -> list[float]:
    """Apply Holm's correction for multiple comparisons. The order of the p-values is kept."""
    corrected, highest = [0.0] * len(ps), 0.0
    for rank, at in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        corrected[at] = highest = max(highest, min(1.0, (len(ps) - rank) * ps[at]))
    return corrected
