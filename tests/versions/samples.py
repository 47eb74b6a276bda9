"""Short episodes that show what agents are sent and how the built-in teams play.

Each sample names the versions that may change it. Every model here is a mock.
"""

import json
import re
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from engine import events as ev
from engine.agents.spec import AgentSpec
from engine.conditions import CONDITIONS
from engine.families import FAMILIES
from engine.runtime.in_memory import play_in_memory
from engine.runtime.setup import Setup
from engine.teams.parsing import parse_team
from tasks.loading import load_task, shipped_task
from tests.loopback import Loopback, Response, calls, says, tool_call
from tests.worlds import SAMPLE_TASKS

FROZEN = Path(__file__).parents[1] / "frozen" / "v0.1"
PROBE = f"{Path(__file__).with_name('probe.py')}:Probe"
ON_THE_LADDER = ("clear-channel", "told-protocol")
WORKFLOW = """```yaml
steps:
  - {id: look, seat: mage, instruction: Look around., turns: 2}
  - {id: cut, seat: lumberjack, instruction: Cut a log., turns: 1, results: [look]}
```"""


class Sample(NamedTuple):
    name: str
    versions: list[str]
    task_hash: str
    text: str


def samples():
    staff = load_task(FROZEN / "magic-staff.yaml").scenario
    shipped = [shipped_task(id_).scenario for id_ in SAMPLE_TASKS]
    surprising = load_task(FROZEN / "events.yaml").scenario
    conditions = [form.replace("=N", "=2") for form in CONDITIONS if form not in ON_THE_LADDER]

    for task in (*shipped, surprising):
        yield _sample(f"told on {task.id}", ["wording"], task, told(task, rounds=6))
        yield _sample(f"scripted on {task.id}", ["scripted"], task, _moves(task, "scripted"))
    for condition in conditions:
        word = condition.partition("=")[0]
        own = [word, "scripted"] if word == "random-spawn" else [word]
        moves = _moves(staff, "scripted", condition, "simultaneous")
        yield _sample(f"scripted under {condition}", ["scripted", word], staff, moves)
        if word != "shared-plan":
            text = told(staff, condition, None if word in ("rounds", "budget") else 8)
            yield _sample(f"told under {condition}", ["wording", *own], staff, text)
    for team, versions in (
        ("scripted:noise=0.3", ["scripted", "noise"]),
        ("static:scripted,scripted", ["scripted", "scripted_workflow"]),
        ("dynamic:scripted,scripted", ["scripted", "scripted_workflow"]),
        ("random", ["random"]),
    ):
        for task in (staff, shipped_task("lost-crown").scenario):
            yield _sample(f"{team} on {task.id}", versions, task, _moves(task, team))
    yield from _with_models(staff)
    yield from _on_the_ladder()


def _on_the_ladder():
    for family in FAMILIES.values():
        task = shipped_task(f"{family.name}@{family.levels[0]}").scenario
        # Not the task's hash, which a change to the generator would change with no new version.
        version = f"{family.name} {family.version}"
        for condition in ("full", "single-agent", *ON_THE_LADDER):
            text = told(task, condition, rounds=3)
            yield Sample(f"told on {task.id}, {condition}", ["wording", condition], version, text)
        moves = _moves(task, "scripted")
        yield Sample(f"scripted on {task.id}", ["rules", "scripted"], version, moves)


def _with_models(task):
    def contents(requests):
        return json.dumps([[m["content"] for m in request["messages"]] for request in requests])

    for mode in ("static", "dynamic"):
        replies = [says("No idea."), says(WORKFLOW.replace("mage", "nobody")), says(WORKFLOW)]
        log, requests = _ask(task, f"{mode}:openai/mock,{PROBE}", [*replies, says("`steps: []`")])
        text = contents(requests) + _told_in(log)
        yield _sample(f"told to a {mode} lead and its workers", ["wording", "workflow"], task, text)

    _, requests = _ask(task, "openai/mock", [says("The plan.")], "shared-plan", rounds=1)
    for name, versions, sent in (
        ("told to a planner", ["wording"], requests[:1]),
        ("sent under shared-plan", ["wording", "requests"], requests[1:]),
    ):
        yield _sample(name, [*versions, "shared-plan"], task, contents(sent))

    replies = [
        calls("chat", {"message": "Hello. " * 250}),
        says("I wonder."),
        says(tool_calls=[tool_call("sleep"), tool_call("sleep")]),
        calls("chat", {"message": "Again. " * 250}, reasoning_content="Thinking."),
        calls("fly"),
        says('{"tool": "chat", "args": {"message": "' + "Text. " * 300 + '"}}'),
        calls("chat", {"message": "More. " * 300}),
    ]
    use = {"type": "tool_use", "id": "call_0", "name": "sleep", "input": {}}
    usage = {"input_tokens": 100, "output_tokens": 10}
    claude = Response(
        {
            "role": "assistant",
            "content": [use],
            "stop_reason": "tool_use",
            "usage": usage,
            "model": "mock",
        }
    )
    for name, team, given, rounds, settings in (
        ("by default", "openai/mock", replies, 14, {}),
        ("in text mode", "openai/mock", replies, 3, {"text_mode": True}),
        ("with little memory", "openai/mock", replies, 4, {"memory": 600}),
        ("to Claude", "anthropic/claude-mock", [claude], 2, {}),
    ):
        _, requests = _ask(task, team, given, rounds=rounds, **settings)
        text = re.sub(r"call_\d+", "call", json.dumps(requests, sort_keys=True))
        yield _sample(f"sent {name}", ["wording", "requests"], task, text)


def _sample(name, versions, task, text):
    return Sample(name, ["rules", *versions], task.content_hash, text)


def _play(task, team, condition="full", order="sequential", rounds=None):
    log = play_in_memory(Setup(task, 1, order, condition, rounds), team)
    assert log[-1].status in ("succeeded", "failed"), log[-1].reason
    return log


def _moves(task, team, condition="full", order="sequential"):
    log = _play(task, parse_team(team), condition, order)
    return json.dumps([[e.round, e.seat, e.tool, e.args] for e in log if isinstance(e, ev.Action)])


def told(task, condition="full", rounds=None):
    return _told_in(_play(task, parse_team(PROBE), condition, rounds=rounds))


def _told_in(log):
    return "\n".join(e.reasoning for e in log if isinstance(e, ev.Action | ev.LostTurn))


def _ask(task, team, replies, condition="full", rounds=None, **settings):
    replies = cycle(replies)
    with Loopback(lambda request: next(replies)) as server:
        spec = parse_team(team, server.root if "claude" in team else server.url)
        spec = spec.model_copy(
            update={"default": spec.default.overridden_by(AgentSpec(**settings))}
        )
        log = _play(task, spec, condition, rounds=rounds)
    return log, [request.body for request in server.requests]
