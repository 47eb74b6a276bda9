"""Each statistic against an independent implementation, and against simulated truth."""

import numpy as np
import pytest
import scipy
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from annotation.stats.distributions import beta_quantile, t_quantile
from annotation.stats.paired import difference_of, holm, sign_flip_p
from annotation.stats.power import detectable_difference
from app.sweeps.reports.means import Sample, amount_of, share_of
from benchmarks import intervals as simulated


def samples(table):
    return [Sample(str(task), float(value)) for task, row in enumerate(table) for value in row]


def test_quantiles_are_scipys():
    for a, b in 10 ** np.random.default_rng(0).uniform(-1.5, 5, (200, 2)):
        for share in (0.025, 0.975):
            assert beta_quantile(share, a, b) == approx(scipy.stats.beta.ppf(share, a, b), abs=1e-8)
    for freedom in (1, 1.5, 2, 9, 34.2, 99, 5000):
        for share in (0.8, 0.975, 0.9999):
            assert t_quantile(share, freedom) == approx(scipy.stats.t.ppf(share, freedom), rel=1e-5)


@pytest.mark.parametrize("tasks", [1, 2, 10, 35])
def test_one_outcome_a_task_gives_clopper_pearson_however_many_seeds_repeat_it(tasks):
    for wins in range(tasks + 1):
        exact = scipy.stats.binomtest(wins, tasks).proportion_ci(method="exact")
        for seeds in (1, 5):
            found = share_of(samples([[task < wins] * seeds for task in range(tasks)]))
            assert (found.low, found.high) == approx(tuple(exact), abs=1e-8)


def test_other_intervals_are_a_beta_fitted_to_the_bayesian_bootstrap_with_one_unseen_task():
    rng = np.random.default_rng(1)
    for tasks, shape in ((10, (2, 2)), (35, (0.3, 0.3)), (100, (1, 6))):
        table = rng.beta(*shape, (tasks, 3))
        weights = scipy.stats.dirichlet.rvs(np.ones(tasks + 1), 20_000, random_state=rng)
        low, high = (
            np.quantile(weights @ [*table.mean(axis=1), unseen], share)
            for unseen, share in ((0, 0.025), (1, 0.975))
        )
        found = share_of(samples(table))
        assert found.value == approx(table.mean())
        assert (found.low, found.high) == approx((low, high), abs=0.1 * (high - low))
        bootstrap = scipy.stats.dirichlet(np.ones(tasks + 1))
        for limit, unseen, share in ((found.low, 0, 0.025), (found.high, 1, 0.975)):
            values = np.array([*table.mean(axis=1), unseen])
            mean, variance = values @ bootstrap.mean(), values @ bootstrap.cov() @ values
            size = mean * (1 - mean) / variance - 1
            assert limit == approx(scipy.stats.beta.ppf(share, mean * size, (1 - mean) * size))


def test_an_amounts_interval_is_the_t_interval_of_the_tasks_means():
    table = np.random.default_rng(2).uniform(10, 50, (12, 3))
    found = amount_of(table)
    expected = scipy.stats.ttest_1samp(table.mean(axis=1), 0).confidence_interval()
    assert (found.low, found.high) == approx(tuple(expected))
    assert amount_of([[0.1, 0.1]] * 7).low is None


def test_uneven_clusters_get_the_sandwich_error_of_a_regression_on_a_constant():
    rng = np.random.default_rng(3)
    table = [rng.uniform(10, 50, size) for size in (3, 3, 6, 12, 3, 9, 3)]
    y, sizes = np.concatenate(table), np.array([len(row) for row in table])
    together = np.repeat(np.arange(7), sizes)[:, None] == np.repeat(np.arange(7), sizes)
    residuals, count = y - y.mean(), sizes.sum() ** 2 / (sizes**2).sum()
    error = np.sqrt(residuals @ together @ residuals / len(y) ** 2 * count / (count - 1))
    found = amount_of(table)
    assert (found.low, found.high) == approx(
        scipy.stats.t.interval(0.95, count - 1, y.mean(), error)
    )


def test_p_is_mcnemars_for_one_outcome_a_task():
    for won, lost in ((0, 0), (5, 0), (6, 0), (8, 2), (3, 3), (40, 61), (300, 240)):
        expected = scipy.stats.binomtest(won, won + lost).pvalue if won + lost else 1
        assert sign_flip_p([1] * won + [-1] * lost + [0] * 7) == approx(expected)


@pytest.mark.parametrize("grid", [1, 3, None])
def test_p_is_that_of_scipys_exact_permutation_test(grid):
    rng = np.random.default_rng(4)
    for _ in range(8):
        sums = rng.integers(-3, 5, 11) / grid if grid else rng.normal(0.02, 0.05, 11)
        expected = scipy.stats.permutation_test(
            (sums,), np.sum, permutation_type="samples", n_resamples=np.inf, vectorized=True
        )
        assert sign_flip_p(list(sums)) == approx(expected.pvalue, abs=1e-9 if grid else 0.002)


def test_a_differences_interval_is_the_paired_t_interval_with_room_for_a_jump():
    first, second = np.random.default_rng(5).uniform(0.3, 0.7, (2, 20))
    pairs = [(str(task), gain, 1.0) for task, gain in enumerate(first - second)]
    smooth, jumping = difference_of(pairs, jumps=False), difference_of(pairs)
    assert (smooth.low, smooth.high) == approx(
        scipy.stats.ttest_rel(first, second).confidence_interval()
    )
    error = np.sqrt(scipy.stats.sem(first - second) ** 2 + 2 / 20**2)
    assert (jumping.low, jumping.high) == approx(
        scipy.stats.t.interval(0.95, 19, smooth.value, error)
    )
    tied = difference_of([(str(task), 0.0, 1.0) for task in range(20)], jumps=False)
    assert tied.low < 0 < tied.high
    assert tied.p == 1


@settings(max_examples=50)
@given(st.lists(st.floats(0, 1), max_size=6), st.floats(0.001, 0.999))
def test_holm_rejects_what_the_step_down_procedure_rejects(ps, level):
    rejected = set()
    for at in np.argsort(ps):
        if ps[at] * (len(ps) - len(rejected)) > level:
            break
        rejected.add(at)
    assert {at for at, p in enumerate(holm(ps)) if p <= level} == rejected


@settings(max_examples=100)
@given(st.lists(st.lists(st.floats(0, 1), min_size=1, max_size=5), min_size=1, max_size=8))
def test_an_interval_holds_its_figure_has_width_and_ignores_order(table):
    found = share_of(samples(table))
    assert 0 <= found.low <= found.value <= found.high <= 1
    assert found.high - found.low > 0.1
    assert share_of(samples(table)[::-1]) == found


@pytest.mark.parametrize("tasks", simulated.TASKS)
@pytest.mark.parametrize("rate", simulated.RATES)
def test_intervals_cover_the_true_rate_with_correlated_seeds(rate, tasks):
    for correlation, kind in ((0.5, "even"), (1, "even"), (0.5, "uneven")):
        covered, least_width, _ = simulated.coverage(rate, tasks, correlation, 250, kind)
        assert covered >= 0.92
        assert least_width > 0.03


@pytest.mark.parametrize("tasks", simulated.TASKS)
def test_equal_teams_are_seldom_told_apart(tasks):
    # A true 5% stays under these limits 19 times in 20.
    alarms, covered = simulated.differences((0.5, 0.5), tasks, 400, (0.5, 0.5))
    assert alarms <= 0.068
    assert covered >= 0.932
    assert simulated.any_false_positive(tasks, 100) <= 0.09


def test_the_detectable_difference_is_detected_four_times_in_five():
    assert simulated.power(35, 400)[1] == approx(0.8, abs=0.05)
    assert detectable_difference([3] * 5) is None
    assert detectable_difference([3] * 35, comparisons=6) > detectable_difference([3] * 35)
