"""`agentworld workflow`, and stored workflow episodes."""

import json
from pathlib import Path

import msgspec
import pytest
from typer.testing import CliRunner

from app.cli import cli
from app.episodes import verify_episode
from app.replay.turn_detail import read_turn
from app.store import Store
from app.sweeps.plan.design import SweepDesign, SweepGrid
from app.sweeps.run import run_sweep
from app.sweeps.transfer import pairings, transfer_report
from engine import events as ev
from engine.errors import InputError
from engine.teams.parsing import parse_team
from engine.workflow.lead import LEAD_MODES
from tasks.loading import find_task
from tests.cli.command import episode_of, started
from tests.loopback import Loopback, Request
from tests.store.episodes import controls, of_kind, resume, run, spec_of, unbroken, wait_until
from tests.workflow.mocks import is_leads, staff_team
from tests.workflow.playing import BURNING, FIRE, course
from tests.worlds import task_data

EXAMPLE = Path(__file__).parents[2] / "docs/examples/staff-workflow.yaml"


@pytest.fixture
def store():
    with Store.open() as store:
        yield store


def workflow(*arguments):
    result = CliRunner().invoke(cli, ["workflow", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_a_killed_workflow_episode_resumes(store):
    flags = ("--lead", "scripted", "--team", "scripted:noise=0.2", "--mode", "dynamic")
    with started("workflow", "run", "magic-staff", *flags, "--seed", 1, "--pace", 0.1) as process:
        id_ = episode_of(process)
        wait_until(lambda: store.episode(id_).actions >= 3)
    assert store.episode(id_).status == "stopped"
    info = resume(store, id_, pace=0)

    log = store.log(id_)
    whole = unbroken(spec_of("dynamic:scripted,scripted:noise=0.2", seed=1, rounds=None))
    assert (info.status, controls(log)) == ("succeeded", ["resume"])
    assert course([event for event in log if not isinstance(event, ev.Control)]) == course(whole)
    assert verify_episode(store, info).matches


def test_a_workflow_is_written_edited_and_run_again(store, tmp_path):
    plan = tmp_path / "plan.yaml"
    workflow("write", "magic-staff", "--lead", "scripted", "-o", plan)
    assert "succeeded" in workflow("run", "magic-staff", "--workflow", plan)
    assert workflow("write", "--from", store.episodes()[0].id) == plan.read_text()

    plan.write_text(plan.read_text().replace("Harvest oak twice.", "Harvest oak once."))
    assert "failed. The workflow has ended." in workflow("run", "magic-staff", "--workflow", plan)
    assert "succeeded" in workflow("run", "magic-staff", "--workflow", EXAMPLE)
    with pytest.raises(InputError, match="takes the place of --lead"):
        workflow("run", "magic-staff", "--workflow", plan, "--lead", "scripted")


def test_a_models_workflow_moves_to_other_workers_and_its_prompts_can_be_read(store, tmp_path):
    plan = tmp_path / "plan.json"
    with Loopback(staff_team) as server:
        workflow("write", "magic-staff", "--lead", "openai/a", "--api-base", server.url, "-o", plan)
        flags = ("--workflow", plan, "--team", "openai/b", "--api-base", server.url)
        assert "succeeded" in workflow("run", "magic-staff", *flags)
        assert [r.body["model"] for r in server.requests if is_leads(r)] == ["a"]

        del server.requests[:]
        info = run(store, spec_of("dynamic:openai/a", api_base=server.url, rounds=8))
    log = store.log(info.id)
    asked = of_kind(log, ev.TurnEvent | ev.WorkerEnd | ev.WorkflowStart)
    turns = [read_turn(store, info.id, event.seq) for event in asked]
    shown = [Request("", {}, call.request).text for turn in turns for call in turn.calls]
    assert shown == [request.text for request in server.requests]
    for turn in (turn for turn in turns if turn.seat and turn.calls):
        assert turn.calls[0].request["messages"][0]["content"].endswith(turn.brief)


def test_transfer_gives_each_sources_gain_over_the_executors_own_lead(store, tmp_path):
    for name, events in (("calm", []), ("fire", BURNING)):
        data = task_data(**FIRE, events=events)
        (tmp_path / f"{name}.yaml").write_text(json.dumps(data))
    tasks = ("--task", tmp_path / "calm.yaml", "--task", tmp_path / "fire.yaml")
    teams = ("--source", "scripted", "--executor", "scripted")
    text = workflow("transfer", *tasks, *teams, "--seeds", "1,2", "--concurrency", 1)
    pairs = pairings([parse_team("scripted")], [parse_team("scripted")], LEAD_MODES, calls=None)
    own, static = msgspec.to_builtins(transfer_report(store, "transfer", pairs))["rows"]

    assert (own["is_baseline"], own["gain"], own["score"]["value"]) == (True, None, 100)
    assert (own["calls_per_task"], static["calls_per_task"]) == (2.5, 1)
    infos = store.episodes(team="static:scripted")
    workers = sum(len(of_kind(store.log(info.id), ev.WorkerStart)) for info in infos)
    score = 100 * sum(info.partial for info in infos) / 4
    assert (static["resolved"]["value"], static["workers_per_call"]) == (0.5, workers / 4)
    gain = static["gain"]
    assert (gain["value"], gain["pairs"], gain["clusters"]) == (pytest.approx(score - 100), 4, 2)
    assert gain["low"] < gain["value"] < gain["high"]

    assert "baseline" in text and f"{score - 100:+.1f} [" in text
    assert workflow("transfer", *tasks, *teams, "--seeds", "1,2") == text
    assert store.count_episodes() == 8


def test_transfer_counts_the_leads_tokens_and_pools_a_source_over_executors(store):
    with Loopback(staff_team) as server:
        model, scripted, idle = (
            parse_team(t, server.url) for t in ("openai/a", "scripted", "idle")
        )
        pairs = pairings([model], [model, scripted, idle], ["static"], calls=None)
        grid = SweepGrid([find_task("magic-staff")], [pair.team for pair in pairs])
        run_sweep(store, SweepDesign("t", [grid]), concurrency=1)
    found = transfer_report(store, "t", pairs)
    rows = {row.team: row for row in found.rows}
    assert sum(row.tokens for row in found.rows) == 110 * len(server.requests)
    # The mock's sentences are not a scripted worker's, and idle workers cannot lead themselves.
    assert [row.gain and row.gain.value for row in found.rows] == [None, 0, None, -100, None]
    assert (rows["static:openai/a,scripted"].tokens, rows["dynamic:scripted"].cost) == (110, 0)
    assert rows["static:openai/a"].cost is None
    [pooled] = found.sources
    assert (pooled.executors, pooled.gain.value, pooled.gain.pairs) == (2, -50, 2)
