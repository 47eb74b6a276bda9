"""Sweep files, flags and the dry run."""

import json
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.stats.power import detectable_difference
from app.sweeps.estimate import estimate_sweep, smallest_difference
from app.sweeps.plan import selection, sweep_file
from app.sweeps.plan.design import SweepDesign, SweepGrid, parse_limit, parse_seeds
from app.sweeps.plan.planner import SweepPlan
from app.sweeps.plan.sweep_file import SHIPPED, SweepSettings, build_design
from app.sweeps.run import run_sweep
from engine.conditions import find_condition
from engine.errors import InputError
from engine.teams.parsing import parse_team
from engine.world.task import CATEGORIES
from engine.yamlfile import read_yaml
from tasks.loading import find_task, suite_names
from tests.cli.command import in_process
from tests.loopback import Loopback, calls, in_turn
from tests.reports.made_up import MadeUp
from tests.sweeps.sweeping import CENT, model, sweep, task, task_file


def read(folder, text, **flags):
    (path := folder / "night.yaml").write_text(text)
    return build_design(str(path), None, SweepSettings(**flags))


def test_a_file_names_its_neighbours_and_flags_replace_its_keys(tmp_path):
    (tmp_path / "mine").mkdir()
    task_file(tmp_path / "mine", "near")
    (tmp_path / "crew.yaml").write_text("model: openai/mock")
    text = """
        suites: mine
        tasks: [magic-staff]
        teams: [crew.yaml]
        seeds: [1-3, 42]
        concurrency: 3
        limits: {OpenAI: 2}
        api_base: http://127.0.0.1:1/v1
        also:
          - {teams: random, conditions: No-Chat}
    """
    design, concurrency = read(tmp_path, text)
    first, second = design.grids
    assert (design.name, concurrency, design.limits) == ("night", 3, {"openai": 2})
    assert ([task.id for task in first.tasks], first.seeds) == (
        ["near", "magic-staff"],
        [1, 2, 3, 42],
    )
    assert (first.teams[0].label, first.teams[0].api_base) == ("crew", "http://127.0.0.1:1/v1")
    assert second == SweepGrid(first.tasks, [parse_team("random")], ["no-chat"], first.seeds)

    (tmp_path / "crew.yaml").unlink()
    first, second = read(tmp_path, text, teams=["idle"], tasks=["star-chart"])[0].grids
    assert [(g.teams[0].label, [t.id for t in g.tasks]) for g in (first, second)] == [
        ("idle", ["star-chart"]),
        ("random", ["star-chart"]),
    ]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("teams: idle\nseed: 3", "line 2: seed: no such key here. Did you mean `seeds`?"),
        ("conditions:\n- full\n- no-cat", "line 3: conditions: There is no condition `no-cat`."),
        ("teams:\n- idle\n- scriptd", "line 3: teams: There is no team `scriptd`. Did you mean"),
        ("\ntasks: magic-stuff", "line 2: tasks: There is no task `magic-stuff`. Did you mean"),
        ("suites: mian", "line 1: suites: There is no suite `mian`. Did you mean `main`?"),
        ("also:\n- teams: idle\n- seeds: [9-1]", "line 3: also.seeds: The seeds `9-1` run back"),
        ("seeds: [1.5]", "line 1: seeds: Write seeds as 1,2,3"),
        ("teams: []", "line 1: teams:"),
        ("repeats: 0", "line 1: repeats:"),
        ("max_cost: -1", "line 1: max_cost:"),
        ("name: a/b", "line 1: name: A sweep's name is"),
        ("api_base: http://me:secret@host/", "line 1: api_base: An endpoint is stored"),
    ],
)
def test_a_mistake_in_a_file_is_named_with_its_line(tmp_path, text, said):
    with pytest.raises(InputError) as refusal:
        read(tmp_path, text)
    assert f"night.yaml, {said}" in str(refusal.value)
    assert "secret" not in str(refusal.value)


@given(st.lists(st.tuples(st.integers(0, 2**53 - 9), st.integers(0, 5)), min_size=1))
def test_seeds_are_read_as_lists_and_ranges(spans):
    text = ", ".join(f"{first}-{first + more}" if more else str(first) for first, more in spans)
    assert parse_seeds(text) == [first + n for first, more in spans for n in range(more + 1)]


@pytest.mark.parametrize(
    ("attempt", "said"),
    [
        (lambda store: parse_seeds("-1"), "Write seeds as"),
        (lambda store: parse_seeds("0-999999999999"), "at most 200,000"),
        (lambda store: parse_seeds(str(2**53)), "A seed is a whole number"),
        (lambda store: parse_limit("openai"), "PROVIDER=CALLS"),
        (lambda store: build_design("s", "pilto", SweepSettings()), "Did you mean `pilot`"),
        (lambda store: sweep(store), "needs a team"),
        (lambda store: sweep(store, max_cost=float("nan")), "cost cap"),
        (lambda store: sweep(store, concurrency=0), "concurrency"),
        (lambda store: sweep(store, [find_task("magic-staff")], ["remote"]), "remote seats"),
        (lambda store: run_sweep(store, SweepDesign("s"), dask=" "), "scheduler's address"),
        (lambda store: run_sweep(store, SweepDesign("s"), dask="head"), "tcp://HOST:8786"),
    ],
)
def test_bad_input_is_refused_before_anything_is_stored(store, attempt, said):
    with pytest.raises(InputError, match=said):
        attempt(store)
    assert store.sweeps() == []


MANY_CONDITIONS = "".join(f"- conditions: rounds={n}\n" for n in range(1, 101))


@pytest.mark.parametrize(
    "text",
    [
        f"seeds: [{', '.join(f'{n}000000-{n}199000' for n in range(1, 301))}]",
        "also:\n" + "".join(f"- seeds: {n}000000-{n}199000\n" for n in range(1, 101)),
        f"seeds: 0-199000\nalso:\n{MANY_CONDITIONS}",
        f"seeds: 0-199\nrepeats: 999\nalso:\n{MANY_CONDITIONS}",
    ],
    ids=["ranges", "grids of seeds", "grids of conditions", "grids of repeats"],
)
def test_a_small_file_that_asks_for_too_much_is_counted_and_never_expanded(
    store, tmp_path, monkeypatch, text
):
    ranges_read = []
    monkeypatch.setattr(
        sweep_file, "parse_seeds", lambda s: ranges_read.append(s) or parse_seeds(s)
    )
    monkeypatch.setattr(selection, "product", None)
    with pytest.raises(InputError, match="at most 200,000"):
        design, _ = read(tmp_path, f"tasks: magic-staff\nteams: openai/mock\n{text}")
        run_sweep(store, design)
    assert len(ranges_read) <= 2


def test_a_file_or_a_flag_that_changes_the_stored_cap_says_so(store, tmp_path, capfd):
    def said(cap, *flags):
        (path := tmp_path / "s.yaml").write_text(f"tasks: walk.yaml\nteams: idle\nmax_cost: {cap}")
        err = in_process(capfd, "sweep", path, *flags)[1]
        return [line for line in err.splitlines() if "cap" in line], store.sweep("s").max_cost

    task_file(tmp_path)
    assert said(5) == said(5) == ([], 5)
    assert said(40) == (["The sweep's cost cap of $5.00 goes to $40.00."], 40)
    assert said(40, "--no-cap") == (["The sweep's cost cap of $40.00 is lifted."], None)


def test_two_teams_or_tasks_of_one_name_are_refused(store, tmp_path):
    (file := tmp_path / "idle.yaml").write_text("model: random")
    with pytest.raises(InputError, match="Two different teams are called `idle`"):
        sweep(store, [task(tmp_path)], ["idle", str(file)])
    with pytest.raises(InputError, match="Two tasks are called `walk`"):
        sweep(store, [task(tmp_path), task(tmp_path, rounds=9)], ["idle"])


def test_no_other_team_passes_for_the_scripted_one_in_a_report(store, tmp_path):
    (file := tmp_path / "scripted.yaml").write_text("model: scripted:noise=1")
    with pytest.raises(InputError, match="Two different teams are called `scripted`"):
        sweep(store, [task(tmp_path)], [str(file), "idle"])
    file.write_text("model: scripted")
    assert sweep(store, [task(tmp_path)], [str(file)]).episodes[0].status == "succeeded"


@pytest.mark.parametrize(
    "flag",
    [
        *("--max-cost=5", "--turns=simultaneous", "--moved", "--seeds=1", "--redo", "--no-cap"),
        *("--workers=2", "--workers=0", "--concurrency=2", "--limit=openai=2", "--dask=head"),
    ],
)
def test_a_change_beside_drop_is_refused_rather_than_lost(store, tmp_path, capfd, flag):
    before = sweep(store, [task(tmp_path)], ["idle", "random"])
    assert "stands alone" in in_process(capfd, "sweep", "s", "--drop=idle", flag, status=2)[1]
    assert store.sweep("s") == before


@pytest.mark.parametrize("name", ["paper-main", "paper-ablations"])
def test_the_papers_designs_name_shipped_suites_and_conditions(name):
    keys = read_yaml(SHIPPED / f"{name}.yaml").parse(SweepSettings)
    assert set(keys.suites) <= set(suite_names())
    assert all(find_condition(text).name == text for text in keys.conditions)


def test_the_pilot_has_a_task_of_each_category_and_a_cap():
    design, _ = build_design("s", "pilot", SweepSettings(teams=["idle"]))
    assert sorted(t.scenario.task.category for t in design.grids[0].tasks) == sorted(CATEGORIES)
    assert design.max_cost == 5


def dry_run(store, design):
    return asdict(estimate_sweep(store, design)[0])


def test_a_dry_run_foretells_what_is_sent_and_stores_nothing(store, tmp_path):
    with Loopback(in_turn()) as server:
        teams = [model(tmp_path, server, price=CENT), parse_team("idle")]
        conditions = ["rounds=3", "single-agent+rounds=2", "shared-plan+rounds=1"]
        tasks = [task(tmp_path, seats=["ann", "bob"])]
        design = SweepDesign("s", [SweepGrid(tasks, teams, conditions, [7], repeats=2)])
        told = dry_run(store, design)
        assert (store.sweeps(), server.requests, told["proofs"]) == ([], [], 1)
        assert told["detectable_difference"] is None
        server.respond = lambda request: calls("sleep", content="Sleep.")
        found = run_sweep(store, design, workers=1)
    assert (told["episodes"], told["calls"]) == (len(found.cells), len(server.requests))
    sent = sum(len(r.text + json.dumps(r.body.get("tools", ""))) for r in server.requests) / 4
    assert told["input_tokens"] == pytest.approx(sent, rel=0.2)
    assert told["cost"] == pytest.approx(told["input_tokens"] * 100 / 1e6, rel=0.001)

    assert dry_run(store, design)["calls"] == 0
    more = dry_run(store, SweepDesign("s", [SweepGrid(seeds=[8])]))["teams"][0]
    assert more["cost_at_rate_so_far"] == pytest.approx(len(server.requests) / 100)


def test_a_price_is_listed_or_unknown_and_more_tasks_detect_less(store, tmp_path):
    def told(count, api_base=None):
        tasks = [task(tmp_path, f"walk-{n}") for n in range(count)]
        return dry_run(
            store, SweepDesign("s", [SweepGrid(tasks, [parse_team("openai/gpt-4o", api_base)])])
        )

    few, more = told(10), told(14, "http://127.0.0.1:1/v1")
    assert (few["cost"] > 0, more["cost"]) == (True, None)
    assert 0 < more["detectable_difference"] < few["detectable_difference"] < 1


def test_the_detectable_difference_allows_for_each_team_against_the_baseline(store, tmp_path):
    teams = [parse_team(name) for name in ("idle", "random", "scripted", "scripted:noise=0.5")]
    tasks = [task(tmp_path, f"walk-{n}") for n in range(10)]
    told = dry_run(store, SweepDesign("s", [SweepGrid(tasks, teams, seeds=range(5))]))
    assert told["detectable_difference"] == detectable_difference([5] * 10, comparisons=3) < 1


def test_the_detectable_difference_clusters_variants_of_variants_as_the_report_does():
    made = MadeUp().row("a", "-" * 10)
    for n in range(10):
        made.add("a", f"v{n}", "-", parent=f"t{n}").add("a", f"w{n}", "-", parent=f"v{n}")
    plan = SweepPlan(made.sweep(), [], {}, {}, [], 0)
    assert smallest_difference(plan) == detectable_difference([3] * made.report().clusters)


def test_a_dry_run_counts_a_lead_whose_workers_are_free(store, tmp_path):
    design, _ = read(tmp_path, "tasks: magic-staff\nteams: ['static:openai/gpt-4o,scripted']")
    told = dry_run(store, design)
    assert (told["calls"], told["cost"] > 0) == (1, True)


def test_the_command_estimates_plays_and_drops(store, tmp_path, capfd):
    def teams(*flags, key="rows"):
        found = json.loads(in_process(capfd, "sweep", "s", *flags, "--json")[0])
        return [one["team"] for one in found[key]]

    flags = ("--task", task_file(tmp_path), "--team=scripted", "--team=idle")
    assert (teams(*flags, "--dry-run", key="teams"), store.sweeps()) == (["scripted", "idle"], [])
    assert teams(*flags) == ["scripted", "idle"]
    assert teams("--drop=idle") == ["scripted"]
