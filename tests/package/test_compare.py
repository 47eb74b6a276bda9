import random
from unittest.mock import patch

import msgspec
import pandas as pd
import pytest

import agentworld
from app.tables import table_of
from tests.package.using import walk
from tests.reports.made_up import MadeUp


def made_up(teams, results="WWLLLE-"):
    """Nine tasks, of which some are variants, with uneven seeds and missing episodes."""
    draw, sweep = random.Random(teams), MadeUp()
    for condition in ("full", "no-chat"):
        for team in "dacbe"[:teams]:
            for task, seed in ((n, seed) for n in range(9) for seed in range(1 + n % 3)):
                more = {"parent": "t0" if task > 6 else None, "cost": draw.random() / 10}
                more |= {"condition": condition, "seed": seed, "reason": ""}
                sweep.add(team, f"t{task}", draw.choice(results), **more)
    return sweep


def frame_of(sweep):
    """A made-up sweep has no logs."""
    with (
        patch("app.sweeps.reports.load.digests_of", return_value=sweep.digests),
        patch("app.sweeps.reports.load.briefs_of", return_value={}),
        patch("app.tables.episodes._params", return_value={}),
    ):
        return table_of(None, sweep.sweep(), "episodes")


def plain(row):
    return {key: None if pd.isna(value) else value for key, value in row.items()}


@pytest.mark.parametrize("measure", ["success", "partial", "cost"])
@pytest.mark.parametrize(
    ("teams", "choice"), [(3, {}), (5, {}), (4, {"pairs": True}), (3, {"baseline": "a@full"})]
)
def test_it_gives_the_numbers_of_the_report(measure, teams, choice):
    sweep = made_up(teams)
    report, found = sweep.report(**choice), agentworld.compare(frame_of(sweep), measure, **choice)
    means = found.means.set_index(["team", "condition"])
    assert len(means) == len(report.rows)
    for row in report.rows:
        figure = msgspec.structs.asdict(row.figures[measure])
        assert plain(means.loc[row.key]) == pytest.approx(figure)
    keys = ["team", "condition", "baseline_team", "baseline_condition"]
    differences = found.differences.set_index(keys)
    assert len(differences) == len(report.comparisons)
    for one in report.comparisons:
        ours = plain(differences.loc[tuple(getattr(one, key) for key in keys)])
        theirs = msgspec.structs.asdict(one.differences[measure])
        assert ours == pytest.approx(theirs)


def test_a_team_with_a_stranger_is_compared_with_its_host_as_in_the_report():
    teams = ["scripted", "idle"]
    report = agentworld.sweep("x", tasks=walk(seats=("ann", "bob")), teams=teams, strangers=teams)
    found = agentworld.compare(agentworld.table("episodes", "x"), "success").differences
    assert found[["team", "baseline_team", "value"]].values.tolist() == [
        [one["team"], one["baseline_team"], one["differences"]["success"]["value"]]
        for one in report.as_json()["comparisons"]
    ]
    assert len(found) == 3


def test_a_measure_of_ones_own_can_be_negative_and_large():
    frame = frame_of(MadeUp().row("a", "W" * 8, reason="").row("b", "L" * 8, reason=""))
    frame["mine"] = [-1000.0 * n for n in range(1, 9)] + [0.0] * 8
    found = agentworld.compare(frame, "mine")
    (difference,) = found.differences.itertuples()
    # The t interval of 1 to 8, and the chance that eight signs all agree.
    expected = pytest.approx([-4500, -6547.8, -2452.2], abs=0.1)
    assert [difference.value, difference.low, difference.high] == expected
    assert list(found.means.loc[0, ["value", "low", "high"]]) == expected
    assert difference.p == pytest.approx(2 / 2**8)
    assert "baseline_team" in repr(found) and found._repr_html_().count("<table") == 2


def test_cce_is_withheld_while_a_win_is_unjudged():
    sweep = MadeUp().row("a", "WWL", reason="").row("b", "WLL", reason="")
    sweep.add("a", "t3", "W", cce={}, reason="")
    found = agentworld.compare(frame_of(sweep), "cce")
    assert found.means["value"].tolist() == [pd.NA, pytest.approx(0.5 / 3)]
    assert found.differences[["value", "p"]].isna().all(axis=None)


@pytest.mark.parametrize(
    ("change", "measure", "options", "message"),
    [
        (None, "sucess", {}, "Did you mean `success`"),
        (None, "status", {}, "must hold numbers"),
        (None, "seed", {"share": True}, "outside 0 to 1"),
        (None, "success", {"baseline": "nobody"}, "no row `nobody`"),
        (lambda f: f.assign(mine=float("inf")), "mine", {}, "infinite"),
        (lambda f: pd.concat([f, f]), "success", {}, "several rows for one episode"),
        (lambda f: f.drop(columns="cluster"), "success", {}, "no column `cluster`"),
        (lambda f: f.assign(team=None), "success", {}, "some are NA"),
    ],
)
def test_bad_input_names_the_cause(change, measure, options, message):
    frame = frame_of(made_up(2))
    with pytest.raises(agentworld.InputError, match=message):
        agentworld.compare(change(frame) if change else frame, measure, **options)
