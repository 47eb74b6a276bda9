import numpy as np
import pytest
import scipy
from pytest import approx

from app.cli.sweep.render import report_text
from app.sweeps.reports.outcomes import overall_score, paired_gain
from engine.errors import InputError
from tests.reports.made_up import LEDGER, MadeUp, judge


def test_one_success_and_nine_outages_is_neither_all_nor_a_tenth():
    report = MadeUp().row("a", "W" + "E" * 9).report()
    (row,) = report.as_json()["rows"]
    assert (row["episodes"], row["scored"], row["errors"], row["stopped"]) == (10, 1, 9, 0)
    assert row["success_rate"] is row["partial_rate"] is row["cce"] is None
    assert (row["figures"]["success"]["worst"], row["figures"]["success"]["best"]) == (0.1, 1)
    assert not report.complete
    text = report_text(report, "leaderboard")
    assert "1 of 10 scored" in text
    assert "Incomplete" in text
    assert "worst 10.0%, best 100.0%" in text


def test_episodes_without_an_outcome_are_not_failures():
    (row,) = MadeUp().row("a", "WWWWLLESR-", cost=0.25, rounds=7).report().rows
    assert (row.scored, row.errors, row.stopped, row.running, row.waiting) == (6, 1, 1, 1, 1)
    found = row.figures["success"]
    assert (found.value, found.worst, found.best) == approx((4 / 6, 0.4, 0.8))
    assert (found.low, found.high) == approx(tuple(scipy.stats.binomtest(4, 6).proportion_ci()))
    assert (row.cce, row.figures["cce_on_successes"].value) == approx((2 / 6, 0.5))
    assert (row.figures["rounds"].value, row.total_cost) == (7, 2.25)


def test_an_unknown_price_is_not_zero():
    report = MadeUp().row("a", "WL", cost=None).report()
    assert report.rows[0].total_cost is report.rows[0].figures["cost"].value is None
    assert "$" not in report_text(report, "effort")


def test_a_variant_goes_with_its_parent():
    made = MadeUp().row("a", "WWWLL")
    for number, result in enumerate("WWWLL"):
        made.add("a", f"v{number}", result, parent=f"t{number}", suite="variants")
        made.add("a", f"w{number}", result, parent=f"v{number}", suite="variants")
    report = made.report()
    found = report.rows[0].figures["success"]
    assert (report.tasks, report.clusters) == (15, 5)
    assert (found.low, found.high) == approx(tuple(scipy.stats.binomtest(3, 5).proportion_ci()))
    assert report.rows[0].by["suite"]["variants"]["success"].total == 10


def test_overall_figures_weigh_categories_alike():
    made = MadeUp().row("a", "WWWL").add("a", "x", "L", category="trading", seats=20, partial=0.5)
    (row,) = made.report().rows
    assert row.success_rate == approx(3 / 5)
    assert row.figures["overall_resolved"].value == approx((3 / 4 + 0) / 2)
    assert row.figures["overall_score"].value == approx(100 * (3 / 4 + 0.5) / 2)
    assert {size: of["success"].value for size, of in row.by["size"].items()} == {
        "3 to 4": 0.75,
        "13 to 20": 0,
    }
    found = (
        made.add("a", "y", "E", category="survival").report().rows[0].figures["overall_resolved"]
    )
    assert (found.value, found.worst, found.best) == (None, approx(0.25), approx(0.25 + 1 / 3))


def test_differences_are_on_shared_pairs_with_repeats_averaged_and_holm_applied():
    rng, made = np.random.default_rng(0), MadeUp()
    wins = {
        team: rng.random((12, 2, 2)) < p for team, p in zip("abc", (0.9, 0.5, 0.1), strict=True)
    }
    for team, table in wins.items():
        for (task, seed, repeat), won in np.ndenumerate(table):
            result = "E" if (team, task) == ("a", 0) else "LW"[int(won)]
            made.add(team, f"t{task}", result, seed=seed, repeat=repeat + 1)
    found = {(c.team, c.baseline_team): c.differences["success"] for c in made.report().comparisons}
    assert list(found) == [("a", "b"), ("a", "c"), ("b", "c")]
    for (team, other), difference in found.items():
        gains = (wins[team].mean(axis=(1, 2)) - wins[other].mean(axis=(1, 2)))[team == "a" :]
        test = scipy.stats.permutation_test((gains,), np.sum, permutation_type="samples")
        assert (difference.value, difference.p) == approx((gains.mean(), test.pvalue))
        assert difference.pairs == 2 * len(gains)
    least = min(found.values(), key=lambda difference: difference.p)
    assert least.p_holm == approx(3 * least.p)


def test_an_incomplete_difference_has_a_worst_and_a_best_case():
    def success(ours, theirs):
        (found,) = MadeUp().row("a", ours).row("b", theirs).report(baseline="b").comparisons
        return found.differences["success"]

    found = success("WWWEL", "LLWL-")
    assert (found.value, found.pairs, found.planned) == (approx(2 / 3), 3, 5)
    assert (found.worst, found.best) == approx((1 / 5, 3 / 5))
    thin = success("WEEEE", "LLLLL")
    assert (thin.value, thin.p, thin.pairs, thin.worst, thin.best) == (None, None, 1, 0.2, 1)


def test_an_overall_gain_is_the_difference_of_the_overall_figures():
    made = MadeUp().row("a", "WWWL").row("b", "WLLL")
    made.add("a", "x", "L", category="trading", partial=0.2).add("b", "x", "W", category="trading")
    sides = list(made.grid().values())
    assert paired_gain(*sides, "resolved").value == approx((0.5 - 1) / 2)
    ours, theirs = (overall_score(side).value for side in sides)
    assert paired_gain(*sides, "score").value == approx(ours - theirs)


def test_cce_is_compared_only_where_both_won():
    made = MadeUp().row("a", "WWWL", cce={LEDGER: 0.6}).row("b", "LWWW", cce={LEDGER: 0.2})
    (found,) = made.report().comparisons
    assert found.cce_both_won == approx((0.6, 0.2))
    assert found.differences["cce_both_won"].pairs == 2


def test_cce_where_both_won_says_how_much_is_traced():
    def compared(traced):
        made = MadeUp().row("a", "WWWWL", cce={judge("j"): 0.6})
        for number in range(5):
            made.add("b", f"t{number}", "W", cce={judge("j"): 0.2} if number < traced else {})
        report = made.report(judge="j")
        assert f"{traced} of 4 traced" in report_text(report, "both-won")
        return report.comparisons[0]

    assert compared(2).differences["cce_both_won"].value == approx(-0.4)
    thin = compared(1)
    assert thin.cce_both_won is thin.differences["cce_both_won"].value is None


def test_a_workflow_teams_cce_beside_that_of_peers_is_flagged():
    made = MadeUp().row("led", "WL", digest={"has_lead": True})
    assert made.report().notes == []
    assert "CCE cannot be compared" in made.row("peers", "WL").report().notes[0]


def test_a_baseline_is_a_team_a_condition_or_a_row():
    made = MadeUp()
    for condition in ("full", "no-chat"):
        made.row("a", "WW", condition=condition).row("b", "WL", condition=condition)

    def compared(baseline):
        found = made.report(baseline=baseline).comparisons
        return [f"{c.team} {c.condition} - {c.baseline_team} {c.baseline_condition}" for c in found]

    assert compared("b") == ["a full - b full", "a no-chat - b no-chat"]
    assert compared("full") == ["a no-chat - a full", "b no-chat - b full"]
    assert [pair[-9:] for pair in compared("b@no-chat")] == ["b no-chat"] * 3
    assert len(compared(None)) == 4
    with pytest.raises(InputError, match="Did you mean `no-chat`"):
        compared("nochat")


def test_an_unjudged_win_gives_bounds_and_no_figure():
    made = MadeUp().row("a", "WWL", cce={LEDGER: 0.1, judge("j"): 0.6})
    report = made.add("a", "x", "W", cce={LEDGER: 0.1, judge("j"): (0.2, 0.4)}).report()
    (row,) = report.rows
    assert (row.cce_method, row.cce, row.unjudged, row.success_rate) == ("judge", None, 1, 0.75)
    assert (row.figures["cce"].worst, row.figures["cce"].best) == approx((1.4 / 4, 1.6 / 4))
    assert row.figures["cce_on_successes"].value == approx(0.6)
    assert "cce --sweep made-up --judge j" in report.notes[0]
    assert made.report(method="ledger").rows[0].cce == approx(0.3 / 4)
    with pytest.raises(InputError, match=r"It has: j \(v1-abcdef\)"):
        made.report(judge="k")


def test_one_judged_episode_does_not_take_over_a_report():
    made = MadeUp().row("a", "WW").add("a", "x", "W", cce={LEDGER: 0.5, judge("j"): 0.9})
    assert made.report().rows[0].cce_method == "ledger"
    assert made.report(judge="j", guideline="v1").rows[0].unjudged == 2


@pytest.mark.parametrize(("second", "holds"), [(0.55, True), (0.7, False), ((0.1, 0.9), None)])
def test_the_order_across_judges(second, holds):
    made = MadeUp().row("a", "WW", cce={LEDGER: 0.1, judge("j"): 0.5, judge("k"): 0.6})
    made.row("b", "WW", cce={LEDGER: 0.9, judge("j"): 0.4, judge("k"): second})
    order = made.report().judge_order[0]
    assert (order.holds, order.reversals) == (holds, [("a", "b")] if holds is False else [])
    assert order.largest_shift == (None if holds is None else approx(second - 0.4))


def test_the_spread_is_over_what_every_seed_has_scored():
    made = MadeUp().row("a", "WWWW", seed=1).row("a", "WLLE", seed=2).row("a", "LLLW", seed=3)
    (row,) = made.row("a", "W---", seed=4).report().rows
    assert row.across_seeds.rates == approx({1: 1, 2: 1 / 3, 3: 0})
    assert row.across_seeds.deviation == approx(np.std([1, 1 / 3, 0], ddof=1))
    assert row.across_repeats is None
    assert MadeUp().row("a", "WWWW").row("a", "WLWL", repeat=2).report().rows[
        0
    ].across_repeats.rates == {
        1: 1,
        2: 0.5,
    }


def test_the_scripted_rate_stands_beside_each_row_and_unproven_pairs_are_marked():
    made = MadeUp().row("a", "WWL").add("a", "hard", "L", seed=7, proven=False)
    made.row("a", "WL", condition="isolated")
    report = made.row("scripted", "WLL", condition="isolated", reference=True).report()
    full, isolated = report.rows
    assert (full.figures["scripted"].value, isolated.figures["scripted"].value) == (0.75, 0.5)
    assert (full.success_rate, full.unproven) == (0.5, 1)
    assert full.figures["success_on_proven"].value == approx(2 / 3)
    assert report.as_json()["unproven"] == [{"task": "hard", "seed": 7}]
    assert "hard seed 7" in report.notes[0]
    assert "different tasks or seeds" in report.notes[1]


def test_flags_and_findings():
    digest = {
        "dropped_settings": ["cache_control"],
        "reviews": {"j": {}},
        "text_mode": True,
        "findings": {"long_idling": 3},
    }
    made = MadeUp().row("a", "WL", digest=digest, chats=2)
    made.add("a", "x", "L", digest={"reviews": {"j": {"false_claim": 2}}}, chats=1)
    report = made.add("a", "silent", "L").report(judge="j")
    figures = report.rows[0].figures
    assert figures["findings"].value == figures["long_idling"].value == 1.5
    assert (figures["false_claim"].value, figures["false_claim"].known) == (0.5, 4)
    assert report.notes[-1] == (
        "Of 4 scored episodes of a under full, the request was adapted (cache_control) in 2; tools "
        "were called in text mode in 2."
    )
