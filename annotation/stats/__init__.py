"""Statistics for studies and sweeps: agreement, intervals, paired tests and power."""

from annotation.stats.agreement import (
    Agreement,
    Alpha,
    LabelPair,
    krippendorff_alpha,
    pair_agreement,
)
from annotation.stats.bootstrap import FEWEST_EPISODES, RESAMPLES, bootstrap_interval
from annotation.stats.intervals import LEVEL, Clusters, share_interval, t_interval
from annotation.stats.paired import Difference, difference_of, with_holm
from annotation.stats.power import ASSUMPTIONS, detectable_difference

__all__ = [
    "ASSUMPTIONS",
    "FEWEST_EPISODES",
    "LEVEL",
    "RESAMPLES",
    "Agreement",
    "Alpha",
    "Clusters",
    "Difference",
    "LabelPair",
    "bootstrap_interval",
    "detectable_difference",
    "difference_of",
    "krippendorff_alpha",
    "pair_agreement",
    "share_interval",
    "t_interval",
    "with_holm",
]
