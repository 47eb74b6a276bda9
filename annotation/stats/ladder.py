"""The ladder's score: the level at which a team wins half of its episodes, and the teamwork gap.

The chance of a win is a logistic curve in log2 of the level. The 95% interval spans two others,
because each fails where the other holds. A bootstrap over seeds allows for one seed's episodes
being alike, but shrinks to a point when every seed wins up to the same level. The profile
likelihood interval does not shrink, but takes episodes to be independent.
"""

import math
from collections.abc import Iterable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from annotation.stats.bootstrap import FEWEST_EPISODES, FloatArray, bootstrap_interval
from annotation.stats.distributions import t_quantile
from annotation.stats.intervals import LEVEL

FEWEST_SEEDS = FEWEST_EPISODES

# A limit that lies this many doublings outside the levels played is no limit.
_REACH = 3
_STEPS_PER_DOUBLING = 64
# Weak penalties on the intercept and the slope. They keep the fit finite when wins and losses do
# not overlap, and then put the 50% level midway between them.
_INTERCEPT_PENALTY, _SLOPE_PENALTY = 1e-4, 0.04
_NEWTON_STEPS = 40
# Found by simulation: without it, eight seeds whose luck is the same at every level fall under 94%.
_WIDENING = 1.15
# The slopes that the profile likelihood tries, from almost flat to a step.
_SLOPES = np.geomspace(0.02, 200, 48)


class LevelResult(NamedTuple):
    """One episode that was won or lost."""

    seed: int
    level: int
    won: bool


class LevelFit(NamedTuple):
    """A 50% level with its 95% interval. A limit that the results do not set is None.

    If the 50% level is outside the levels played, it is None, and `low` or `high` is a bound on it.
    With fewer than `FEWEST_SEEDS` there is no interval, and a bound is just the last level played.
    """

    level50: float | None = None
    low: float | None = None
    high: float | None = None
    seeds: int = 0
    # The log odds of a win are intercept - slope * log2(level). None without a win and a loss.
    curve: tuple[float, float] | None = None


class TeamworkGap(NamedTuple):
    """Doublings of the level, with a 95% interval. If `value` is None, a limit is a bound on it."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


def fit_level50(results: Iterable[LevelResult]) -> LevelFit:
    """Fit the chance of a win against the level, for one team in one family."""
    results = list(results)
    if not results:
        return LevelFit()
    seeds, levels = (sorted({result[at] for result in results}) for at in (0, 1))
    x, rows = np.log2(levels), _rows_by_seed(results, seeds, levels)
    totals = rows.sum(axis=0, keepdims=True)
    (middle,) = _middles(x, totals)
    (intercept,), (slope,) = _curves(x, totals)
    is_mixed = len(levels) > 1 and len({result.won for result in results}) > 1
    fit = LevelFit(seeds=len(seeds), curve=(float(intercept), float(slope)) if is_mixed else None)
    has_interval = len(seeds) >= FEWEST_SEEDS
    low, high = _interval(x, rows, middle) if has_interval else (None, None)
    bottom, top = float(levels[0]), float(levels[-1])
    if _level(middle) > top:
        return fit._replace(low=(low and min(low, top)) if has_interval else top)
    if _level(middle) < bottom:
        return fit._replace(high=(high and max(high, bottom)) if has_interval else bottom)
    return fit._replace(level50=_level(middle), low=low, high=high)


def teamwork_gap(team: LevelFit, single: LevelFit) -> TeamworkGap:
    """Return log2 of the single agent's 50% level over the team's.

    The limits combine the two intervals by Zou and Donner's method. That takes them to be
    independent, which errs on the wide side if a seed that is hard for one is hard for the other.
    """
    if team.level50 is None or single.level50 is None:
        (team_low, team_high), (single_low, single_high) = _limits(team), _limits(single)
        return TeamworkGap(
            None, _log_ratio(single_low, team_high), _log_ratio(single_high, team_low)
        )
    value = math.log2(single.level50 / team.level50)

    def limit(sign: int, of_single: float | None, of_team: float | None) -> float | None:
        first, second = _log_ratio(of_single, single.level50), _log_ratio(of_team, team.level50)
        return None if first is None or second is None else value + sign * math.hypot(first, second)

    return TeamworkGap(value, limit(-1, single.low, team.high), limit(1, single.high, team.low))


def _limits(fit: LevelFit) -> tuple[float | None, float | None]:
    has_only_a_point = fit.level50 is not None and fit.seeds < FEWEST_SEEDS
    return (fit.level50, fit.level50) if has_only_a_point else (fit.low, fit.high)


def _log_ratio(above: float | None, below: float | None) -> float | None:
    return None if above is None or below is None else math.log2(above / below)


def _level(x: float) -> float:
    """Rounded, so that machines whose arithmetic differs in the last digits give one report."""
    return round(2 ** float(x), 3)


def _rows_by_seed(results: list[LevelResult], seeds: list[int], levels: list[int]) -> FloatArray:
    """A row for each seed: its wins at each level, then its losses. Repeats add up to one."""
    row_of = {seed: at for at, seed in enumerate(seeds)}
    counts = np.zeros((len(seeds), 2, len(levels)))
    for seed, level, won in results:
        counts[row_of[seed], int(not won), levels.index(level)] += 1
    shares: FloatArray = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return shares.reshape(len(seeds), -1)


def _curves(x: FloatArray, totals: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Fit an intercept and a slope to each row of totals, by Newton's method."""
    wins, losses = np.hsplit(totals, 2)
    played, ease = wins + losses, x.mean() - x
    powers = np.stack([np.ones_like(ease), ease, ease**2], axis=1)
    height, slope = np.zeros(len(totals)), np.zeros(len(totals))
    for _ in range(_NEWTON_STEPS):
        chance = 0.5 + 0.5 * np.tanh((height[:, None] + slope[:, None] * ease) / 2)
        g0, g1, _ = ((wins - played * chance) @ powers).T
        h00, h01, h11 = ((played * chance * (1 - chance)) @ powers).T
        g0, h00 = g0 - _INTERCEPT_PENALTY * height, h00 + _INTERCEPT_PENALTY
        g1, h11 = g1 - _SLOPE_PENALTY * slope, h11 + _SLOPE_PENALTY
        step = np.array([h11 * g0 - h01 * g1, h00 * g1 - h01 * g0]) / (h00 * h11 - h01**2)
        # A long step can overshoot to where the likelihood is flat.
        step /= np.maximum(np.abs(step).max(axis=0) / 2, 1)
        height, slope = height + step[0], slope + step[1]
        if np.abs(step).max() < 1e-5:
            break
    return height + slope * x.mean(), slope


def _middles(x: FloatArray, totals: FloatArray) -> FloatArray:
    """Return log2 of the 50% level for each row of totals, kept within reach of the levels."""
    intercept, slope = _curves(x, totals)
    wins, losses = (part.sum(axis=1) for part in np.hsplit(totals, 2))
    # If wins do not fall with the level, they say only on which side the 50% level lies.
    falls = (slope > 1e-6) & (wins > 0) & (losses > 0)
    side = np.where(wins > losses, np.inf, -np.inf)
    found: FloatArray = np.divide(intercept, slope, out=side, where=falls)
    return found.round(6).clip(x[0] - _REACH, x[-1] + _REACH)


def _interval(x: FloatArray, rows: FloatArray, middle: float) -> tuple[float | None, float | None]:
    resampled = bootstrap_interval(rows, partial(_middles, x)).bounds or ()
    ends = [middle, *_likelihood_interval(x, rows)]
    ends += [middle + _WIDENING * (end - middle) for end in resampled]
    low, high = min(ends), max(ends)
    return (
        _level(low) if low > x[0] - _REACH + 1e-6 else None,
        _level(high) if high < x[-1] + _REACH - 1e-6 else None,
    )


def _likelihood_interval(x: FloatArray, rows: FloatArray) -> tuple[float, float]:
    """The 50% levels that a likelihood ratio test does not reject, each with its best slope."""
    middles, log_chances = _candidate_curves(tuple(x))
    likelihood = (log_chances @ rows.sum(axis=0)).reshape(len(_SLOPES), -1).max(axis=0)
    # Student's t over the seeds, since the usual chi-squared limit is too narrow for so few.
    drop = t_quantile(1 - LEVEL / 2, len(rows) - 1) ** 2 / 2
    (kept,) = np.nonzero(likelihood >= likelihood.max() - drop)
    # Out to the first step that is rejected, since the true limit lies between the two.
    return middles[max(kept[0] - 1, 0)], middles[min(kept[-1] + 1, len(middles) - 1)]


@lru_cache(maxsize=8)
def _candidate_curves(x: tuple[float, ...]) -> tuple[FloatArray, FloatArray]:
    """A grid of 50% levels and, for each with each slope, the log chances of wins and of losses."""
    steps = round((x[-1] - x[0] + 2 * _REACH) * _STEPS_PER_DOUBLING)
    middles = np.linspace(x[0] - _REACH, x[-1] + _REACH, steps + 1)
    odds = (_SLOPES[:, None, None] * (middles[:, None] - np.array(x))).reshape(-1, len(x))
    return middles, -np.logaddexp(0, np.hstack([-odds, odds]))
