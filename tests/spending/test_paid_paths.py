"""Every way to spend, against a mock model at $1 a call: its requests are the dollars spent."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.store import Store
from engine.errors import InputError
from tests.cli.command import in_process, json_in_process
from tests.loopback import HANG, Loopback, calls, in_turn, says
from tests.serving import serving
from tests.sweeps.sweeping import Notes, model, statuses, sweep, task, task_file

# The mock's ten tokens out cost $1, and so does an attempt at its estimate.
DOLLAR = {"price": {"input": 0, "output": 100_000}, "max_tokens": 10}


@pytest.fixture
def server():
    with Loopback(in_turn()) as mock:
        yield mock


@pytest.fixture
def team(tmp_path, server):
    return model(tmp_path, server, **DOLLAR)


@pytest.fixture
def team_file(tmp_path, team):
    return tmp_path / "mock.team.yaml"


@pytest.fixture
def long_task(tmp_path):
    return task(tmp_path, rounds=30, seats=("ann", "bob", "cy"))


def test_run_resume_and_fork_stop_at_their_caps(capfd, server, team_file, long_task):
    flags = (long_task.path, "--team", team_file, "--turns", "simultaneous")
    id_ = json_in_process(capfd, "run", *flags, "--max-cost", 5, status=1)["episode"]
    assert len(server.requests) == 5
    assert json_in_process(capfd, "resume", id_, "--max-cost", 7, status=1)["cost"] == 7
    assert json_in_process(capfd, "fork", id_, "--at", 3, status=1)["cost"] == 7
    assert len(server.requests) == 14


def test_an_episode_that_its_sweeps_cap_stopped_waits_for_a_higher_one(
    capfd, store, server, team, long_task
):
    [stopped] = sweep(store, [long_task], [team], max_cost=5).episodes
    for flags in ((), ("--max-cost", 100), ("--no-cap",)):
        _, err = in_process(capfd, "resume", stopped.id, *flags, status=2)
        assert "cost cap of $5 is reached" in err
        assert "agentworld sweep s --max-cost" in err
    with serving(store.database.secret_url) as served:
        refused = served.http.post(f"/api/episodes/{stopped.id}/resume")
        assert (refused.status_code, "cap of $5" in refused.json()["detail"]) == (409, True)
        assert (store.episode(stopped.id), len(server.requests)) == (stopped, 5)

        with sqlite3.connect(store.database.name) as connection:
            connection.execute("UPDATE sweep SET max_cost = 8")
        served.http.post(f"/api/episodes/{stopped.id}/resume").raise_for_status()
        assert (served.ended(stopped.id).cost, len(server.requests)) == (8, 8)


def test_two_commands_on_one_sweep_share_its_cap(url, server, team, long_task):
    def command(seeds):
        with Store.open(url) as store:
            sweep(store, [long_task], [team], seeds=seeds, max_cost=40, order="simultaneous")

    with Store.open(url), ThreadPoolExecutor() as pool:
        list(pool.map(command, [range(4), range(4, 8)]))
    assert len(server.requests) == 40


def test_a_cap_that_is_given_later_counts_what_was_spent_without_one(store, server, team, tmp_path):
    sweep(store, [task(tmp_path)], [team], seeds=range(2))
    sweep(store, seeds=range(9), max_cost=7)
    assert len(server.requests) == 7


def test_a_cap_that_another_command_lowers_holds_from_the_next_episode(
    store, server, team, tmp_path
):
    def lower_it(request):
        with sqlite3.connect(store.database.name) as connection:
            connection.execute("UPDATE sweep SET max_cost = 5")
        return calls("sleep")

    server.respond = lower_it
    sweep(store, [task(tmp_path)], [team], seeds=range(9), concurrency=1)
    assert len(server.requests) == 5


def test_the_server_takes_caps_to_start_resume_and_fork(server, team, long_task):
    with serving(teams=[team], tasks=[long_task]) as served:
        id_ = served.start("walk", team="mock", max_cost=3)
        assert served.ended(id_).cost == 3
        served.http.post(f"/api/episodes/{id_}/resume", json={"max_cost": 5}).raise_for_status()
        assert served.ended(id_).cost == 5
        fork = served.http.post(f"/api/episodes/{id_}/fork", json={"at": 2, "max_cost": 2})
        assert served.ended(fork.json()["id"]).cost == 2
        assert len(server.requests) == 7

        # The form has a cap of its own, which nobody has to think of.
        assert 'name="max_cost"' in served.http.get("/").text
        started = served.http.post("/episodes", data={"task": "walk", "team": "mock", "pace": 0})
        assert served.ended(started.headers["location"].split("/")[2]).cost == 5

        asked = {
            "estimate": {"task": "walk", "team": "mock"},
            f"{id_}/resume/estimate": None,
            f"{id_}/fork/estimate": {"at": 2},
        }
        costs = [served.http.post(f"/api/episodes/{k}", json=v).json() for k, v in asked.items()]
        assert [found["cost"] for found in costs] == pytest.approx([90, 85, 88])
        page = served.http.post("/episodes", data={"task": "walk", "team": "mock", "estimate": 1})
        assert (page.status_code, "Cost: $90.00" in page.text) == (200, True)
        assert (len(server.requests), served.store.count_episodes()) == (12, 3)


def test_a_lead_and_a_shared_plan_are_held_to_the_cap(capfd, server, team_file, long_task):
    server.respond = lambda request: says("No workflow, but a fine plan.")
    for words, cap in (
        (("workflow", "write", long_task.path, "--lead", team_file), 2),
        (("workflow", "run", long_task.path, "--team", team_file), 2),
        (("run", long_task.path, "--team", team_file, "--condition", "shared-plan"), 1),
    ):
        server.requests.clear()
        assert json_in_process(capfd, *words, "--dry-run")["cost"] > 0
        out, err = in_process(capfd, *words, "--max-cost", cap, status=1)
        assert (len(server.requests), f"cap of ${cap} is reached" in out + err) == (cap, True)


def test_workflow_transfer_is_held_to_the_cap(capfd, server, team_file, long_task):
    flags = ("--source", "scripted", "--executor", team_file, "--task", long_task.path)
    in_process(capfd, "workflow", "transfer", *flags, "--max-cost", 4, status=1)
    assert len(server.requests) == 4


def test_attempts_that_time_out_count_at_their_estimate_across_resumes(capfd, tmp_path, long_task):
    with Loopback(lambda request: HANG) as server:
        model(tmp_path, server, **DOLLAR, timeout=0.05)
        flags = (long_task.path, "--team", tmp_path / "mock.team.yaml", "--max-cost", 2)
        id_ = json_in_process(capfd, "run", *flags, status=1)["episode"]
        ends = [json_in_process(capfd, "resume", id_, status=1) for _ in range(2)]
    assert [end["status"] for end in ends] == ["error", "stopped"]
    assert "with $2 spent" in ends[1]["reason"]


def test_a_sweep_stops_a_team_with_no_price_after_one_call_and_plays_the_others(
    store, server, team, tmp_path
):
    teams, notes = [model(tmp_path, server, "unpriced"), team], Notes()
    terms = {"seeds": range(3), "max_cost": 50, "concurrency": 1, "observer": notes}
    found = sweep(store, [task(tmp_path)], teams, **terms)
    assert statuses(found) == ["stopped", None, None, *["failed"] * 3]
    assert [request.body["model"] for request in server.requests].count("unpriced") == 1
    assert "openai/unpriced has no known price. Give it a price" in notes


def test_a_cap_refuses_a_python_agent_unless_it_is_said_to_be_free(capfd, store, tmp_path):
    (tmp_path / "mine.py").write_text(
        "class A:\n    def __init__(self, b): pass\n    def act(self, o): return {'tool': 'sleep'}"
    )
    walk, agent = task_file(tmp_path), f"{tmp_path / 'mine.py'}:A"
    for cap in ("--max-cost", "--max-tokens"):
        _, err = in_process(capfd, "run", walk, "--team", agent, cap, 5, status=2)
        assert "price: {input: 0, output: 0}" in err
    with pytest.raises(InputError, match="A cap cannot be held"):
        sweep(store, [task(tmp_path)], [agent], max_cost=5)
    assert store.count_episodes() == 0

    free = tmp_path / "free.yaml"
    free.write_text(json.dumps({"model": "mine.py:A", "price": {"input": 0, "output": 0}}))
    assert json_in_process(capfd, "run", walk, "--team", free, "--max-cost", 5)["actions"] == 2


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("run magic-staff --deadline 5", "--deadline is for remote seats"),
        ("run magic-staff --api-base http://127.0.0.1:9/v1", "`scripted` has no model"),
        ("workflow write --from abc --max-cost 1", "--from calls no model"),
        ("workflow write magic-staff -o plan.csv", "End the name in .yaml"),
        ("workflow write magic-staff --max-cost 0", "a number of dollars above 0"),
    ],
)
def test_a_flag_that_would_do_nothing_is_refused(capfd, words, said):
    assert said in in_process(capfd, *words.split(), status=2)[1]


def test_writing_variants_is_held_to_the_cap(capfd, server, team_file, tmp_path):
    server.respond = lambda request: says("Make it harder.")
    words = ("tasks", "augment", "magic-staff", "--seed", 2, "--model", team_file, "-o", tmp_path)
    planned = json_in_process(capfd, *words, "--dry-run")
    assert [planned[key] for key in ("cost_low", "cost", "cost_high")] == [1, 2, 4]
    _, err = in_process(capfd, *words, "--max-cost", 3, status=1)
    assert (len(server.requests), "cap of $3 is reached" in err) == (3, True)
