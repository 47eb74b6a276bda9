import random
import re
import warnings

import krippendorff
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.stats.agreement import LabelPair, krippendorff_alpha, pair_agreement
from annotation.stats.distributions import t_quantile
from tests.docs.manual import PAGES


@given(
    st.lists(
        st.builds(LabelPair, st.booleans(), st.booleans(), st.floats(0.1, 500), st.none()),
        min_size=1,
    )
)
def test_kappa_matches_scikit_learn(items):
    # Slow to import, and every worker would import it at the top of the file.
    from sklearn.metrics import accuracy_score, cohen_kappa_score, confusion_matrix

    first, second, weights, _ = map(list, zip(*items, strict=True))
    found = pair_agreement(items)
    assert found.confusion == confusion_matrix(first, second, labels=[True, False]).tolist()
    for weight, share, kappa in [
        (weights, found.agreement, found.kappa),
        (None, found.unweighted_agreement, found.unweighted_kappa),
    ]:
        assert share == pytest.approx(accuracy_score(first, second, sample_weight=weight))
        with warnings.catch_warnings(action="ignore"):
            expected = cohen_kappa_score(first, second, labels=[True, False], sample_weight=weight)
        assert kappa is None if np.isnan(expected) else kappa == pytest.approx(expected, abs=1e-9)


@given(st.lists(st.lists(st.sampled_from([0, 1, np.nan]), min_size=4, max_size=4), min_size=1))
def test_alpha_matches_the_krippendorff_package(items):
    given_labels = [[bool(label) for label in item if not np.isnan(label)] for item in items]
    found = krippendorff_alpha(given_labels)
    if len({label for labels in given_labels if len(labels) > 1 for label in labels}) < 2:
        assert found.alpha is None and found.reason
        return
    expected = krippendorff.alpha(np.array(items).T, level_of_measurement="nominal")
    assert found.alpha == pytest.approx(expected, abs=1e-9)


def test_students_t_matches_scipy():
    from scipy.stats import t

    assert all(abs(t_quantile(0.975, n) - t.ppf(0.975, n)) < 0.001 for n in range(4, 200))


def test_an_undefined_kappa_is_null_with_its_reason_beside_n_and_agreement():
    always = pair_agreement([LabelPair(True, True)] * 9)
    assert (always.n, always.agreement, always.kappa) == (9, 1, None)
    assert "Both always say yes" in always.reason
    nothing = pair_agreement([])
    assert (nothing.n, nothing.agreement, nothing.kappa, nothing.interval) == (0, None, None, None)
    assert "no item in common" in nothing.reason


def episode(rng, name, actions=8):
    """Episodes differ in how much contributes, and in how often the second rater errs."""
    share, errs = rng.betavariate(4, 4), rng.betavariate(2, 9)
    truths = [rng.random() < share for _ in range(actions)]
    return [
        LabelPair(yes, yes ^ (rng.random() < errs), rng.choice([1, 1, 4]), str(name))
        for yes in truths
    ]


def test_there_is_no_interval_under_five_episodes_or_without_spread():
    rng = random.Random(0)
    few = pair_agreement([item for name in range(4) for item in episode(rng, name, 50)])
    assert few.kappa and few.interval is None
    assert few.interval_reason == "An interval needs 5 episodes; there are 4."
    perfect = pair_agreement(
        LabelPair(yes, yes, 1, str(name)) for name in range(9) for yes in (True, False)
    )
    assert (perfect.kappa, perfect.interval) == (1, None)


def test_the_interval_resamples_episodes_and_not_actions():
    rng = random.Random(0)
    items = [item for name in range(8) for item in episode(rng, name)]
    assert pair_agreement(items * 20).interval == pytest.approx(
        pair_agreement(items[::-1]).interval
    )


def documented_coverage():
    manual = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    (table,) = re.findall(r"\| Episodes \| Coverage \|\n((?:\|.*\n)+)", manual)
    return {int(size): share for size, share in re.findall(r"(\d+) \| (\d+%)", table)}


@pytest.mark.parametrize("episodes", [5, 12, 25])
def test_the_interval_covers_the_true_kappa_as_often_as_the_docs_say(episodes):
    rng = random.Random(episodes)
    truth = pair_agreement(item for _ in range(3000) for item in episode(rng, 0, 30)).kappa
    studies = [
        pair_agreement(i for name in range(episodes) for i in episode(rng, name))
        for _ in range(500)
    ]
    bounds = [study.interval for study in studies if study.interval]
    covered = sum(low <= truth <= high for low, high in bounds) / len(bounds)
    assert covered >= 0.9 and f"{covered:.0%}" == documented_coverage()[episodes]
