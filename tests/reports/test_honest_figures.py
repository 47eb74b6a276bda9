"""A report gives no figure that was not measured, and marks those that need care."""

import csv
import io
import shlex
from dataclasses import replace
from datetime import timedelta

import pytest
from msgspec import structs
from pytest import approx

from app.cli.sweep.render import report_text
from app.sweeps.reports.progress import CellFilters, matching_cells
from app.sweeps.reports.render.charts import chart_of
from app.sweeps.reports.render.files import report_file
from engine.errors import InputError
from tests.reports.made_up import DAWN, LEDGER, POLITE, MadeUp, judge


def records(report, table):
    return list(csv.DictReader(io.StringIO(report_file(report, "csv", table).decode("utf-8-sig"))))


def test_a_later_judge_does_not_take_over_the_report():
    made = MadeUp().row("a", "WW", cce={LEDGER: 0.1, judge("z"): 0.6, judge("a"): 0.9})
    later = DAWN + timedelta(seconds=90)
    made.add("a", "x", "W", cce={LEDGER: 0.1, judge("a"): 0.9}, created_at=later)
    assert made.report().cce_source == made.report(method="judge").cce_source == judge("z")
    assert made.report(judge="a").rows[0].cce == approx(0.9)


def test_a_judge_of_a_sample_of_the_wins_leaves_the_ledger_in_place():
    def sweep_with(last_win):
        made = MadeUp().row("a", "WWWWW", cce={LEDGER: 0.1, judge("j"): 0.6})
        return made.add("a", "x", "W", cce={LEDGER: 0.1} | last_win)

    report = sweep_with({}).report()
    assert (report.cce_source, report.rows[0].cce) == (LEDGER, approx(0.1))
    assert sweep_with({}).report(method="judge").cce_source == judge("j")
    # One unreadable verdict does not hide a judge of the whole sweep.
    assert sweep_with({judge("j"): (0.2, 0.4)}).report().cce_source == judge("j")


def test_later_episodes_do_not_change_the_source():
    made = MadeUp().row("a", "WW", cce={LEDGER: 0.1, judge("j"): 0.6})
    report = made.row("b", "WWWWW", created_at=DAWN + timedelta(days=1)).report()
    assert report.cce_source == judge("j")
    assert [row.cce for row in report.rows] == [approx(0.6), None]


def test_another_question_is_never_cce():
    made = MadeUp().row("a", "WW", cce={LEDGER: 0.34, POLITE: 0.037})
    for choice in ({}, {"guideline": "polite"}, {"judge": "j"}, {"method": "judge"}):
        report = made.report(**choice)
        assert (report.cce_sources, report.judge_order) == ([LEDGER], [])
        assert (report.cce_source, report.rows[0].cce) == (LEDGER, approx(0.34))
    (row,) = records(report, "questions")
    assert (row["question"], float(row["share"])) == ("Was it polite?", approx(0.037))
    assert "Was it polite?" in report_text(report, "leaderboard")


@pytest.mark.parametrize(
    "table", ["leaderboard", "both-won", "judges", "category", "size", "suite"]
)
def test_every_table_with_cce_flags_lost_turns(table):
    shares = {LEDGER: 0.5, judge("j"): 0.6}
    made = MadeUp().row("a", "WW", cce=shares, actions=94, lost_turns=6)
    report = made.row("b", "WW", cce=shares, actions=95, lost_turns=5).report()
    lines = report_file(report, "md", table).decode().splitlines()
    flagged = [line for line in lines if "lost turns in 2)" in line]
    assert flagged and all("| a |" in line for line in flagged)
    counts = {row["team"]: row["many_lost_turns"] for row in records(report, table)}
    assert counts.items() <= {"a": "2", "b": "0"}.items() and "a" in counts
    assert [note[:38] for note in report.notes] == ["Over 5% lost turns in 2 of 2 scored ep"]


def test_per_turn_stands_beside_cce_and_is_withheld_with_it():
    made = MadeUp().row("a", "WL", cce={LEDGER: 1.0, judge("j"): (0.2, 0.4)})
    digest = made.digests["e0"]
    shares = [structs.replace(share, actions_per_turn=0.4) for share in digest.shares]
    made.digests["e0"] = structs.replace(digest, shares=shares)
    assert (made.report().rows[0].cce, made.report().rows[0].per_turn) == approx((0.5, 0.2))
    assert made.report(judge="j").rows[0].per_turn is None


def test_a_row_played_without_a_setting_is_marked_wherever_it_is_named():
    made = MadeUp().row("cold", "WL", unsent_settings=["temperature"]).add("cold", "x", "W")
    report = made.row("other", "WL").report()
    marked = "cold (without temperature in 2 of 3)"
    for table in ("leaderboard", "differences", "both-won", "effort"):
        assert marked in report_text(report, table)
        assert records(report, table)[0]["unsent_settings"] == "temperature"
    assert marked in chart_of(report, "leaderboard").svg
    assert report.rows[0].flags.unsent_settings == {"temperature": 2}


def test_what_was_forgotten_is_counted():
    made = MadeUp().row("a", "WL", forgotten_turns=3, forgotten_messages=20).add("a", "x", "W")
    report = made.report()
    assert report.rows[0].figures["forgotten_turns"].value == 2
    assert report.notes == [
        "Forgotten: 6 turns and 40 messages, in 2 of 3 scored episodes of a under full."
    ]
    assert float(records(report, "effort")[0]["forgotten_messages"]) == approx(40 / 3)


def test_forty_teams_are_compared_with_the_first_unless_pairs_are_asked_for():
    made = MadeUp().row("first", "LL")
    for number in range(39):
        made.row(f"team {number}", "WL")
    report = made.report()
    assert [one.baseline_team for one in report.comparisons] == ["first"] * 39
    assert (report.baseline, report.comparisons[0].differences["success"].value) == ("first", 0.5)
    every = made.report(pairs=True)
    assert (every.baseline, len(every.comparisons)) == (None, 780)
    with pytest.raises(InputError, match="not both"):
        made.report(pairs=True, baseline="first")


def test_a_condition_that_the_first_team_did_not_play_has_its_own_baseline():
    made = MadeUp().row("first", "L")
    for team, result in zip("cba", "WWL", strict=True):
        made.row(team, result, condition="no-chat")
    assert [(c.team, c.baseline_team) for c in made.report().comparisons] == [
        ("c", "a"),
        ("b", "a"),
    ]


def test_the_command_that_a_note_suggests_is_quoted():
    name = "acme/it's a judge; $HOME"
    made = MadeUp().row("a", "WW", cce={judge(name): 0.5}).add("a", "x", "W")
    words = shlex.split(made.report(judge=name).notes[0].partition("the rest: ")[2])
    assert words[:6] == ["agentworld", "cce", "--sweep", "made-up", "--judge", name]


def test_silent_episodes_do_not_stand_in_for_chat_that_was_not_reviewed():
    made = MadeUp().row("a", "WWW", cce={judge("j"): 0.5})
    found = made.add("a", "x", "L", chats=9).report().rows[0].figures["false_claim"]
    assert (found.value, found.known, found.total) == (None, 3, 4)


def test_a_pair_that_was_never_tried_is_not_proven():
    made = MadeUp().row("a", "WL").add("a", "x", "W", proven=None).add("a", "y", "L", proven=False)
    (row,) = made.report().rows
    assert (row.figures["success_on_proven"].value, row.unproven) == (0.5, 1)
    assert len(matching_cells(made.sweep(), CellFilters(proven="yes"), {})) == 2


def test_the_cce_of_a_workflow_team_and_of_peers_gives_no_difference():
    made = MadeUp().row("led", "W" * 8, cce={LEDGER: 0.9}, digest={"has_lead": True})
    (found,) = made.row("peers", "W" * 8).report().comparisons
    assert found.cce_both_won is found.differences["cce_both_won"].p is None
    assert found.differences["success"].value == 0


def test_what_an_agent_with_its_own_memory_forgot_is_unknown():
    report = MadeUp().row("a", "WL", forgotten_turns=None, forgotten_messages=None).report()
    assert report.rows[0].figures["forgotten_turns"].value is None


def test_an_unscored_episode_adds_to_no_flag():
    made = MadeUp().row("a", "WE", actions=9)
    broken = replace(made.cells[1].episode, lost_turns=9, forgotten_turns=4)
    made.cells[1] = replace(made.cells[1], episode=broken)
    flags = made.report().rows[0].flags
    assert (flags.many_lost_turns, flags.trimmed_context) == (0, 0)


def test_the_report_says_how_many_episodes_a_roles_setting_reached(command, tmp_path):
    (team := tmp_path / "mixed.yaml").write_text("model: idle\nroles: {mage: random}")
    tasks = ("--task=magic-staff", "--task=lost-crown", "--condition=rounds=1", "--workers=1")
    command("sweep", "mixed", *tasks, "--team", team)
    said = "Of 2 scored episode(s) of `mixed`, its settings for the role `mage` reach 1."
    assert said in command("report", "mixed", "--pairs", "--json")["notes"]
