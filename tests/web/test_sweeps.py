"""Sweeps that requests start, pause and continue, with a mock model at a cent a call."""

import html
import re
import shlex
import threading
from contextlib import suppress
from importlib import import_module

import httpx
import psutil
import pytest

from app.store import Store
from app.store.jobs import PROCESS_GONE
from app.sweeps.execution.local_backend import cores
from app.sweeps.plan import SweepDesign, SweepGrid
from app.sweeps.plan.planner import make_plan
from app.web.background import Launcher
from engine.teams import parse_team, with_full_paths
from tasks.loading import shipped_task
from tests.cli.command import in_process
from tests.loopback import Loopback, calls, fails
from tests.serving import PATIENCE, serving, wait_until
from tests.sweeps.sweeping import CALLS, CENT, model, sweep, task
from tests.web.test_serve import serve

PAID = {"name": "s", "tasks": ["walk"], "teams": ["mock"], "seeds": "0-2"}
RUN = {"state": "running"}


@pytest.fixture
def mock(monkeypatch):
    """It answers only while its `open` is set."""
    monkeypatch.setenv("OPENAI_API_KEY", "mock-key-for-tests")

    def respond(_):
        assert server.open.wait(PATIENCE)
        return calls("sleep")

    with Loopback(respond) as server:
        server.open = threading.Event()
        server.open.set()
        yield server
        server.open.set()


@pytest.fixture
def offers(tmp_path, mock):
    return {"teams": [model(tmp_path, mock, price=CENT)], "tasks": [task(tmp_path)]}


@pytest.fixture
def served(offers):
    with serving(**offers) as server:
        yield server


def start(served, status=201, **request):
    response = served.http.post("/api/sweeps", json=request)
    assert response.status_code == status, response.text
    return response.json()


def put(served, status=200, name="s", **request):
    response = served.http.put(f"/api/sweeps/{name}/state", json=request)
    assert response.status_code == status, response.text
    return response.json()


def state_once(served, *states):
    def reached():
        found = served.http.get("/api/sweeps/s/state").json()
        return found["state"] in states and found

    return wait_until(reached)


def ended(served):
    return state_once(served, "stopped", "complete")


def test_a_paid_sweep_starts_only_with_a_cap_or_the_word_that_it_has_none(served, mock):
    estimate = served.http.post("/api/sweeps/estimate", json=PAID).json()
    assert (estimate["episodes"], estimate["calls"]) == (3, 3 * CALLS)
    assert "Give it a cost cap" in start(served, 400, **PAID)["detail"]
    assert "not both" in start(served, 400, **PAID, max_cost=1, no_cap=True)["detail"]
    assert (served.store.sweeps(), mock.requests) == ([], [])

    assert start(served, **PAID, no_cap=True)["max_cost"] is None
    assert ended(served)["state"] == "complete"
    assert len(mock.requests) == 3 * CALLS


def test_the_same_request_again_starts_nothing_and_another_cannot_take_the_name(served, mock):
    mock.respond = lambda _: fails(401, "Incorrect API key.")
    start(served, **PAID, max_cost=1)
    state = ended(served)
    assert "No more episodes are begun for the team `mock`" in state["reason"]
    made = len(mock.requests)

    assert start(served, 200, **PAID, max_cost=1) == state
    for change in ({"seeds": "0-1"}, {"seeds": "0-3"}, {"max_cost": 2}, {"teams": ["idle"]}):
        assert "already" in start(served, 409, **PAID | {"max_cost": 1} | change)["detail"]
    assert (ended(served), len(mock.requests)) == (state, made)


def test_a_cap_stops_it_and_a_stale_request_cannot_make_it_go_on(served, mock):
    start(served, **PAID, max_cost=0.01)
    capped = ended(served)
    assert capped["is_at_cap"]
    assert "Give a cap above" in put(served, 400, **RUN)["detail"]

    mock.open.clear()
    made, press = len(mock.requests), RUN | {"max_cost": 1, "version": capped["version"]}
    assert put(served, **press) == put(served, **press)
    wait_until(lambda: len(mock.requests) > made)
    assert "pause the sweep first" in put(served, 400, **RUN, max_cost=0.5)["detail"]
    assert put(served, state="paused")["state"] == "pausing"
    mock.open.set()
    paused, made = ended(served), len(mock.requests)
    assert "has changed" in put(served, 409, **press)["detail"]
    assert (put(served, state="paused"), len(mock.requests)) == (paused, made)

    put(served, **RUN, version=paused["version"])
    assert ended(served)["state"] == "complete"
    assert len(mock.requests) == 3 * CALLS


def test_a_cap_that_is_raised_while_it_runs_lets_it_finish(served, mock):
    mock.open.clear()
    start(served, **PAID, max_cost=0.01)
    wait_until(lambda: mock.requests)
    put(served, **RUN, max_cost=1)
    mock.open.set()
    assert ended(served)["state"] == "complete"
    assert len(mock.requests) == 3 * CALLS


def test_a_raised_cap_does_not_resume_an_episode_that_was_stopped(served, mock):
    mock.open.clear()
    start(served, **PAID | {"seeds": "0"}, max_cost=1)
    wait_until(lambda: mock.requests)
    (episode,) = served.store.episodes(status="running", team="mock")
    put(served, **RUN, max_cost=2)
    assert served.http.post(f"/api/work/{episode.id}/stop").status_code == 202
    mock.open.set()
    assert ended(served)["state"] == "stopped"
    assert len(mock.requests) < CALLS


def test_after_a_restart_it_says_why_it_stopped_and_waits_to_be_asked(url, offers, mock):
    mock.open.clear()
    with serving(url, **offers) as served:
        start(served, **PAID, no_cap=True)
        wait_until(lambda: mock.requests)
        served.server.should_exit = True
        wait_until(lambda: served.app.state.launcher.sweeps.state("s").state == "pausing")
        mock.open.set()
    made = len(mock.requests)
    with serving(url, **offers) as served:
        assert ended(served)["reason"] == "The server was shut down."
        assert "The server was shut down." in served.http.get("/sweeps/s").text
        assert "Give it a cost cap" in put(served, 400, **RUN)["detail"]
        assert len(mock.requests) == made
        put(served, **RUN, max_cost=1)
        assert ended(served)["state"] == "complete"
    assert len(mock.requests) == 3 * CALLS


def test_the_page_says_why_a_sweep_waits(tmp_path, mock):
    mock.respond = lambda _: fails(429, "Slow down.", headers={"retry-after": "30"})
    with serving(teams=[model(tmp_path, mock, retries=2)], tasks=[task(tmp_path)]) as served:
        start(served, **PAID | {"seeds": "0"}, no_cap=True)
        wait_until(lambda: "Attempt 2 follows" in served.http.get("/parts/sweeps/s/progress").text)


def test_a_sweeps_judge_needs_a_cap_and_names_no_file(served, offers, tmp_path, mock):
    sweep(served.store, offers["tasks"], ["idle"])
    for fields, status, words in (
        ({"max_cost": ""}, 422, "Give the judge a cost cap"),
        ({"max_cost": "nan"}, 422, "Cost cap"),
        ({"judge": str(tmp_path / "mock.team.yaml")}, 422, "plain model name"),
        ({"judge": "scripted"}, 422, "judge"),
        ({}, 200, "nothing left to do"),
    ):
        said = served.http.post("/sweeps/s/judge", data={"judge": "mock", "max_cost": 1} | fields)
        assert (said.status_code, words in said.text) == (status, True), said.text
    assert mock.requests == []


def test_a_request_names_no_file_code_or_endpoint(served, tmp_path):
    for change in (
        {"teams": [str(tmp_path / "mock.team.yaml")]},
        {"teams": ["agent.py:Agent"]},
        {"teams": [f"static:{tmp_path / 'mock.team.yaml'}"]},
        {"tasks": [str(tmp_path / "walk.yaml")]},
        {"tasks": ["shares@200"]},
        {"suites": [str(tmp_path)]},
        {"name": "sweep.yaml"},
        {"api_base": served.url},
    ):
        for route in ("/api/sweeps", "/api/sweeps/estimate"):
            response = served.http.post(route, json=PAID | {"max_cost": 1} | change)
            assert response.status_code in (400, 404, 422), change
    assert served.store.sweeps() == []


def test_a_commands_sweep_goes_on_only_with_what_the_server_offers(served, offers, tmp_path, mock):
    def planned(name, tasks, teams, **more):
        design = SweepDesign(name, [SweepGrid(tasks, teams, **more)], max_cost=1)
        make_plan(served.store, design, keep=True)

    (tmp_path / "other").mkdir()
    unoffered = model(tmp_path / "other", mock, price=CENT, temperature=0.5)
    planned("team", offers["tasks"], [unoffered])
    planned("stranger", [shipped_task("magic-staff")], [parse_team("idle")], strangers=[unoffered])
    planned("task", [task(tmp_path / "other")], offers["teams"])
    for name, what in (("team", "team `mock`"), ("stranger", "team `mock`"), ("task", "`walk`")):
        assert what in put(served, 409, name, **RUN)["detail"]
        assert f"agentworld sweep {name}" in served.http.get(f"/sweeps/{name}").text
    assert mock.requests == []

    planned("s", offers["tasks"], offers["teams"])
    put(served, **RUN)
    assert ended(served)["state"] == "complete"


def test_going_on_takes_no_scored_episode_out_of_the_report(served, offers, tmp_path):
    sweep(served.store, offers["tasks"], ["idle"])
    make_plan(served.store, SweepDesign("s", [SweepGrid(seeds=[1])]), keep=True)
    task(tmp_path, title="Edited")
    assert "1 scored episode" in put(served, 409, **RUN)["detail"]
    assert served.store.sweeps()[0].scored == 1


def test_a_killed_server_leaves_no_worker():
    request = {"name": "s", "tasks": ["magic-staff"], "teams": ["random"], "seeds": "0-999"}
    with serve("--no-browser") as (process, (home, *_)), Store.open() as store:
        httpx.post(
            f"{home.partition('?')[0]}api/sweeps", json=request, trust_env=False, timeout=PATIENCE
        )
        server = psutil.Process(process.pid)
        wait_until(lambda: len(server.children()) >= 2 or cores() == 1)
        workers = server.children()
        process.kill()
        wait_until(lambda: not any(map(is_alive, workers)))
        state = Launcher(store).sweeps.state("s")
    assert (state.state, state.reason) == ("stopped", PROCESS_GONE)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize(
    "fields",
    [
        {"name": "1e3", "tasks": ["walk", "magic-staff"], "teams": ["mock", "static:scripted"]}
        | {"conditions": ["full"], "terms": "rounds = 3 + no-chat", "seeds": "010, 1-2"}
        | {"repeats": "2", "turns": "simultaneous", "max_cost": "$0.00001"},
        {"name": "no", "tasks": ["muster"], "climb": "true", "models": "idle, openai/gpt-4o-mini"}
        | {"conditions": ["single-agent"], "seeds": "7", "max_cost": "5", "no_cap": "true"},
    ],
)
def test_the_forms_file_and_command_give_the_same_sweep(
    fields, offers, tmp_path, monkeypatch, capfd
):
    """Each is planned in another folder and database. Nothing is played."""
    planned = []

    def plan_only(store, design, observer=None, **_):
        plan = make_plan(store, design, keep=False)
        planned.append(plan.sweep)
        if observer:
            observer.begin(plan)

    monkeypatch.setattr("app.web.background.sweep_launcher.run_sweep", plan_only)
    monkeypatch.setattr(import_module("app.cli.sweep.progress"), "play_with_progress", plan_only)
    monkeypatch.setattr(import_module("app.cli.sweep.render"), "show_report", lambda *_: None)
    monkeypatch.chdir(tmp_path)
    with serving(**offers, team_sources={"mock": with_full_paths("mock.team.yaml")}) as served:
        page = served.http.get("/parts/new-sweep", params=fields).text
        assert served.http.post("/sweeps", data=fields).status_code == 303
    file, command = map(html.unescape, re.findall(r'<pre id="as-\w+">(.*?)</pre>', page, re.S))
    (folder := tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(folder)
    (folder / "saved.yaml").write_text(file)
    for words in (["sweep", "saved.yaml"], shlex.split(command.replace("\\\n", ""))[1:]):
        in_process(capfd, *words, status=1)

    from_form, *others = (vars(one) | {"created_at": None} for one in planned)
    assert others == [from_form, from_form]
