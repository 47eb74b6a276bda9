"""Commands, files, seats and pages under a limited channel and on the ladder."""

import asyncio
import json
import re

import networkx as nx
import pytest

from annotation.judge.client import action_lines
from annotation.record import Record
from app.analysis import search_chat
from app.pettingzoo import parallel_env
from app.seats.client import open_seat
from app.seats.mcp_server import _SeatTools
from app.store import Store
from engine import events as ev
from engine.families import FAMILIES
from engine.runtime import Setup, play_in_memory
from engine.teams import parse_team
from tasks.loading import shipped_task
from tests.cli.command import in_process, json_in_process
from tests.databases import migrated
from tests.serving import serving
from tests.worlds import task_data

LEVELS = ("shares@6", "muster@4", "supply@4")
LIMITS = "links=line+allowance=150+delay=2+loss=0.25"


@pytest.fixture
def use(tmp_path, monkeypatch):
    """Switches to a new database."""

    def switch(name):
        monkeypatch.setenv("AGENTWORLD_DB", migrated(f"sqlite:///{tmp_path / name}.db"))

    monkeypatch.chdir(tmp_path)
    switch("first")
    return switch


@pytest.fixture(scope="module")
def served():
    with serving() as server:
        yield server


def stored(id_):
    with Store.open() as store:
        return Record(store.log(id_))


def deliveries(record):
    return [record.deliveries.describe(action.number) for action in record.actions]


@pytest.mark.parametrize(
    "arguments", [*([task] for task in LEVELS), ["magic-staff", "--condition", LIMITS]]
)
def test_an_episode_keeps_its_deliveries_in_every_file(use, capfd, monkeypatch, arguments):
    monkeypatch.setenv("AGENTWORLD_SALT", "" if arguments[0] != "muster@4" else "a private salt")
    id_ = json_in_process(capfd, "run", *arguments, "--seed", 1)["episode"]
    record = stored(id_)
    for name in ("run.jsonl", "run_trajectory.json"):
        in_process(capfd, "export", id_, "-o", name)
    in_process(capfd, "export", id_, "-o", "run.graphml", "--method", "ledger")
    nodes = nx.read_graphml("run.graphml", node_type=int).nodes
    sent = {a.number: record.deliveries.reached(a.number) for a in record.actions if a.message}
    assert sent and {number: json.loads(nodes[number]["reached"]) for number in sent} == sent
    with Store.open() as store:
        assert {hit.action: hit.reached for hit in search_chat(store, "", limit=500).rows} == sent

    monkeypatch.delenv("AGENTWORLD_SALT")
    use("second")
    in_process(capfd, "import", "run.jsonl")
    in_process(capfd, "verify", id_)
    assert action_lines(stored(id_)) == action_lines(record)
    use("third")
    in_process(capfd, "import", "run_trajectory.json")
    with Store.open() as store:
        assert deliveries(stored(store.episodes()[0].id)) == deliveries(record)


@pytest.mark.parametrize(
    ("pattern", "damage", "problem"),
    [
        (r'"delivered":\[\[\d+', '"delivered":[[999', "names action 999, which has no message"),
        (r'"delivered":\[\[.*?\]\]', '"delivered":[]', "but was never delivered"),
        (r'"arrivals":\{"\w+"', '"arrivals":{"nobody"', "no neighbour of the sender"),
        (r'"transmission":', '"other":', "has a `delta.transmission`"),
        (r'0.25(,"private_links":false\}\})$', r"0\1", "not the task's"),
        (r'"flow":"runs"', '"flow":"wet"', "cannot be read"),
        (r'"digits":\{"\w+"', '"digits":{"nothing"', "which is no workshop"),
        (r'"choice":"\d+"', '"choice":7', "cannot be read"),
    ],
)
def test_a_damaged_file_is_refused_with_its_line(use, capfd, tmp_path, pattern, damage, problem):
    in_process(
        capfd, "export", json_in_process(capfd, "run", "shares@6")["episode"], "-o", "run.jsonl"
    )
    path = tmp_path / "run.jsonl"
    text, changes = re.subn(pattern, damage, path.read_text("utf-8"), count=1, flags=re.M)
    path.write_text(text, "utf-8")
    _, error = in_process(capfd, "import", path, status=2)
    assert changes and problem in error and "line " in error


@pytest.mark.parametrize("task", LEVELS)
def test_a_fork_delivers_what_was_in_transit_and_its_own_replacement(use, capfd, task):
    parent = stored(id_ := json_in_process(capfd, "run", task)["episode"])
    early = next(a for a in parent.actions if parent.deliveries.reached(a.number))
    at = parent.actions[early.number + 1]
    same = stored(json_in_process(capfd, "fork", id_, "--at", at.number)["episode"])
    assert same.end.state_hash == parent.end.state_hash
    assert deliveries(same) == deliveries(parent)

    change = ("--at", early.number, "--replace", "chat message=changed")
    fork = stored(fork_id := json_in_process(capfd, "fork", id_, *change)["episode"])
    reached = fork.deliveries.reached(early.number)
    assert set(parent.deliveries.reached(early.number)) <= set(reached)
    assert {a.seat for a in fork.actions if '"changed"' in a.observation} == set(reached)
    in_process(capfd, "verify", fork_id)


@pytest.mark.parametrize("task", LEVELS)
def test_a_remote_seat_is_told_only_its_own_things_and_resumes(served, task):
    seat, *others = shipped_task(task).scenario.seats
    id_ = served.start(task, seed=3, remote=[seat], deadline=0)
    link = served.http.post(f"/api/episodes/{id_}/seats/{seat}/link").json()["link"]
    with open_seat(link) as client:
        briefing, first = client.briefing(), asyncio.run(client.wait(60))
        client.act(1, "chat", {"message": "hello"})
        second = asyncio.run(client.wait(60))
        tools = asyncio.run(_SeatTools(client, 0, briefing).list_tools()).tools
        served.control(id_, "stop")
        served.ended(id_)
        assert served.http.post(f"/api/episodes/{id_}/resume").status_code == 200
        assert asyncio.run(client.wait(60)).observation == second.observation
    served.control(id_, "stop")
    served.ended(id_)

    log = served.store.log(id_)
    start, seen = log[0], second.observation
    assert briefing["channel"]["neighbours"] == start.channel.as_told_to(seat).neighbours
    own = [name for name, thing in start.state.items() if thing.get("owner") == seat]
    assert [thing["id"] for thing in first.observation["own"]] == own
    assert seen["in_sight"] == [] and seen["allowance"] == start.channel.allowance - 10
    delivered = next(event for event in log if isinstance(event, ev.RoundEnd)).delta.delivered
    actions = [event for event in log if isinstance(event, ev.Action)]
    arrived = [actions[number].message.text for number, to in delivered if to == seat]
    assert [message["text"] for message in seen["chat"]] == arrived
    private = [
        line for s in others for line in start.seats[s].brief.splitlines() if line[:2] == "- "
    ]
    assert private and not any(line in json.dumps([briefing, seen]) for line in private)
    final = {tool.name for tool in tools if tool.annotations.destructive_hint}
    assert final == {"complete", "craft_item" if task == "supply@4" else "commit"}


@pytest.mark.parametrize("task", LEVELS)
def test_pettingzoo_plays_the_seeds_instance_and_pays_only_at_the_end(task):
    setup = Setup(shipped_task(task).scenario, 1, "simultaneous")
    record, env = Record(play_in_memory(setup, parse_team("scripted"))), parallel_env(task)
    texts, infos = env.reset(seed=1)
    assert infos[env.agents[0]]["briefing"]["rounds"] == record.start.rounds
    rewards = []
    while env.agents:
        turns = [action for action in record.actions if action.round == len(rewards) + 1]
        assert all(texts[a.seat] == a.observation for a in turns)
        assert all(env.observation_space(seat).contains(texts[seat]) for seat in env.agents)
        texts, paid, *_, infos = env.step({a.seat: {"tool": a.tool, "args": a.args} for a in turns})
        rewards.append(paid[turns[0].seat])
    assert rewards == [0] * (record.end.round - 1) + [1]
    assert infos[turns[0].seat]["state_hash"] == record.end.state_hash


def test_the_task_commands_take_a_level(use, capfd):
    assert "shares@LEVEL" in in_process(capfd, "tasks", "list")[0]
    listed = [row["id"] for row in json_in_process(capfd, "tasks", "list", "--suite", "ladder")]
    assert listed == [f"{name}@{n}" for name, one in FAMILIES.items() for n in one.levels]
    start = stored(json_in_process(capfd, "run", "shares@6", "--seed", 1)["episode"]).start
    shown = json_in_process(capfd, "tasks", "show", "shares@6", "--seed", 1)
    assert (shown["rounds"], shown["briefing"]) == (start.rounds, start.briefing)
    text = in_process(capfd, "tasks", "show", "shares@6", "--seed", 1)[0]
    tables = [s for seat in start.seats.values() for s in seat.brief.splitlines() if "Rows:" in s]
    assert len(tables) == 6 and all(table in text for table in tables)
    [checked] = json_in_process(capfd, "tasks", "check", "shares@6")
    assert checked["certified"] and len(checked["instances"]) == 5
    assert checked["instances"][1]["allowance"] == start.channel.allowance


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("tasks augment shares@6 --seed 1", "has no variants"),
        ("workflow run shares@6", "workflow team cannot play"),
        ("workflow write shares@6", "workflow team cannot play"),
        ("tasks check shares@9999", "a level from"),
    ],
)
def test_what_cannot_take_a_ladder_task_says_why(use, capfd, command, reason):
    assert reason in in_process(capfd, *command.split(), status=2)[1]


def test_a_task_that_only_its_channel_keeps_from_a_proof_is_not_called_impossible(
    use, capfd, tmp_path
):
    seats = {"keeper": {"knows": [{"password": "store"}]}, "picker": {"skills": {"lockpicking": 5}}}
    chest = {"chest": "store", "at": "Camp", "password": 1, "skill": {"lockpicking": 5}}
    things, goal = [chest | {"holds": {"flax": 1}}], [{"holds": "flax"}]
    task = task_data(seats, things, goal, rounds=12, channel={"links": []})
    (tmp_path / "quiet.yaml").write_text(json.dumps(task), "utf-8")
    [row] = json_in_process(capfd, "tasks", "check", "quiet.yaml", status=1)
    assert row["status"] == "not proven" and "under `clear-channel`" in row["problems"][0]
    assert row["advice"][-1].startswith("Cut off: ")


def test_the_web_offers_each_family_up_to_its_shipped_levels(served):
    get = served.http.get
    assert get("/api/choices").json()["families"]["shares"]["levels"][0] == 6
    assert 'href="/tasks/muster@8"' in get("/tasks?suite=ladder").text
    assert '<option value="supply@8"' in get("/").text
    page = get("/tasks/shares@5").text
    assert "Talk is needed" in page and '<option value="shares@5" selected' in page
    assert get("/api/tasks/shares@5").json()["certified"] is True
    started = served.http.post("/episodes", data={"task": "shares@6", "pace": "0"})
    assert served.ended(started.headers["location"].split("/")[2]).status == "succeeded"
    for task, reason in (("shares@512", "--task shares@512"), ("shares@513", "a level from")):
        answers = get(f"/tasks/{task}"), served.http.post("/api/episodes", json={"task": task})
        assert all(answer.status_code == 400 and reason in answer.text for answer in answers)
        assert reason in served.http.post("/episodes", data={"task": task}).text
