"""`export --format chat`, against what a mock model's server received."""

import json
from pathlib import Path

import pytest

from app.analysis import graph_of
from app.store import Store
from engine import events as ev
from tests.loopback import Loopback, calls, in_turn, says
from tests.mock_judge import mock_judge
from tests.models.policy import staff_policy
from tests.workflow.mocks import staff_team

REFLECTS = """
import agentworld

class Reflect(agentworld.Agent):
    async def act(self, observation):
        plan = await self.ask([{"role": "user", "content": "What now?"}])
        return await self.default_act(observation, note=plan.text)
"""
PICKS = """
import agentworld

class Pick(agentworld.Agent):
    def act(self, observation):
        return [self.default_act(observation, note=note) for note in ("", "Dawdle.")][0]
"""


@pytest.fixture(autouse=True)
def key(monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", "mock-key-for-tests")
    monkeypatch.chdir(tmp_path)


def exported(command, *arguments):
    said = command("export", *arguments, "--format=chat", "-o", "chat.jsonl", "--json")
    rows = [json.loads(line) for line in Path("chat.jsonl").read_bytes().splitlines()]
    assert said["rows"] == len(rows)
    return rows


def played(command, respond, rounds, **team):
    """The rows of an episode of a mock model, and the requests that its server received."""
    with Loopback(respond) as server:
        settings = {"model": "openai/mock", "endpoint": server.url} | team
        Path("team.yaml").write_text(json.dumps(settings))
        ran = command("run", "magic-staff", "--team=team.yaml", f"--max-rounds={rounds}", "--json")
    assert not server.faults
    return exported(command, ran["episode"]), server.requests


def on_the_wire(message):
    """Undoes the two changes for chat templates."""
    if "tool_calls" not in message:
        return message
    (call,) = message["tool_calls"]
    assert message["content"] == "" and isinstance(call["function"]["arguments"], dict)
    arguments = json.dumps(call["function"]["arguments"], separators=(",", ":"))
    sent = call | {"function": call["function"] | {"arguments": arguments}}
    return {"role": "assistant", "tool_calls": [sent]}


def assert_as_received(rows, requests):
    assert len(rows) == len(requests) > 2
    for row, request in zip(rows, requests, strict=True):
        received = [{k: v for k, v in m.items() if v is not None} for m in request.messages]
        assert [*map(on_the_wire, row["messages"][:-1])] == received
        assert json.loads(row["tools"]) == request.body.get("tools", [])


def test_a_sweep_gives_each_call_as_it_was_sent_with_its_outcome(swept, database, command):
    rows = exported(command, "--sweep=small")
    won = [row for row in rows if row["episode"] == swept.won]
    budget = won[0]["messages"][-2]["content"].partition("Round 1 of ")[2].partition(".")[0]
    assert_as_received(won, [r for r in swept.requests if f" of {budget}. You" in r.text])
    assert len(rows) == len(swept.requests)
    outcomes = {(row["episode"], row["success"], row["partial"] == 1) for row in rows}
    assert outcomes == {
        (swept.won, True, True),
        *((e, False, False) for e in (swept.lost, swept.again)),
    }
    with Store.open() as store:
        actions = [event for event in store.log(swept.won) if isinstance(event, ev.Action)]
        ledger = dict(graph_of(store, swept.won, "ledger").nodes(data="contributing"))
    for row, action in zip(won, actions, strict=True):
        reply = row["messages"][-1]
        assert reply["content"] == f"Private thought of the {action.seat}."
        assert reply["tool_calls"][0]["function"] == {"name": action.tool, "arguments": action.args}
        facts = row["seat"], row["round"], row["action"], row["outcome"], row["verdict"]
        assert facts == (action.seat, action.round, action.number, action.outcome, "")
        assert row["ledger"] == ("yes" if ledger[action.number] else "no")

    assert exported(command, "--sweep=small", "--only=wins") == won
    kept = exported(command, "--sweep=small", "--only=wins", "--only=contributing")
    assert kept == [row for row in won if row["ledger"] == "yes"] and 0 < len(kept) < len(won)


def test_a_judges_verdicts_are_given_and_can_filter(swept, database, command):
    with Loopback(mock_judge()) as server:
        command("cce", swept.won, "--judge=openai/judge", "--api-base", server.url)
    rows = exported(command, "--sweep=small")
    for row in rows:
        is_busy = row["messages"][-1]["tool_calls"][0]["function"]["name"] != "sleep"
        verdict = "yes" if is_busy and row["outcome"] != "refused" else "no"
        expected = (verdict, "openai/judge") if row["success"] else ("", "")
        assert (row["verdict"], row["judge"]) == expected
    kept = exported(command, "--sweep=small", "--only=contributing", "--judge=openai/judge")
    assert kept == [row for row in rows if row["verdict"] == "yes"]
    assert any(row["ledger"] == "no" for row in kept)


@pytest.mark.parametrize("team", [{"memory": 40}, {"text_mode": True}], ids=str)
def test_trimmed_memory_and_text_mode_are_as_sent(command, team):
    rows, requests = played(command, staff_policy, 4, **team)
    assert_as_received(rows, requests)
    assert ("You no longer remember" in str(rows[-3])) == ("memory" in team)
    assert ("tool_calls" in str(rows)) == ("memory" in team)


def test_a_lead_and_its_workers_are_as_sent(command):
    rows, requests = played(command, staff_team, 6, lead={"mode": "dynamic"})
    assert_as_received(rows, requests)
    assert (rows[0]["seat"], rows[0]["worker"], rows[0]["action"]) == ("", 0, -1)
    for row in (row for row in rows if row["seat"]):
        is_report = row["messages"][-1]["tool_calls"][0]["function"]["name"] == "complete"
        assert row["worker"] and is_report == (row["outcome"] == "report") == (row["action"] < 0)
    assert any(row["outcome"] == "report" for row in rows)


def test_several_calls_of_a_turn_share_its_action(command):
    def respond(request):
        return staff_policy(request) if "tools" in request.body else says("Carry on.")

    Path("mine.py").write_text(REFLECTS)
    rows, requests = played(command, respond, 2, agent="mine.py:Reflect")
    assert_as_received(rows, requests)
    assert [(row["action"], row["via"]) for row in rows] == [
        (number, via) for number in range(6) for via in ("ask", "default_act")
    ]


def test_a_reply_that_its_class_overruled_gets_no_credit(command):
    def respond(request):
        return (
            calls("chat", {"message": "Wait."})
            if "Dawdle" in request.text
            else staff_policy(request)
        )

    Path("mine.py").write_text(PICKS)
    rows, _ = played(command, respond, 30, agent="mine.py:Pick")
    marks = {(row["action"], row["outcome"], row["ledger"]) for row in rows[1::2]}
    assert marks == {(-1, "not_played", "")} and rows[0]["success"]
    kept = exported(command, rows[0]["episode"], "--only=contributing")
    assert kept == [row for row in rows[::2] if row["ledger"] == "yes"] != []


def odd_rows(command):
    """Rows with no action and no tools come first, and then arguments of every type."""
    plain, _ = played(command, lambda request: says("Hm."), 1, text_mode=True)
    odd = in_turn(
        calls("sleep", {"count": 1, "to": None}, reasoning_content="Think."),
        calls("sleep", {"count": "all", "to": [1, {"x": 10**30}]}),
        calls("chat", '{"message": '),
    )
    return plain, played(command, odd, 2)[0]


def test_datasets_loads_every_value_though_its_first_chunk_shows_few(command, tmp_path):
    import datasets

    plain, mixed = odd_rows(command)
    assert [row["outcome"] for row in [*plain, mixed[2]]] == ["lost_turn"] * 4
    assert mixed[0]["messages"][-1]["reasoning_content"] == "Think."
    Path("both.jsonl").write_text("".join(json.dumps(row) + "\n" for row in plain + mixed))
    # As `load_dataset("json", ...)`, which would also call its makers' server.
    loaded = datasets.Dataset.from_json("both.jsonl", cache_dir=tmp_path / "cache", chunksize=100)
    assert list(loaded) == plain + mixed


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["led"], "no episode has a model call"),
        (["lost", "--only=wins"], "no episode that was won has a model call"),
        (["won", "--only=win"], "Did you mean `wins`"),
        (["won", "--judge=nobody"], "No such judge"),
        (["won", "--method=ledger"], "Leave out --method"),
        (["won", "--format=jsonl", "--only=wins"], "--only goes with --format chat"),
    ],
)
def test_what_cannot_be_exported_is_said_and_keeps_the_file(swept, database, command, flags, words):
    Path("chat.jsonl").write_text("kept")
    episode = getattr(swept, flags[0])
    said = command("export", episode, "--format=chat", "-o", "chat.jsonl", *flags[1:], status=2)
    assert words in said and Path("chat.jsonl").read_text() == "kept"
