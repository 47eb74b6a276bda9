"""Means with their 95% intervals, and with how many of their values are known."""

import math
from collections.abc import Collection, Sequence
from typing import Self

import msgspec

from annotation.stats import Clusters, share_interval, t_interval


class Sample(msgspec.Struct, frozen=True, gc=False):
    """One episode's value. If that is None, a share is known to lie from `least` to `most`."""

    cluster: str
    value: float | None
    weight: float = 1.0
    least: float = 0.0
    most: float = 1.0


class MeanEstimate(msgspec.Struct, frozen=True, kw_only=True):
    """A mean over episodes, with its 95% interval, clustered by task."""

    # Null if it is unknown, or withheld because under half of the episodes have a value.
    value: float | None = None
    low: float | None = None
    high: float | None = None
    # How many episodes have a value.
    known: int
    # How many should have one.
    total: int
    # For a rate: its value if every missing value is as low as it can be.
    worst: float | None = None
    # Likewise, if every missing value is as high as it can be.
    best: float | None = None

    @property
    def complete(self) -> bool:
        return self.known == self.total

    def withheld(self) -> Self:
        """Return it without its value and interval, for a mean that would mislead."""
        return msgspec.structs.replace(self, value=None, low=None, high=None)


def share_of(samples: Sequence[Sample], planned: Sequence[float] | None = None) -> MeanEstimate:
    """Return the mean of values from 0 to 1, with its worst and best case if some are missing.

    `planned` gives the weights that the samples will have once none is missing.
    """
    known = [(s.cluster, s.value, s.weight) for s in samples if s.value is not None]
    figure = MeanEstimate(known=len(known), total=len(samples))
    if is_enough(figure):
        clusters = Clusters.of(known)
        low, high = share_interval(clusters)
        figure = msgspec.structs.replace(figure, value=clusters.mean, low=low, high=high)
    if figure.complete:
        return msgspec.structs.replace(figure, worst=figure.value, best=figure.value)
    weights = planned or [sample.weight for sample in samples]
    worst, best = (
        math.fsum(w * value for w, value in zip(weights, values, strict=True)) / math.fsum(weights)
        for values in (
            [s.least if s.value is None else s.value for s in samples],
            [s.most if s.value is None else s.value for s in samples],
        )
    )
    return msgspec.structs.replace(figure, worst=worst, best=best)


def amount_of(table: Collection[Sequence[float | None]]) -> MeanEstimate:
    """Return the mean of an unbounded amount, such as cost, from each cluster's values."""
    known = [some for values in table if (some := [v for v in values if v is not None])]
    figure = MeanEstimate(known=sum(map(len, known)), total=sum(map(len, table)))
    if not is_enough(figure):
        return figure
    clusters = Clusters([*map(math.fsum, known)], [*map(len, known)])
    interval = t_interval(clusters)
    floor = 0.0 if min(map(min, known)) >= 0 else -math.inf
    low, high = (max(interval[0], floor), interval[1]) if interval else (None, None)
    return msgspec.structs.replace(figure, value=clusters.mean, low=low, high=high)


def total_of(amounts: Sequence[float | None]) -> float | None:
    """Return the sum, or None if any amount is unknown."""
    return None if None in amounts else math.fsum(filter(None, amounts))


def is_enough(figure: MeanEstimate) -> bool:
    """Whether half of the values are known. One win beside nine outages is neither 100% nor 10%."""
    return figure.known > 0 and 2 * figure.known >= figure.total
