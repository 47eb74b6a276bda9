"""A second command does what is missing, and nothing stale is reused."""

import asyncio
from collections import Counter
from dataclasses import replace

import pytest

from app.episodes import ForkSpec, fork_episode
from app.store import Conflict, sweeps
from app.sweeps.plan.planner import drop_from_sweep
from engine.errors import InputError
from engine.teams.parsing import parse_team
from tests.loopback import Loopback, in_turn
from tests.sweeps.sweeping import CALLS, CENT, Notes, ids, model, statuses, sweep, task


@pytest.fixture
def server():
    with Loopback(in_turn()) as running:
        yield running


def test_teams_seeds_and_repeats_are_added_and_nothing_is_played_twice(store, tmp_path, server):
    tasks, team = [task(tmp_path)], model(tmp_path, server)
    first = sweep(store, tasks, [team], seeds=[1, 2])
    assert sweep(store, tasks, [team], seeds=[1, 2]) == sweep(store) == first
    assert len(server.requests) == 2 * CALLS

    sweep(store, teams=["idle"])
    sweep(store, seeds=[3])
    last = sweep(store, repeats=2)
    assert ids(first) < ids(last)
    assert Counter(cell.team.label for cell in last.cells) == {"mock": 6, "idle": 3}
    assert (len(server.requests), store.count_episodes()) == (6 * CALLS, 9)
    assert statuses(last) == ["failed"] * 9


def test_a_command_plays_only_what_it_names(store, tmp_path, server):
    sweep(store, [task(tmp_path)], [model(tmp_path, server), "idle"], seeds=[1])
    found = sweep(store, teams=["idle"], seeds=[2])
    assert [(c.team.label, c.seed) for c in found.cells] == [("mock", 1), ("idle", 1), ("idle", 2)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"prompt": "Be brief. $rules $tools $task $seat"}, "its prompt changed"),
        ({"temperature": 0.5}, "its settings changed"),
        ({"roles": {"ann": {"memory": 10}}}, "its settings changed"),
    ],
)
def test_a_changed_team_mixes_nothing_old_in(store, tmp_path, server, change, cause):
    first = sweep(store, [task(tmp_path)], [model(tmp_path, server), "idle"], seeds=[1, 2])
    changed = model(tmp_path, server, **change)
    with pytest.raises(Conflict, match=f"`mock`, {cause}: 2 episode.*\n.*--redo"):
        sweep(store, teams=[changed], seeds=[1])
    assert (store.sweep("s"), len(server.requests)) == (first, 2 * CALLS)

    second = sweep(store, teams=[changed], seeds=[1], redo=True, observer=(notes := Notes()))
    # The seed that was not asked for again is missing, not kept.
    assert statuses(second) == ["failed", None, "failed", "failed"]
    assert {info.team for info in second.episodes if info.id in ids(first)} == {"idle"}
    assert (second.set_aside, f"{cause}, so 2 earlier" in notes) == (2, True)

    undone = sweep(store, teams=[model(tmp_path, server)])
    assert (ids(undone), len(server.requests)) == (ids(first), 3 * CALLS)


def test_what_does_not_bear_on_play_keeps_the_episodes(store, tmp_path, server):
    first = sweep(store, [task(tmp_path)], [model(tmp_path, server)], conditions=["no-chat+oracle"])
    (elsewhere := tmp_path / "elsewhere").mkdir()
    team = model(elsewhere, server, price=CENT, timeout=5, retries=3, key_env="OPENAI_API_KEY")
    assert ids(sweep(store, [task(elsewhere)], [team], conditions=["Oracle + no-chat"])) == ids(
        first
    )


def test_a_changed_task_or_turn_order_is_played_and_proven_anew(store, tmp_path):
    first = sweep(store, [task(tmp_path), task(tmp_path, "other")], ["idle"])
    task(tmp_path, rounds=1, goal=[{"reached": "Island"}])
    second = sweep(store, observer=(notes := Notes()))
    assert {info.task for info in second.episodes if info.id in ids(first)} == {"other"}
    assert [cell.proven for cell in first.cells + second.cells] == [True, True, False, True]
    assert "The task `walk` changed" in notes
    assert "does not win 1 pair(s)" in notes
    assert ids(sweep(store, order="simultaneous")).isdisjoint(ids(second))


AGENT = """
import {helper}

class Agent:
    def __init__(self, briefing): pass

    def act(self, observation):
        return {{"tool": "sleep", "args": {{}}}}
"""


def test_an_agents_code_and_what_it_imports_are_part_of_its_identity(store, tmp_path):
    (file := tmp_path / "agent.py").write_text(AGENT.format(helper="sweep_helper"))
    (helper := tmp_path / "sweep_helper.py").write_text("")
    played = [ids(sweep(store, [task(tmp_path)], [f"{file}:Agent"]))]
    for edited in (file, helper, tmp_path / "unrelated.py"):
        with edited.open("a") as source:
            source.write("WIDTH = 2\n")
        played.append(ids(sweep(store, redo=True)))
    assert [len(set().union(*played[:n])) for n in (1, 2, 3, 4)] == [1, 2, 3, 3]


def test_code_that_is_edited_during_a_sweep_is_not_mixed_in(store, tmp_path):
    edit = 'open(__file__, "a").write("#"); return {'
    (file := tmp_path / "agent.py").write_text(AGENT.format(helper="os").replace("return {", edit))
    notes = Notes()
    found = sweep(
        store, [task(tmp_path)], [f"{file}:Agent"], seeds=[1, 2], concurrency=1, observer=notes
    )
    assert statuses(found) == ["failed", None]
    assert "its code" in notes


@pytest.mark.parametrize("is_told_late", [False, True])
def test_another_endpoint_is_another_team_unless_it_has_moved(
    store, tmp_path, server, is_told_late
):
    first = sweep(store, [task(tmp_path)], [model(tmp_path, server)])
    with Loopback(in_turn()) as other:
        with pytest.raises(Conflict, match="add --moved"):
            sweep(store, api_base=other.url)
        if is_told_late:
            notes = Notes()
            assert ids(sweep(store, api_base=other.url, redo=True, observer=notes)) != ids(first)
            assert "add --moved" in notes
        assert ids(sweep(store, api_base=other.url, moved=True)) == ids(first)
        assert ids(first) < ids(sweep(store, teams=[model(tmp_path, other)], seeds=[0, 1]))
        assert len(other.requests) == CALLS * (1 + is_told_late)


def test_forks_and_other_sweeps_are_never_counted(store, tmp_path):
    first = sweep(store, [task(tmp_path)], ["idle"])

    async def fork():
        spec = ForkSpec(at=0, team=parse_team("scripted"))
        return await (await fork_episode(store, first.episodes[0].id, spec)).run()

    assert asyncio.run(fork()).status == "succeeded"
    assert ids(sweep(store, [task(tmp_path)], ["idle"], name="other")).isdisjoint(ids(first))
    assert sweep(store) == first
    assert [(s.name, s.cells, s.scored) for s in store.sweeps()] == [("other", 1, 1), ("s", 1, 1)]


def test_a_condition_brings_the_scripted_team_as_a_reference(store, tmp_path):
    def rows(found):
        return {
            (c.team.label, c.condition, c.team.reference, c.episode.status) for c in found.cells
        }

    alone = {("idle", "full", False, "failed")}
    assert rows(sweep(store, [task(tmp_path)], ["idle"])) == alone
    assert rows(sweep(store, conditions=["no-chat"])) == alone | {
        ("idle", "no-chat", False, "failed"),
        ("scripted", "full", True, "succeeded"),
        ("scripted", "no-chat", True, "succeeded"),
    }
    assert drop_from_sweep(store, "s", ["No-Chat"]) == 3
    assert rows(store.sweep("s")) == alone
    named = sweep(store, teams=["scripted"], conditions=["no-chat"])
    assert not any(team.reference for team in named.teams)
    assert store.count_episodes() == 4


def test_what_a_condition_does_not_allow_is_left_out_and_said(store, tmp_path):
    notes, conditions = Notes(), ["full", "shared-plan"]
    found = sweep(store, [task(tmp_path)], ["idle"], conditions=conditions, observer=notes)
    assert [(cell.team.label, cell.condition) for cell in found.cells] == [("idle", "full")]
    assert "Left out: `idle` under `shared-plan`" in notes
    with pytest.raises(InputError, match="nothing to play"):
        sweep(store, conditions=["shared-plan"])


def test_a_team_can_name_roles_that_only_some_tasks_have(store, tmp_path):
    tasks = [task(tmp_path), task(tmp_path, "other", seats=["bob"])]
    (file := tmp_path / "mixed.yaml").write_text("model: idle\nroles: {bob: scripted}")
    assert statuses(sweep(store, tasks, [str(file)])) == ["failed", "succeeded"]
    with pytest.raises(InputError, match="role `bob`, which none of its tasks has"):
        sweep(store, tasks[:1], [str(file)], name="other")


def test_an_imported_sweep_is_never_played_on(store, tmp_path):
    found = sweep(store, [task(tmp_path)], ["idle"])
    with store.database.writing() as connection:
        sweeps.write(connection, replace(found, origin="import"))
    with pytest.raises(Conflict, match="was imported"):
        sweep(store, seeds=[5])
