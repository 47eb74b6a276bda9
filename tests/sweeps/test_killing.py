"""Real commands, worker processes and a real cluster, killed in mid-write."""

import json
import signal

import pytest

from app.store import Store
from app.sweeps.plan.design import SweepDesign, SweepGrid
from app.sweeps.reports import report_of
from app.sweeps.run import run_sweep
from engine.teams.parsing import parse_team
from tasks.loading import find_task
from tests.cli.command import agentworld, finished
from tests.store.episodes import wait_until
from tests.sweeps.killing import dask_cluster, killed_and_resumed, outcome, sweep_process
from tests.sweeps.sweeping import statuses, task_file

TASKS, TEAM, SEEDS = (
    ("magic-staff", "fever-cure", "star-chart"),
    "scripted:noise=0.3",
    (0, 1, 42, 314),
)
FLAGS = ["night", "--team", TEAM, "--seeds", "0,1,42,314", "--concurrency", 2]
FLAGS += [word for id_ in TASKS for word in ("--task", id_)]


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    design = SweepDesign(
        "night", [SweepGrid([*map(find_task, TASKS)], [parse_team(TEAM)], seeds=SEEDS)]
    )
    with Store.open(f"sqlite:///{tmp_path_factory.mktemp('whole') / 'whole.db'}") as store:
        run_sweep(store, design, workers=1)
        whole = outcome(store, "night")
    assert (whole.episodes, whole.resumes) == (12, 0)
    assert len({tuple(hashes) for hashes in whole.hashes.values()}) == 12
    return whole


def test_a_sweep_killed_three_times_has_the_episodes_of_an_unbroken_one(store, unbroken):
    # Worker processes are slow to start, so only the first command has them.
    commands = [[*FLAGS, "--workers", workers] for workers in (2, 1, 1, 1)]
    report = killed_and_resumed(store, commands, unbroken.actions)
    assert (found := outcome(store, "night")) == unbroken
    assert found.resumes >= 1
    assert [(row["episodes"], row["scored"]) for row in report["rows"]] == [(12, 12)]


@pytest.mark.long
def test_so_has_one_on_dask_and_postgresql_that_also_loses_a_worker(postgres, unbroken, tmp_path):
    with Store.open(postgres.new_database()) as store, dask_cluster(tmp_path) as cluster:
        commands = [[*FLAGS, "--dask", cluster.address]] * 4
        report = killed_and_resumed(store, commands, unbroken.actions, cluster)
        assert (found := outcome(store, "night")) == unbroken
    assert found.resumes >= 1
    assert [(row["episodes"], row["scored"]) for row in report["rows"]] == [(12, 12)]
    assert "test-only-password" not in (tmp_path / "dask.log").read_text()


CRASHES_ONCE = """
import os, pathlib

class Agent:
    def __init__(self, briefing): pass

    def act(self, observation):
        print("This must not reach the pipe.")
        try:
            pathlib.Path(__file__).with_suffix(".crashed").touch(exist_ok=False)
        except FileExistsError:
            return {"tool": "sleep", "args": {}}
        os.kill(os.getpid(), 9)
"""


def test_a_file_is_played_in_a_users_folder_though_a_worker_process_dies(store, tmp_path):
    task_file(tmp_path)
    (tmp_path / "agent.py").write_text(CRASHES_ONCE)
    for module in ("app", "engine", "tasks", "json"):
        (tmp_path / f"{module}.py").write_text("raise SystemExit('imported the wrong module')")
    (tmp_path / "night.yaml").write_text("tasks: walk.yaml\nteams: agent.py:Agent\nseeds: 1-4")
    out, err = agentworld(
        "sweep", "night.yaml", "--workers", 2, "--json", cwd=tmp_path, preload=None
    )
    assert (statuses(store.sweep("night")), store.count_episodes()) == (["failed"] * 4, 4)
    assert "A worker process ended, with status -9" in err
    assert json.loads(out) == json.loads(json.dumps(report_of(store, "night").as_json()))


# With it, a long episode cannot end before the signal comes, however busy the machine is.
UNHURRIED = """
import time

class Agent:
    def __init__(self, briefing): pass

    def act(self, observation):
        time.sleep(0.1)
        return {"tool": "sleep", "args": {}}
"""


def test_ctrl_c_stops_every_episode_and_still_reports(store, tmp_path):
    (tmp_path / "agent.py").write_text(UNHURRIED)
    team = f"{tmp_path / 'agent.py'}:Agent"
    flags = ["s", "--task", task_file(tmp_path, rounds=1000), "--team", team, "--seeds", "1-4"]
    with sweep_process(store, [*flags, "--concurrency", 2, "--workers", 1]) as process:
        wait_until(lambda: store.count_episodes(status="running") == 2)
        process.send_signal(signal.SIGINT)
        out, err = finished(process, 1)
    assert "Stopped by Ctrl-C." in {info.reason for info in store.episodes(status="stopped")}
    assert not store.count_episodes(status="running")
    assert "not begun" in err
    assert '"rows"' in out
