"""Sweeps on the ladder: climbing, its estimate, and salts."""

import re
from dataclasses import replace
from html import unescape

import pytest

from app.exchange import export_sweep
from app.exchange.importing import import_files
from app.store import Conflict, Store
from app.sweeps.estimate import estimate_sweep
from app.sweeps.plan import SweepDesign, SweepSettings, build_design, identity
from app.sweeps.plan.climb import Climb
from app.sweeps.plan.design import SweepGrid
from app.sweeps.plan.planner import drop_from_sweep, make_plan
from app.sweeps.reports import progress_of, report_of
from engine.families import FAMILIES
from engine.teams import parse_team
from tasks.loading import find_task
from tests.databases import migrated
from tests.loopback import Loopback, Response, calls
from tests.reports.made_up import MadeUp
from tests.reports.test_ladder import climbed
from tests.serving import serving
from tests.sweeps.sweeping import CENT, Notes, ids, model, statuses, sweep


def shares(*levels):
    return [find_task(f"shares@{level}") for level in levels]


def played(cells):
    return sorted((cell.team.label, cell.task.ladder.level) for cell in cells)


@pytest.mark.parametrize(
    ("below", "verdict"),
    [
        (["--"], "play"),
        (["--", "--"], "undecided"),
        (["W-", "--"], "play"),
        (["LL", "LW"], "play"),
        (["LL", "LL"], "skip"),
        (["LL", "WL", "LL"], "skip"),
        (["LL", "LL", "--"], "skip"),
        (["LL", "LE"], "undecided"),
        (["LL", "LS"], "undecided"),
    ],
)
def test_a_level_is_played_until_two_below_it_have_no_win(below, verdict):
    made = climbed(MadeUp(), "other", "LL", "LL")
    climbed(made, "a", "LL", "LL", family="supply")
    climbed(made, "a", "LL", "LL", condition="single-agent")
    climbed(made, "a", *below, "-")
    climbed(made, "scripted", *"-" * (len(below) + 1), reference=True)
    own = made.cells[-len(below) - 2]
    climb = Climb(replace(made.sweep(), climb=True))
    assert (climb.verdict(own), climb.verdict(made.cells[-1])) == (verdict, verdict)
    assert Climb(made.sweep()).verdict(own) == "play"


def test_a_finished_climb_is_finished_everywhere(store, tmp_path, monkeypatch):
    found = sweep(store, shares(4, 5, 6), ["idle"], climb=True)
    assert (played(found.cells), played(found.skipped)) == (
        [("idle", 4), ("idle", 5)],
        [("idle", 6)],
    )
    progress, (listed,), report = progress_of(found), store.sweeps(), report_of(store, "s")
    assert (progress.scored, progress.episodes, listed.scored, listed.cells) == (2, 2, 2, 2)
    assert (report.complete, report.ladder[0].high) == (True, 4)
    assert sweep(store) == found

    (bundle := tmp_path / "s.jsonl").write_bytes(b"".join(export_sweep(store, found)))
    with Store.open(migrated(f"sqlite:///{tmp_path / 'other.db'}")) as other:
        list(import_files(other, [bundle]))
        assert report_of(other, "s") == report

    with monkeypatch.context() as upgrade:
        upgrade.setattr(identity, "RULES_VERSION", identity.RULES_VERSION + 1)
        assert sweep(store) == found

    more = sweep(store, teams=["scripted"])
    assert played(more.cells) == [*played(found.cells), *(("scripted", n) for n in (4, 5, 6))]
    assert (statuses(more).count("succeeded"), ids(found) < ids(more)) == (3, True)
    assert drop_from_sweep(store, "s", ["scripted"]) == 3
    assert statuses(sweep(store, climb=False)) == ["failed"] * 3


def test_the_page_draws_the_ladder_and_a_dot_lists_its_episodes():
    with serving() as served:
        found = sweep(served.store, shares(4, 5), ["scripted"], climb=True)
        page = served.http.get("/sweeps/s").text
        assert re.findall(r'id="chart-(ladder[\w-]*)"', page) == ["ladder", "ladder-shares"]
        (link,) = re.findall(r'href="([^"]*task=shares%405[^"]*)"', page.split('id="ladder"')[0])
        listed = served.http.get(unescape(link)).text
    assert [cell.task.id for cell in found.cells if cell.episode.id in listed] == ["shares@5"]


def test_an_error_neither_stops_a_climb_nor_lets_it_go_on_and_the_estimate_is_true(store, tmp_path):
    notes = Notes()
    with Loopback(lambda request: Response({}, 500)) as server:
        tasks, teams = shares(4, 5, 6), [model(tmp_path, server, price=CENT)]
        design = SweepDesign("s", [SweepGrid(tasks, teams, ["single-agent"])], climb=True)
        (told,) = estimate_sweep(store, design)[0].teams
        found = sweep(store, tasks, teams, conditions=["single-agent"], climb=True, observer=notes)
        assert (statuses(found), found.skipped) == (["error", "error", None], [])
        assert "1 episode(s) wait for the lower levels" in notes
        server.requests.clear()
        server.respond = lambda request: calls("sleep")
        assert statuses(sweep(store)) == ["failed", "failed"]
        assert told.without_a_win.calls == len(server.requests)
        sweep(store, climb=False)
        assert told.calls == len(server.requests)


def test_the_scripted_team_is_added_only_where_a_condition_may_make_a_level_impossible(store):
    conditions = ["full", "single-agent", "clear-channel", "told-protocol", "loss=0.5"]
    design = SweepDesign("s", [SweepGrid(shares(4), [parse_team("idle")], conditions)])
    plan = make_plan(store, design, keep=True)
    assert [cell.condition for cell in plan.wanted if cell.team.reference] == ["loss=0.5"]
    assert plan.open_pairs == []
    scripted = [row.figures["scripted"] for row in report_of(store, "s").rows]
    assert [(one.known, one.total) for one in scripted] == [(1, 1), (0, 0), (0, 0), (0, 0), (0, 1)]


def test_another_salt_is_another_task_and_is_never_stored(store, tmp_path, monkeypatch):
    monkeypatch.setenv("AGENTWORLD_SALT", "our-private-salt")
    with Loopback(lambda request: calls("complete", {"summary": "no"})) as server:
        found = sweep(store, shares(4), [model(tmp_path, server)], conditions=["single-agent"])
    assert (statuses(found), found.tasks[0].source) == (["failed"], "shares@4")
    assert b"our-private-salt" not in b"".join(export_sweep(store, found))
    assert sweep(store) == found
    monkeypatch.delenv("AGENTWORLD_SALT")
    with pytest.raises(Conflict, match="AGENTWORLD_SALT, which draws"):
        sweep(store)


def test_the_shipped_sweep_climbs_a_family_under_a_cap(monkeypatch):
    for family in FAMILIES.values():
        monkeypatch.setattr(family, "levels", (4,))
    design, _ = build_design("s", "ladder", SweepSettings(teams=["idle"]))
    (grid,) = design.grids
    assert [task.id for task in grid.tasks] == [f"{name}@4" for name in FAMILIES]
    assert (design.climb, design.max_cost, grid.seeds) == (True, 50, [*range(8)])
    assert grid.conditions == ["full", "single-agent"]
    design, _ = build_design("s", "ladder", SweepSettings(teams=["idle"], tasks=["shares"]))
    assert [task.id for task in design.grids[0].tasks] == ["shares@4"]
