"""Statistics for studies and sweeps: agreement, intervals, paired tests, power, 50% levels."""

from annotation.stats.agreement import (
    Agreement,
    Alpha,
    Category,
    LabelPair,
    answer_of,
    category_of,
    column_agreement,
    krippendorff_alpha,
    pair_agreement,
)
from annotation.stats.bootstrap import FEWEST_EPISODES, RESAMPLES, bootstrap_interval
from annotation.stats.intervals import LEVEL, Clusters, share_interval, t_interval
from annotation.stats.ladder import (
    FEWEST_SEEDS,
    LevelFit,
    LevelResult,
    TeamworkGap,
    fit_level50,
    teamwork_gap,
)
from annotation.stats.paired import Difference, amount_difference, difference_of, with_holm
from annotation.stats.power import ASSUMPTIONS, detectable_difference

__all__ = [
    "ASSUMPTIONS",
    "FEWEST_EPISODES",
    "FEWEST_SEEDS",
    "LEVEL",
    "RESAMPLES",
    "Agreement",
    "Alpha",
    "Category",
    "Clusters",
    "Difference",
    "LabelPair",
    "LevelFit",
    "LevelResult",
    "TeamworkGap",
    "amount_difference",
    "answer_of",
    "bootstrap_interval",
    "category_of",
    "column_agreement",
    "detectable_difference",
    "difference_of",
    "fit_level50",
    "krippendorff_alpha",
    "pair_agreement",
    "share_interval",
    "t_interval",
    "teamwork_gap",
    "with_holm",
]
