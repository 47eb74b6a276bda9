"""What shares a name but not an identity is never pooled, and nothing is paid for again unasked."""

import asyncio
import sys
from dataclasses import replace

import pytest

from app.exchange.exporting import export_sweep
from app.exchange.importing import import_files
from app.store import Conflict, Store
from app.sweeps.execution.progress import SweepObserver
from app.sweeps.plan import identity
from app.sweeps.plan.design import SweepDesign
from app.sweeps.plan.overrides import report_override_notes
from app.sweeps.plan.planner import drop_from_sweep, make_plan
from app.sweeps.resume import resume_alone
from engine.teams.parsing import parse_team
from engine.versions import CONDITION_VERSIONS, VERSIONS
from tasks.loading import load_task, shipped_task
from tests.cli.command import in_process
from tests.databases import migrated
from tests.loopback import Loopback, calls, fails, in_turn
from tests.sweeps.sweeping import CALLS, Notes, ids, model, statuses, sweep, task, task_file

AGENT = """
{imports}
class Agent:
    def __init__(self, briefing): pass

    def act(self, observation):
        return {{"tool": "{tool}", "args": {{}}}}
"""


@pytest.fixture
def server():
    with Loopback(in_turn()) as running:
        yield running


@pytest.fixture
def other():
    with Loopback(in_turn()) as running:
        yield running


def refusal(store, *args, **more):
    before = store.sweep("s")
    with pytest.raises(Conflict, match="cannot be pooled") as refused:
        sweep(store, *args, **more)
    assert store.sweep("s") == before
    return str(refused.value)


@pytest.mark.parametrize("variable", ["OPENAI_BASE_URL", "OPENAI_API_BASE"])
def test_an_endpoint_from_the_environment_is_part_of_a_team(
    store, tmp_path, monkeypatch, server, other, variable
):
    monkeypatch.setenv(variable, server.url)
    first = sweep(store, [task(tmp_path)], ["openai/mock"])
    monkeypatch.setenv(variable, other.url)
    assert f"its endpoint (here {other.url}" in refusal(store)
    assert "--moved" in refusal(store, seeds=[1])
    assert ids(first) < ids(sweep(store, teams=["idle"]))
    # One address is one team, however it is given.
    assert ids(first) < ids(sweep(store, teams=[parse_team("openai/mock", f"{server.url}/")]))
    assert (len(server.requests), other.requests) == (CALLS, [])

    assert ids(first).isdisjoint(ids(sweep(store, teams=["openai/mock"], redo=True)))
    monkeypatch.setenv(variable, server.url)
    assert ids(first) < ids(sweep(store))
    assert (len(server.requests), len(other.requests)) == (CALLS, CALLS)


def test_a_worker_with_another_endpoint_plays_nothing(store, tmp_path, monkeypatch, server, other):
    class ChangesTheEnvironment(Notes):
        def begin(self, plan):
            monkeypatch.setenv("OPENAI_BASE_URL", other.url)

    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    found = sweep(
        store, [task(tmp_path)], ["openai/mock"], observer=(notes := ChangesTheEnvironment())
    )
    assert (statuses(found), server.requests, other.requests) == ([None], [], [])
    assert "its endpoint" in notes
    # Nothing was played, so the command's variable can simply be set as the workers have it.
    assert statuses(sweep(store)) == ["failed"]


def test_one_teams_move_brings_back_no_episode_of_anothers(store, tmp_path, server, other):
    sweep(store, [task(tmp_path)], [model(tmp_path, server), model(tmp_path, server, "second")])
    redone = sweep(store, teams=[model(tmp_path, other)], redo=True)
    assert ids(sweep(store, api_base=other.url, moved=True)) == ids(redone)


def test_a_leads_endpoint_is_part_of_a_team(store, tmp_path, monkeypatch, server, other):
    server.respond = lambda request: calls("sleep", content="`steps: []`")
    monkeypatch.setenv("HOSTED_VLLM_API_BASE", server.url)
    sweep(store, [task(tmp_path)], ["dynamic:hosted_vllm/mock,scripted"])
    monkeypatch.setenv("OPENAI_BASE_URL", other.url)
    assert statuses(sweep(store, seeds=[1])) == ["failed"] * 2
    monkeypatch.setenv("HOSTED_VLLM_API_BASE", other.url)
    assert "its endpoint" in refusal(store, seeds=[2])


def test_a_second_team_or_task_of_the_same_name_replaces_nothing(store, tmp_path, server):
    sweep(store, [task(tmp_path)], [model(tmp_path, server)])
    (folder := tmp_path / "second").mkdir()
    assert "its settings" in refusal(store, teams=[model(folder, server, model="openai/larger")])
    assert "The task `walk` changed" in refusal(store, [task(folder, rounds=3)])
    assert "The turn order changed" in refusal(store, order="simultaneous")


def test_agents_that_swap_seats_are_another_team(store, tmp_path):
    for folder, tool in ("a", "sleep"), ("b", "complete"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "agent.py").write_text(AGENT.format(imports="", tool=tool))
    file, seats = (
        tmp_path / "pair.yaml",
        "seats:\n  ann: {}/agent.py:Agent\n  bob: {}/agent.py:Agent",
    )
    file.write_text(seats.format("a", "b"))
    sweep(store, [task(tmp_path, seats=["ann", "bob"])], [str(file)])
    file.write_text(seats.format("b", "a"))
    assert "its code changed" in refusal(store, teams=[str(file)], seeds=[1])


def test_an_agents_module_in_another_folder_is_part_of_it(store, tmp_path, monkeypatch):
    (library := tmp_path / "library" / "pooling_tactics").mkdir(parents=True)
    (library / "__init__.py").write_text("from . import depth")
    (library / "depth.py").write_text("DEPTH = 1")
    monkeypatch.setattr(sys, "path", [*sys.path, str(library.parent)])
    (file := tmp_path / "a.py").write_text(
        AGENT.format(imports="import pooling_tactics", tool="sleep")
    )
    assert statuses(sweep(store, [task(tmp_path)], [f"{file}:Agent"])) == ["failed"]
    (library / "depth.py").write_text("DEPTH = 22")
    assert "its code changed" in refusal(store, seeds=[1])


def test_a_module_that_a_verifier_imports_is_part_of_the_task(store, tmp_path):
    (tmp_path / "check.py").write_text("from pooling_bar import WON\ndef won(state): return WON")
    (helper := tmp_path / "pooling_bar.py").write_text("WON = False")
    path = task_file(tmp_path, verifier="check.py:won")
    assert statuses(sweep(store, [load_task(path)], ["scripted"])) == ["failed"]
    helper.write_text("WON = True")
    found = sweep(store, observer=(notes := Notes()))
    assert (statuses(found), "The task `walk` changed" in notes) == (["succeeded"], True)


def test_a_setting_that_the_provider_refused_can_simply_be_fixed(store, tmp_path, server):
    server.respond = lambda request: fails(401)
    assert statuses(sweep(store, [task(tmp_path)], [model(tmp_path, server)])) == ["error"]
    server.respond = in_turn()
    assert statuses(sweep(store, teams=[model(tmp_path, server, temperature=1)])) == ["failed"]


TEAMS = ("mock", "scripted", "scripted:noise=0.1", "static:scripted", "random", "idle")


@pytest.fixture
def varied(store, tmp_path, server):
    teams = [model(tmp_path, server), *TEAMS[1:3], "static:scripted,scripted", *TEAMS[4:]]
    return sweep(store, [task(tmp_path)], teams)


def raise_version(patch, name):
    if name == "rules":
        patch.setattr(identity, "RULES_VERSION", 99)
    else:
        patch.setitem(VERSIONS if name in VERSIONS else CONDITION_VERSIONS, name, 99)


def test_a_version_bears_only_on_the_teams_that_it_is_about(store, varied, monkeypatch):
    bears_on = {
        "rules": TEAMS,
        "wording": TEAMS[:1],
        "requests": TEAMS[:1],
        "scripted": TEAMS[1:4],
        "noise": TEAMS[2:3],
        "scripted_workflow": TEAMS[3:4],
        "random": TEAMS[4:5],
        **dict.fromkeys(("workflow", "custom", "oracle"), ()),
    }
    assert VERSIONS.keys() <= bears_on.keys()
    for name, teams in bears_on.items():
        with monkeypatch.context() as patch:
            raise_version(patch, name)
            assert sweep(store) == varied
            plan = make_plan(store, SweepDesign("s", redo=True), keep=False)
            assert {cell.team.label for cell in plan.missing} == set(teams), name


def test_after_an_upgrade_only_what_would_be_pooled_is_refused(
    store, tmp_path, varied, server, monkeypatch
):
    raise_version(monkeypatch, "requests")
    sweep(store, observer=(notes := Notes()))
    assert "They still count, but new ones cannot be pooled" in notes
    for added in (
        {"seeds": [1]},
        {"tasks": [task(tmp_path, "other")]},
        {"teams": [model(tmp_path, server, "second")]},
        {"conditions": ["no-chat"]},
    ):
        assert "An upgrade changed what models are sent" in refusal(store, **added)
    assert ids(varied) < ids(sweep(store, teams=["random"], seeds=[1]))
    assert len(server.requests) == CALLS

    redone = sweep(store, redo=True)
    assert [info.team for info in varied.episodes if info.id not in ids(redone)] == ["mock"]
    assert (redone.set_aside, len(server.requests)) == (1, 2 * CALLS)
    assert ids(redone) < ids(sweep(store, seeds=[2]))


def test_a_conditions_version_bears_on_that_condition_alone(store, tmp_path, server, monkeypatch):
    teams = [model(tmp_path, server)]
    first = sweep(store, [task(tmp_path)], teams, conditions=["full", "oracle+no-chat"])
    raise_version(monkeypatch, "oracle")
    assert "the condition `oracle`" in refusal(store, seeds=[1], conditions=["oracle"])
    added = sweep(store, seeds=[1], conditions=["full"])
    assert (ids(first) < ids(added), None in statuses(added)) == (True, False)


def test_a_team_that_is_added_back_is_not_pooled_across_an_upgrade(
    store, tmp_path, server, monkeypatch
):
    old = model(tmp_path, server)
    sweep(store, [task(tmp_path)], [old, "idle"])
    drop_from_sweep(store, "s", ["mock"])
    raise_version(monkeypatch, "requests")
    sweep(store, teams=[model(tmp_path, server, "second")])
    assert "An upgrade changed" in refusal(store, teams=[old])


def test_a_shipped_task_that_an_upgrade_fixed_keeps_its_episodes(store):
    staff, chart = shipped_task("magic-staff"), shipped_task("star-chart")
    earlier = replace(
        staff, scenario=staff.scenario.rewritten(rounds=2).model_copy(update={"written": None})
    )
    first = sweep(store, [earlier], ["idle"])
    assert sweep(store) == sweep(store, [staff]) == first
    assert "An upgrade changed the task `magic-staff`" in refusal(store, seeds=[1])
    assert ids(first) < ids(sweep(store, [chart]))


@pytest.fixture
def cut_off(store, tmp_path, monkeypatch, server):
    """An episode that an outage ended after its first reply."""
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    server.respond = in_turn(calls("sleep"), then=fails(401))
    (info,) = sweep(store, [task(tmp_path)], ["openai/mock"], observer=SweepObserver()).episodes
    server.respond = in_turn()
    return info


def resume(store, info, note=None):
    async def play():
        return await (await resume_alone(store, info.id, note)).run()

    return asyncio.run(play())


def test_a_sweeps_episode_is_not_resumed_at_another_endpoint(
    store, cut_off, monkeypatch, server, other
):
    monkeypatch.setenv("OPENAI_BASE_URL", other.url)
    with pytest.raises(Conflict, match="its endpoint"):
        resume(store, cut_off)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    resume(store, cut_off)
    assert (statuses(store.sweep("s")), other.requests) == (["failed"], [])


def test_an_episode_from_before_an_upgrade_resumes_but_leaves_its_sweep(
    store, cut_off, monkeypatch
):
    raise_version(monkeypatch, "wording")
    assert "An upgrade changed what seats are told" in refusal(store)
    assert resume(store, cut_off, (notes := Notes()).note).status == "failed"
    assert "no longer counts in the sweep `s`" in notes
    assert (statuses(store.sweep("s")), store.sweep("s").set_aside) == ([None], 1)


def test_it_is_said_how_many_episodes_a_roles_settings_reach(store, tmp_path, capfd):
    tasks = [task(tmp_path, f"walk-{n}", seats=["ann" if n else "mage"]) for n in range(8)]
    (file := tmp_path / "mixed.yaml").write_text(
        "model: idle\nroles: {mage: random}\nseats: {ann: idle}"
    )
    flags = [f"--task={one.path}" for one in tasks]
    said = "its settings for the role `mage` reach 1, and those for the seat `ann` reach 7."
    _, notes = in_process(capfd, "sweep", "s", *flags, "--team", file, "--dry-run")
    assert f"Of 8 episode(s) of `mixed`, {said}" in notes

    found = sweep(store, tasks, [str(file), "idle"], conditions=["no-roles"])
    assert report_override_notes(store, found) == [f"Of 8 scored episode(s) of `mixed`, {said}"]
    (bundle := tmp_path / "s.jsonl").write_bytes(b"".join(export_sweep(store, found)))
    with Store.open(migrated(f"sqlite:///{tmp_path / 'other.db'}")) as elsewhere:
        import_files(elsewhere, [bundle])
        assert report_override_notes(elsewhere, elsewhere.sweep("s")) == report_override_notes(
            store, found
        )
