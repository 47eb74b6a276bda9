"""Paired cost, the cross-play matrix, a user's own measure, and reports that span sweeps."""

import csv
import io
from dataclasses import replace

import pytest

from app.store import Conflict
from app.sweeps.plan import identity
from app.sweeps.reports import MeasuredValue, ReportOptions, RowKey, compare_values, results_by_row
from app.sweeps.reports.joining import joined
from app.sweeps.reports.render.charts import chart_of
from app.sweeps.reports.render.contents import tables_of
from app.sweeps.reports.render.files import report_file
from app.sweeps.reports.report import build_report
from tests.reports.made_up import TODAY, MadeUp

MODEL = TODAY | {"settings": "s", "prompt": "p", "endpoint": "e", "address": "e"}


def lines(report, name):
    return [[cell.line for cell in row] for row in tables_of(report, name)[0].rows]


def spending(costs):
    """`dear` wins six tasks at these costs, and `cheap` loses them at $1."""
    made = MadeUp().row("cheap", "L" * 6, cost=1.0, input_tokens=900, output_tokens=100)
    for n, cost in enumerate(costs):
        tokens = {"input_tokens": 10**9 * (n + 1), "output_tokens": 1000}
        made.add("dear", f"t{n}", "W", cost=cost, **tokens)
    return made.report()


def test_a_team_that_wins_by_spending_more_shows_it():
    report = spending([2.0, 3.0, 4.0, 5.0, 6.0, 7.0])
    cost, tokens = (report.comparisons[0].differences[name] for name in ("cost", "tokens"))
    # The paired t interval of 1 to 6, and two of the 64 ways to flip six signs.
    expected = (3.5, 1.53669, 5.46331, 2 / 64)
    assert (cost.value, cost.low, cost.high, cost.p_holm) == pytest.approx(expected, rel=1e-5)
    assert (tokens.value, tokens.p) == (3.5e9, 2 / 64)
    assert lines(report, "spending")[0][3:5] == ["+$3.50 [+$1.54, +$5.46]", "0.031"]
    (record,) = csv.DictReader(io.StringIO(report_file(report, "csv", "spending").decode()))
    assert (float(record["cost"]), float(record["tokens"])) == (3.5, 3.5e9)


@pytest.mark.parametrize(
    ("costs", "value", "shown"),
    [
        ([None] * 6, None, "unknown"),
        ([2.0, 3.0, *[None] * 4], None, "- (2 of 6 pairs)"),
        ([0.5] * 3 + [None] * 3, -0.5, "-$0.5000 (3 of 6 pairs)"),
        ([1.0000000000000002] * 6, 0.0, "$0.00"),
    ],
)
def test_an_unknown_cost_is_never_taken_for_zero(costs, value, shown):
    report = spending(costs)
    assert report.comparisons[0].differences["cost"].value == value
    assert lines(report, "spending")[0][3] == shown


def test_teams_that_spend_nothing_get_no_table_of_spending():
    report = MadeUp().row("a", "WL").row("b", "LL").report()
    assert "spending" not in [table.name for table in tables_of(report)]


@pytest.mark.parametrize("name", ["success", "cost"])
def test_a_users_measure_gets_the_reports_own_figures(name):
    made = MadeUp()
    for team, results in (("a", "WWWLWWWE"), ("b", "LWLLLLWL"), ("c", "LLLLLLLW")):
        for n, result in enumerate(results):
            made.add(team, f"t{n}", result, cost=n * ord(team) / 7, parent="t0" if n == 1 else None)
    values = [
        MeasuredValue(*key, one.task, one.cluster, one.seed, None, one.success, value)
        for key, results in made.grid().items()
        for one in results
        for known in [one.success if name == "success" else one.cell.episode.cost]
        for value in [None if one.success is None else float(known)]
    ]
    found, report = compare_values(values, is_share=name == "success"), made.report()
    assert list(found.differences.values()) == [c.differences[name] for c in report.comparisons]
    for row in report.rows:
        mean, own = found.means[row.key], row.figures[name]
        assert (mean.value, mean.low, mean.high) == (own.value, own.low, own.high)


def test_a_users_measure_can_be_negative():
    values = [MeasuredValue("a", "full", f"t{n}", f"t{n}", 0, None, True, -n) for n in range(1, 7)]
    mean = compare_values(values, is_share=False).means[RowKey("a", "full")]
    assert (mean.low, mean.value) == pytest.approx((-5.46331, -3.5))


def crossed(host, stranger, settings="s"):
    sides = {"host": MODEL, "stranger": MODEL | {"settings": settings}}
    key = {f"crossing:{side}:{p}": v for side, own in sides.items() for p, v in own.items()}
    key |= MODEL | {"settings": settings}
    return identity.with_crossing(key, identity.Crossing(host, stranger, "drawn"))


def test_the_matrix_has_a_diagonal_and_each_cell_links_to_its_episodes():
    made = MadeUp().row("a", "WWWW").row("a with b", "WWLL", key=crossed("a", "b"))
    report = made.row("b", "WLLL").row("b with a", "WWWL", key=crossed("b", "a")).report()
    (table,) = tables_of(report, "cross-play")
    assert table.head == ["Team", "Condition", "with a", "with b"]
    assert [[(c.text, c.episodes["team"]) for c in row[2:]] for row in table.rows] == [
        [("100.0%", "a"), ("50.0%", "a with b")],
        [("75.0%", "b with a"), ("25.0%", "b")],
    ]
    assert table.rows[0][2].interval == "[39.8, 100.0]"
    svg = chart_of(report, "cross-play", lambda filters: f"/{filters['team']}").svg
    assert svg.count("<a ") == 4 and 'href="/b with a"' in svg
    pairs = [(one.team, one.baseline_team) for one in report.comparisons]
    assert pairs == [("a", "b"), ("b with a", "b"), ("a with b", "a")]


def part(name, *rows, start=0, **more):
    """A sweep of these (team, results) rows, whose episodes' ids begin with its name."""
    made = MadeUp()
    for team, results, *key in rows:
        for n, result in enumerate(results, start):
            own = {} if result == "-" else {"id": f"{name}{team}{n}"}
            made.add(team, f"t{n}", result, key=key[0] if key else MODEL, **own, **more)
    return replace(made.sweep(), name=name)


def spanning(*sweeps):
    sweep = joined(sweeps)
    return build_report(sweep, results_by_row(sweep, {}), ReportOptions())


def counts(report):
    return {row.team: (row.successes, row.scored, row.episodes) for row in report.rows}


def note(report, start):
    (found,) = (one for one in report.notes if one.startswith(start))
    return found


def test_teams_of_two_sweeps_are_paired_and_one_team_is_pooled():
    report = spanning(part("A", ("a", "WW"), ("b", "LL")), part("B", ("a", "L"), start=2))
    assert (report.sweep, report.sweeps) == ("A+B", ["A", "B"])
    assert counts(report) == {"a": (2, 3, 3), "b": (0, 2, 2)}
    gain = spanning(part("A", ("a", "WW")), part("B", ("b", "LW"))).comparisons[0]
    assert (gain.differences["success"].value, gain.differences["success"].pairs) == (0.5, 2)


def test_no_episode_counts_twice():
    first = part("A", ("a", "WL-"), ("random", "LLW", TODAY))
    copy = spanning(first, replace(first, name="B", origin="import"))
    assert counts(copy) == {"a": (1, 2, 3), "random": (1, 3, 3)}
    assert "5 episodes" in note(copy, "Counted once")
    # A model's second run is a new sample, and a built-in team's is not.
    again = spanning(first, part("B", ("a", "W-W"), ("random", "LLW", TODAY)))
    assert counts(again) == {"a": (3, 4, 4), "random": (1, 3, 3)}
    assert again.repeats == 2 and "1 episode of" in note(again, "Further repeats")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"settings": "x"}, "its settings"),
        ({"prompt": "x"}, "its prompt"),
        ({"endpoint": "x", "address": "x"}, "its endpoint"),
        ({"code": "x"}, "its code"),
    ],
)
def test_different_teams_with_one_label_are_kept_apart(change, words):
    other = ("a", "LL", MODEL | change)
    report = spanning(part("A", ("a", "WW")), part("B", other), part("C", other, start=2))
    assert counts(report) == {"a (A)": (2, 2, 2), "a (B)": (0, 4, 4)}
    assert f"It differs in {words}" in note(report, "Kept apart")


def test_different_strangers_with_one_label_get_a_column_each():
    first = part("A", ("a", "W"), ("a with x", "W", crossed("a", "x")))
    second = part("B", ("b", "W"), ("b with x", "L", crossed("b", "x", "other")))
    report = spanning(first, second)
    assert report.cross_play[0].strangers == ["x (A)", "x (B)"]
    assert [[cell.split()[0] for cell in line[2:]] for line in lines(report, "cross-play")] == [
        ["100.0%", "100.0%", "-"],
        ["100.0%", "-", "0.0%"],
    ]


def test_what_is_not_comparable_is_left_out_or_refused_with_the_cause():
    first, second = part("A", ("a", "WW")), part("B", ("b", "LW"))
    second.cells[0] = replace(second.cells[0], task=replace(second.cells[0].task, hash="other"))
    report = spanning(first, second)
    assert counts(report) == {"a": (2, 2, 2), "b": (1, 1, 1)}
    assert "the task `t0` is not the same as in `A` (1)" in note(
        report, "Not comparable: 1 episode"
    )
    with pytest.raises(Conflict, match="`A` has sequential turns, and `B` has simultaneous"):
        spanning(first, replace(second, order="simultaneous"))
    later = {"version:requests": "99"}
    with pytest.raises(Conflict, match=r"No episode of `B`.* differs in what models are sent"):
        spanning(first, part("B", ("b", "LW", MODEL | later)))
    # A version matters only to the teams that depend on it.
    assert len(spanning(first, part("B", ("random", "LW", TODAY | later))).rows) == 2


def test_the_command_spans_an_imported_copy_of_a_sweep(database, command, tmp_path):
    command("export", "--sweep", "small", "-o", bundle := tmp_path / "small.jsonl")
    command("import", bundle, "--sweep", "copy")
    alone, both = (command("report", *names, "--json") for names in (["small"], ["copy", "small"]))
    assert (both["rows"], both["comparisons"]) == (alone["rows"], alone["comparisons"])
    assert both["sweeps"] == ["copy", "small"]
    assert "There is no sweep `smal`" in command("report", "copy", "smal", status=2)
