"""Power analysis: the smallest difference that a planned sweep could detect."""

import math
from collections.abc import Sequence

from annotation.stats.distributions import t_quantile
from annotation.stats.intervals import LEVEL

POWER = 0.8
# Between the differences on two episodes of one task.
CORRELATION = 0.5

ASSUMPTIONS = (
    "It is found 80% of the time at the 5% level, if both teams win about half, their outcomes "
    "are unrelated, and the episodes of one task correlate at 0.5."
)


def detectable_difference(sizes: Sequence[int], comparisons: int = 1) -> float | None:
    """In success rate, from each cluster's episodes. None if there are too few clusters."""
    sizes = [size for size in sizes if size > 0]
    level = LEVEL / max(comparisons, 1)
    # The least p that the permutation test can give.
    if 2.0 ** (1 - len(sizes)) > level:
        return None
    episodes, freedom = sum(sizes), len(sizes) - 1
    inflation = sum(size * (1 + (size - 1) * CORRELATION) for size in sizes) / episodes
    error = math.sqrt(0.5 * inflation / episodes)
    reach = t_quantile(1 - level / 2, freedom) + t_quantile(POWER, freedom)
    # Outcomes are whole numbers, which costs an exact test about half an episode each way.
    return min(1.0, reach * error + 0.5 / episodes)
