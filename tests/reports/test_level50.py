"""The 50% level and the teamwork gap, on outcomes that a test dictates or simulates."""

import math

import pytest
from pytest import approx

from annotation.stats import LevelFit, LevelResult, fit_level50, teamwork_gap
from benchmarks.ladder_coverage import LADDERS, Team, coverage

LEVELS = (6, 12, 24, 48, 96)


def results(wins, seeds=8):
    """The same seeds win at every level, as far as the counts allow."""
    pairs = zip(LEVELS, wins, strict=False)
    return [LevelResult(seed, level, seed < won) for level, won in pairs for seed in range(seeds)]


def test_a_large_sample_gives_back_its_curve():
    fit = fit_level50(results([round(300 * Team(20, 1.5).chance(n)) for n in LEVELS], seeds=300))
    assert (fit.level50, fit.curve[1]) == (approx(20, rel=0.01), approx(1.5, rel=0.01))
    assert 16 < fit.low < 20 < fit.high < 25


def test_a_clean_break_is_anywhere_between_its_two_levels():
    fit = fit_level50(results([8, 8, 0, 0]))
    assert fit[:3] == (approx(math.sqrt(12 * 24), abs=0.01), 12, 24)


@pytest.mark.parametrize(
    ("wins", "seeds", "low", "high"),
    [
        ([8] * 5, 8, 96, None),
        ([0, 0], 8, None, 6),
        ([1, 1], 1, 12, None),
        ([0, 0], 1, None, 6),
        # Five wins of eight do not show that the team is better than even at 96.
        ([8, 8, 8, 8, 5], 8, approx(70, abs=8), None),
        ([3, 1, 0, 0], 8, None, approx(10, abs=1.5)),
        ([4] * 5, 8, None, None),
        ([1, 2, 4, 6, 8], 8, None, None),
        ([], 8, None, None),
    ],
)
def test_outside_the_levels_played_there_is_only_a_bound(wins, seeds, low, high):
    assert fit_level50(results(wins, seeds))[:3] == (None, low, high)


def test_few_seeds_give_no_interval():
    assert fit_level50(results([4, 2, 0], seeds=4))[:4] == (approx(12), None, None, 4)


def test_episodes_of_one_seed_are_not_independent():
    alike = results([7, 6, 4, 2, 1])
    mixed = [one._replace(seed=(one.seed + 3 * LEVELS.index(one.level)) % 8) for one in alike]
    first, second = fit_level50(alike), fit_level50(mixed)
    assert first.level50 == second.level50 == approx(24)
    assert first.high / first.low > 1.5 * second.high / second.low
    assert fit_level50(alike * 10) == first


@pytest.mark.parametrize("team", [Team(17, 1.5, shared_luck=0.5), Team(6.6, 6)])
def test_the_interval_holds_a_known_level(team):
    held, width = coverage(team, LADDERS[1], 60)
    assert held >= 0.93
    assert width < 3


TEAM, OVER, UNDER = LevelFit(12, 6, 24, 8), LevelFit(None, 96, None, 8), LevelFit(None, None, 6, 8)


@pytest.mark.parametrize(
    ("team", "single", "gap"),
    [
        (TEAM, LevelFit(48, 24, 48, 8), (2, 2 - math.sqrt(2), 3)),
        (TEAM, LevelFit(48, 24, None, 8), (2, 2 - math.sqrt(2), None)),
        (TEAM, OVER, (None, 2, None)),
        (UNDER, OVER, (None, 4, None)),
        (OVER, TEAM, (None, None, -2)),
        (OVER, OVER, (None, None, None)),
        (UNDER, UNDER, (None, None, None)),
        (LevelFit(12, seeds=2), OVER, (None, 3, None)),
        (LevelFit(12, 6, None, 8), OVER, (None, None, None)),
    ],
)
def test_the_teamwork_gap(team, single, gap):
    assert teamwork_gap(team, single) == approx(gap)
