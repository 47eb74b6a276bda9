"""A user's own class in a seat."""

import json
import re
import textwrap
from pathlib import Path

import pytest

from engine import events as ev
from engine.errors import InputError
from engine.replay import verify
from engine.runtime.in_memory import play_in_memory
from engine.teams.parsing import parse_team
from engine.teams.spec import TeamSpec
from tests.models.playing import setup, stored

HEAD = """\
import asyncio, json, pathlib, sys, threading
SLEEP = {"tool": "sleep"}
def note(*value):
    with pathlib.Path(__file__).with_suffix(".notes").open("a") as file:
        file.write(json.dumps(value) + "\\n")
class Agent:
    def __init__(self, briefing):
        self.briefing, self.thread = briefing, threading.current_thread()
"""


@pytest.fixture
def team(tmp_path):
    def write(methods):
        body = textwrap.indent(textwrap.dedent(methods).strip(), "    ")
        (tmp_path / "engine.py").write_text(f"{HEAD}{body}\n")
        return parse_team(f"{tmp_path / 'engine.py'}:Agent")

    return write


@pytest.fixture
def notes(tmp_path):
    return lambda: [json.loads(n) for n in (tmp_path / "engine.notes").read_text().splitlines()]


def turns(log):
    return [event for event in log if isinstance(event, ev.TurnEvent)]


def test_the_dicts_are_plain_and_as_documented(team, notes):
    agent = team("def act(self, seen): note(self.briefing, seen); return SLEEP")
    log = play_in_memory(setup(1), agent)
    briefing, seen = notes()[0]
    assert (log[0].team, log[0].seats["mage"].agent) == ("engine.py:Agent", "custom")
    assert briefing["text"] == f"{log[0].briefing}\n\n{log[0].seats['lumberjack'].brief}"
    assert (seen["text"], seen["me"]["bag"]) == (turns(log)[0].observation, {"axe": 1})
    assert "only one in the valley" not in json.dumps([briefing, seen])
    manual = (Path(__file__).parents[2] / "docs" / "agents.md").read_text(encoding="utf-8")
    assert [key for key in [*briefing, *seen, *seen["me"]] if f"`{key}`" not in manual] == []


def test_the_example_in_the_manual_plays(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "agents.md").read_text(encoding="utf-8")
    (tmp_path / "mine.py").write_text(re.search(r"class Gatherer.*?(?=```)", manual, re.S)[0])
    log = play_in_memory(setup(3), parse_team(f"{tmp_path / 'mine.py'}:Gatherer"))
    assert [turn.tool for turn in turns(log)[::3]][:2] == ["equip_item", "harvest_resource"]


@pytest.mark.parametrize(("prefix", "on_loop"), [("", False), ("async ", True)])
def test_an_agent_acts_where_it_was_made(prefix, on_loop, team, notes):
    agent = team(f"""
        {prefix}def act(self, seen):
            note(self.thread is threading.current_thread(), bool(asyncio._get_running_loop()))
            return SLEEP""")
    assert len(turns(play_in_memory(setup(2), agent))) == 6
    assert notes() == [[True, on_loop]] * 6


def test_an_agent_cannot_change_the_world_or_the_log(team):
    agent = team("""
        args = {}
        def act(self, seen):
            seen["me"]["bag"]["magic_staff"] = seen["me"]["skills"]["magic"] = 99
            seen["me"]["clues"].append("x")
            self.briefing["tools"][0]["name"] = "spoilt"
            self.args["message"] = str(seen["round"])
            return {"tool": "chat", "args": self.args, "reasoning": "Why not."}""")
    log = play_in_memory(setup(2), agent)
    assert log[-1].status == "failed" and verify(stored(log)).matches
    assert [turn.args["message"] for turn in turns(log)] == list("111222")
    assert turns(log)[0].reasoning == "Why not."


@pytest.mark.parametrize(
    ("returned", "reason"),
    [
        ("None", "returned None"),
        ("'sleep'", "returned a str"),
        ("{'name': 'sleep'}", "named no `tool`"),
        ("{'tool': 'fly'}", "no tool `fly`"),
        ("{'tool': 'chat', 'message': 'hi'}", "the key `message`"),
        ("{'tool': 'chat', 'args': ['hi']}", "must be a dict"),
        ("{'tool': 'chat', 'args': {'message': {1}}}", "plain data"),
    ],
)
def test_an_unusable_return_is_a_lost_turn(returned, reason, team):
    log = play_in_memory(setup(1), team(f"def act(self, seen): return {returned}"))
    assert [reason in turn.reason for turn in turns(log)] == [True] * 3


@pytest.mark.parametrize(
    ("method", "error"),
    [
        ("def act(self, seen): return seen['nope']", "KeyError"),
        ("async def act(self, seen): return 1 / 0", "ZeroDivisionError"),
        ("def act(self, seen): return next(iter([]))", "StopIteration"),
        ("def act(self, seen): sys.exit(3)", "SystemExit"),
        ("def __init__(self, briefing): raise OSError('no')\ndef act(self, seen): ...", "OSError"),
    ],
)
def test_an_exception_is_an_error_that_names_file_and_line(method, error, team):
    end = play_in_memory(setup(1), team(method))[-1]
    assert (end.status, end.partial) == ("error", None)
    assert f"engine.py, line 9: {error}" in end.reason


def test_after_a_fix_the_episode_resumes_from_another_folder(team, notes, tmp_path, monkeypatch):
    team("""
        def act(self, seen):
            assert seen["round"] < 3
            return SLEEP if seen["round"] == 1 else None""")
    monkeypatch.chdir(tmp_path)
    kept = parse_team("engine.py:Agent").model_dump_json()
    broken = stored(play_in_memory(setup(3), TeamSpec.model_validate_json(kept)))
    team("""
        def recall(self, seen, call): note(seen["seat"], "recall", seen["round"], call)
        def act(self, seen): note(seen["seat"], "act", seen["round"]); return SLEEP""")
    monkeypatch.chdir(tmp_path.parent)
    log = play_in_memory(setup(3), TeamSpec.model_validate_json(kept), broken)
    assert (broken[-1].status, log[-1].status) == ("error", "failed")
    assert [note[1:] for note in notes() if note[0] == "mage"] == [
        ["recall", 1, {"tool": "sleep", "args": {}}],
        ["recall", 2, None],
        ["act", 3],
    ]


@pytest.mark.parametrize(("methods", "message"), [("pass", "must be a class"), ("def (", "Syntax")])
def test_a_broken_class_is_refused_before_an_episode_starts(methods, message, team):
    with pytest.raises(InputError, match=message):
        team(methods).check({"mage": "mage"})
