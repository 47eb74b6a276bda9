"""95% intervals for a mean whose observations come in clusters.

Seeds and repeats of one task correlate, so the independent observations are the tasks' means.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, Self

from annotation.stats.distributions import beta_quantile, t_quantile

LEVEL = 0.05

Interval = tuple[float, float]


class Clusters(NamedTuple):
    """Each cluster's weighted sum and weight."""

    sums: list[float]
    weights: list[float]

    @classmethod
    def of(cls, observations: Iterable[tuple[str, float, float]]) -> Self:
        """Group observations, each given as (cluster, value, weight), in any order."""
        found = defaultdict[str, tuple[list[float], list[float]]](lambda: ([], []))
        for cluster, value, weight in observations:
            values, weights = found[cluster]
            values.append(value * weight)
            weights.append(weight)
        parts = [found[name] for name in sorted(found)]
        return cls([math.fsum(p[0]) for p in parts], [math.fsum(p[1]) for p in parts])

    @property
    def mean(self) -> float:
        return math.fsum(self.sums) / math.fsum(self.weights)

    @property
    def effective(self) -> float:
        """Kish's effective number of clusters."""
        return math.fsum(self.weights) ** 2 / math.fsum(w * w for w in self.weights)

    @property
    def scatter(self) -> float:
        """The sandwich estimate of the mean's variance, before any small-sample correction."""
        mean, pairs = self.mean, zip(self.sums, self.weights, strict=True)
        return math.fsum((s - mean * w) ** 2 for s, w in pairs) / math.fsum(self.weights) ** 2


def share_interval(clusters: Clusters) -> Interval:
    """The interval for a mean of values from 0 to 1.

    With one yes or no in each cluster, it is exactly the Clopper-Pearson interval. Each limit
    allows for one more cluster, unseen and as extreme as possible. So a team that won every task
    still gets an interval, where the bootstrap and the t interval give a point.
    """
    return _limit(clusters, 0.0, LEVEL / 2), _limit(clusters, 1.0, 1 - LEVEL / 2)


def _limit(seen: Clusters, unseen: float, share: float) -> float:
    weight = math.fsum(seen.weights) / seen.effective
    both = Clusters([*seen.sums, unseen * weight], [*seen.weights, weight])
    mean, count = both.mean, both.effective
    # The mean and variance of the Bayesian bootstrap over these clusters, given to a beta.
    variance = both.scatter * count / (count + 1)
    if variance < 1e-18:
        return unseen
    size = mean * (1 - mean) / variance - 1
    limit = beta_quantile(share, mean * size, (1 - mean) * size)
    return max(limit, seen.mean) if unseen else min(limit, seen.mean)


def t_interval(clusters: Clusters, unseen: float = 0.0) -> Interval | None:
    """The cluster-robust t interval. None for one cluster, or for no spread at all.

    The variance allows for two more clusters, `unseen` above and below the mean.
    """
    if len(clusters.sums) < 2:
        return None
    count, mean = clusters.effective, clusters.mean
    variance = clusters.scatter * count / (count - 1) + 2 * (unseen / count) ** 2
    if variance <= (1e-9 * mean) ** 2:
        return None
    half = t_quantile(1 - LEVEL / 2, max(count - 1, 1)) * math.sqrt(variance)
    return mean - half, mean + half
