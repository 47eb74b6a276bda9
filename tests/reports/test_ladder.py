"""The ladder in a report, on outcomes that a test dictates."""

import csv
import io
from urllib.parse import urlencode
from xml.etree import ElementTree

from pytest import approx

from app.cli.sweep.render import report_text
from app.sweeps.reports import CellFilters, facet_values, facets_of, matching_cells
from app.sweeps.reports.render.charts import chart_of
from app.sweeps.reports.render.contents import tables_of
from app.sweeps.reports.render.files import report_file
from tests.reports.made_up import MadeUp

WON, LOST = "W" * 8, "L" * 8
TEAM = "<b>&"


def climbed(made, team, *levels, family="shares", **more):
    """A string a level, from 6 up, with one letter a seed."""
    for at, outcomes in enumerate(levels):
        for seed, outcome in enumerate(outcomes):
            made.add(team, f"{family}@{6 * 2**at}", outcome, seed=seed, suite="ladder", **more)
    return made


def two_teams():
    made = climbed(MadeUp(), TEAM, WON, WON, LOST, LOST)
    climbed(made, TEAM, *[WON] * 5, condition="single-agent")
    climbed(made, "weak", LOST, LOST)
    return climbed(made, "weak", WON, WON, LOST, LOST, condition="single-agent")


def test_each_row_has_a_level_or_a_bound_and_its_gap():
    report = two_teams().report()
    keys = ("team", "condition", "family", "level50", "low", "high", "gap", "gap_low", "gap_high")
    assert [[row[key] for key in keys] for row in report.as_json()["ladder"]] == [
        [TEAM, "full", "shares", 16.971, 12, 24, None, 2, None],
        [TEAM, "single-agent", "shares", None, 96, None, None, None, None],
        ["weak", "full", "shares", None, None, 6, None, 1, None],
        ["weak", "single-agent", "shares", 16.971, 12, 24, None, None, None],
    ]
    (table,) = tables_of(report, "ladder")
    assert [[cell.line for cell in row[3:]] for row in table.rows[:3]] == [
        ["17.0 [12.0, 24.0]", "at least 2.0", "6: 8/8, 12: 8/8, 24: 0/8, 48: 0/8"],
        ["over 96", "-", "6: 8/8, 12: 8/8, 24: 8/8, 48: 8/8, 96: 8/8"],
        ["under 6", "at least 1.0", "6: 0/8, 12: 0/8"],
    ]
    records = csv.DictReader(io.StringIO(report_file(report, "csv", "ladder").decode("utf-8-sig")))
    assert [record["level50"] for record in records] == ["16.971", "", "", "16.971"]
    assert "over 96" in report_text(report)
    assert all(b"over 96" in report_file(report, form) for form in ("md", "latex", "html"))


def test_errors_and_unfinished_episodes_are_not_losses():
    (row,) = climbed(MadeUp(), "a", WON, "WWWWWESR", "LEEEEEEE", "-" * 8).report().ladder
    assert (row.level50, row.low, row.high, row.scored, row.episodes) == (None, 12, None, 14, 32)
    (row,) = (report := climbed(MadeUp(), "a", "E" * 8).report()).ladder
    assert (row.level50, row.low, row.high, chart_of(report, "ladder").svg) == (None,) * 4


def test_few_seeds_are_flagged():
    report = climbed(MadeUp(), "a", "WW", "WL", "LL").report()
    assert (report.ladder[0].level50, report.ladder[0].low) == (approx(12), None)
    assert any("fewer than 5 seeds" in note for note in report.notes)


def test_a_level_that_the_results_hardly_set_is_not_shown_as_exact():
    wins = ("WWWWWWLL", "WWWLLLLL", "WWWWWWLL", "WWWLLLLL", "WWWLLLLL")
    (table,) = tables_of(climbed(MadeUp(), "a", *wins).report(), "ladder")
    assert table.rows[0][3].line.endswith(" [?, ?]")


def test_the_instances_of_one_seed_are_one_cluster_in_every_figure():
    made = MadeUp()
    for family in ("shares", "supply"):
        climbed(made, "a", *["WWW"] * 5, family=family)
        climbed(made, "b", *["LLL"] * 5, family=family)
    report = made.report()
    success = report.comparisons[0].differences["success"]
    assert (report.clusters, success.pairs, success.p) == (3, 30, 0.25)
    # The exact interval of three wins in three.
    assert report.row("a", "full").figures["success"].low == approx(0.025 ** (1 / 3))


def test_only_the_ladders_own_tasks_count():
    report = MadeUp().add("a", "shares@6", "W", suite=None).report()
    assert (report.ladder, chart_of(report, "ladder").svg) == ([], None)


def test_a_dot_links_to_its_episodes():
    made, filters = two_teams(), []

    def link(chosen):
        filters.append(chosen)
        return urlencode(chosen)

    for name in ("ladder", "ladder-shares"):
        root = ElementTree.fromstring(chart_of(made.report(), name, link).svg)
        assert f"{TEAM}, full, shares: 50% level 17.0 [12.0, 24.0]" in root.itertext()
    assert len(root.findall(".//{*}polyline")) == 2
    sizes = [len(matching_cells(made.sweep(), CellFilters(**chosen), {})) for chosen in filters]
    assert sorted(sizes) == [8] * 15 + [16, 16, 32, 32, 32, 32, 40, 40]
    facets = [facets_of(cell, {}) for cell in made.sweep().cells]
    offered = {name: [*dict.fromkeys(each[name] for each in facets)] for name in facets[0]}
    assert facet_values(made.sweep(), {}) == offered
