"""95% bootstrap intervals. They resample whole episodes, because an episode's actions correlate."""

from collections.abc import Callable
from functools import lru_cache
from math import sqrt
from statistics import NormalDist

import msgspec
import numpy as np
from numpy.typing import NDArray

from annotation.stats.distributions import t_quantile

FloatArray = NDArray[np.float64]

RESAMPLES = 2000
FEWEST_EPISODES = 5
_PARTS = 25


class BootstrapInterval(msgspec.Struct, frozen=True):
    """Either the bounds, or the reason why there are none."""

    bounds: tuple[float, float] | None
    reason: str | None = None


def bootstrap_interval(
    rows: FloatArray, statistic: Callable[[FloatArray], FloatArray]
) -> BootstrapInterval:
    """The expanded percentile interval of `statistic`, from a row of sums for each episode.

    A plain percentile interval is too narrow with few episodes, so its tails are widened to those
    of Student's t. `statistic` maps each seeded resample's totals to a value or NaN.
    """
    episodes = len(rows)
    if episodes < FEWEST_EPISODES:
        there = "there is 1" if episodes == 1 else f"there are {episodes}"
        return BootstrapInterval(None, f"An interval needs {FEWEST_EPISODES} episodes; {there}.")
    # A product first turns its counts into floats. In parts, those stay in the processor's cache.
    parts = np.split(_resamples(episodes), _PARTS)
    values = statistic(np.concatenate([part @ rows for part in parts]))
    values = values[~np.isnan(values)]
    if len(values) < 0.95 * RESAMPLES:
        return BootstrapInterval(
            None, "It is undefined in over 5% of the resamples: too few labels vary."
        )
    if np.ptp(values) < 1e-9:
        return BootstrapInterval(
            None, "Every episode gives the same value, so resampling shows no spread."
        )
    tail = NormalDist().cdf(-sqrt(episodes / (episodes - 1)) * t_quantile(0.975, episodes - 1))
    low, high = np.quantile(values, [tail, 1 - tail])
    return BootstrapInterval((float(low), float(high)))


@lru_cache(maxsize=8)
def _resamples(episodes: int) -> NDArray[np.uint8]:
    """How often each resample holds each episode. A report asks for a few sizes many times."""
    # This generator's stream is frozen, so a published interval comes out the same for ever.
    times = np.random.RandomState(0).multinomial(episodes, [1 / episodes] * episodes, RESAMPLES)
    # An episode is drawn once on average, and never near 255 times.
    return times.astype(np.uint8)
