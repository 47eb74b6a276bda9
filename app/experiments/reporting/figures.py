"""A figure: a mean with its interval, and with how much of it was measured."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import msgspec

from app.experiments.reporting.intervals import Clusters, share_interval, t_interval


class Sample(NamedTuple):
    """One episode's value. While that is None, a share lies from `least` to `most`."""

    cluster: str
    value: float | None
    weight: float = 1.0
    least: float = 0.0
    most: float = 1.0


class Figure(msgspec.Struct, frozen=True, kw_only=True):
    value: float | None = None
    low: float | None = None
    high: float | None = None
    # How many episodes have a value, of how many.
    known: int
    total: int
    # What a share comes to if every missing value is as low, or as high, as it can be.
    worst: float | None = None
    best: float | None = None

    @property
    def complete(self) -> bool:
        return self.known == self.total

    def withheld(self) -> Self:
        return msgspec.structs.replace(self, value=None, low=None, high=None)

    def times(self, factor: float) -> Self:
        names = ("value", "low", "high", "worst", "best")
        known = {name: found for name in names if (found := getattr(self, name)) is not None}
        return msgspec.structs.replace(self, **{n: found * factor for n, found in known.items()})


def share_of(samples: Sequence[Sample], planned: Sequence[float] | None = None) -> Figure:
    """`planned` gives the weights that the samples will have once none is missing."""
    figure, clusters = _measured(samples)
    if not samples:
        return figure
    weights = planned or [sample.weight for sample in samples]
    worst, best = (
        math.fsum(w * value for w, value in zip(weights, values, strict=True)) / math.fsum(weights)
        for values in (
            [s.least if s.value is None else s.value for s in samples],
            [s.most if s.value is None else s.value for s in samples],
        )
    )
    if figure.complete:
        worst = best = figure.value or 0.0
    low, high = share_interval(clusters) if clusters else (None, None)
    return msgspec.structs.replace(figure, low=low, high=high, worst=worst, best=best)


def amount_of(samples: Sequence[Sample]) -> Figure:
    """For what has no upper limit, such as rounds and cost."""
    figure, clusters = _measured(samples)
    if not (interval := clusters and t_interval(clusters)):
        return figure
    return msgspec.structs.replace(figure, low=max(interval[0], 0.0), high=interval[1])


def _measured(samples: Sequence[Sample]) -> tuple[Figure, Clusters | None]:
    known = [(s.cluster, s.value, s.weight) for s in samples if s.value is not None]
    # One win beside nine outages is neither 100% nor 10%.
    clusters = Clusters.of(known) if known and 2 * len(known) >= len(samples) else None
    value = clusters.mean if clusters else None
    return Figure(value=value, known=len(known), total=len(samples)), clusters
