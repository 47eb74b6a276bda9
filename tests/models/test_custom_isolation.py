"""A user's code reaches no other seat or episode, and cannot hang or end the program."""

import gc
import json
import sys
import textwrap
from dataclasses import replace

import pytest

from engine import events as ev
from engine.agents.spec import AgentSpec
from engine.runtime.in_memory import play_in_memory
from engine.teams.parsing import parse_team
from engine.teams.spec import TeamSpec
from engine.usercode import UserCode
from tests.cli.command import agentworld
from tests.models.playing import setup

# It reports every seat that has written to the list that `PLACE` names.
AGENT = """
{head}
class Agent:
    kept = []
    def __init__(self, briefing): pass
    def act(self, seen, default=[]):
        {inside}
        place = {place}
        place.append(seen["seat"])
        return {{"tool": "sleep", "reasoning": " ".join(place)}}
"""


@pytest.fixture(autouse=True)
def own_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    for name in ("kit", "kit.shape"):
        sys.modules.pop(name, None)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text))


def reasons(team, rounds=2):
    log = play_in_memory(setup(rounds), team)
    assert log[-1].status == "failed", log[-1].reason
    return [(event.seat, event.reasoning) for event in log if isinstance(event, ev.Action)]


@pytest.mark.parametrize(
    ("head", "inside", "place"),
    [
        ("", "", "Agent.kept"),
        ("KEPT = []", "", "KEPT"),
        ("", "", "default"),
        ("import notes", "", "notes.kept"),
        ("from notes import kept", "", "kept"),
        ("", "import notes", "notes.kept"),
        ("import kit.deep.state", "", "kit.deep.state.kept"),
        ("from kit import relative", "", "relative.kept"),
        ("from kit.absolute import kept", "", "kept"),
        ("from bare import state", "", "state.kept"),
        ("import importlib", "", "importlib.import_module('notes').kept"),
        ("import sys; sys.path.insert(0, __file__[:-12] + 'lib'); import far", "", "far.kept"),
    ],
)
def test_no_state_reaches_another_seat_or_a_later_episode(head, inside, place, tmp_path):
    kept = "kept = []"
    write(
        tmp_path,
        {
            "team/mine.py": AGENT.format(head=head, inside=inside, place=place),
            "team/notes.py": kept,
            "team/kit/__init__.py": "",
            "team/kit/deep/__init__.py": "",
            "team/kit/deep/state.py": kept,
            "team/kit/relative.py": "from .deep.state import kept",
            "team/kit/absolute.py": "from notes import kept",
            "team/bare/state.py": kept,
            "lib/far.py": kept,
        },
    )
    team = parse_team(f"{tmp_path}/team/mine.py:Agent")
    seats = ["lumberjack", "carpenter", "mage"]
    own = [(seat, " ".join([seat] * turn)) for turn in (1, 2) for seat in seats]
    assert reasons(team) == reasons(team) == own


def test_a_team_shares_nothing_under_isolated(tmp_path):
    write(tmp_path, {"mine.py": AGENT.format(head="", inside="", place="Agent.kept")})
    isolated = replace(setup(1), condition="isolated")
    log = play_in_memory(isolated, parse_team(f"{tmp_path}/mine.py:Agent"))
    turns = [event for event in log if isinstance(event, ev.Action)]
    assert [turn.reasoning for turn in turns] == ["lumberjack", "carpenter", "mage"]


def test_two_teams_each_get_the_module_in_their_own_folder(tmp_path):
    agent = AGENT.format(head="import notes", inside="", place="notes.kept")
    for name in ("one", "two"):
        write(tmp_path / name, {"mine.py": agent, "notes.py": f"kept = ['{name}']"})
        team = parse_team(f"{tmp_path / name}/mine.py:Agent")
        assert reasons(team, 1)[0] == ("lumberjack", f"{name} lumberjack")


def test_a_copy_behaves_as_ordinary_modules_and_shares_libraries(tmp_path):
    write(
        tmp_path,
        {
            "mine.py": """
                from __future__ import annotations
                import dataclasses, importlib.resources, pickle, msgspec, kit, engine
                from kit import shape
                @dataclasses.dataclass
                class Plan:
                    step: int
                def facts():
                    text = importlib.resources.files(kit).joinpath("prompt.txt").read_text()
                    copied = pickle.loads(pickle.dumps(Plan(3)))
                    assert pickle.loads(b"ckit.shape\\nSaved\\n.").__name__ == "Saved"
                    return copied == Plan(3), text, shape.kit is kit, msgspec, engine.OWNER
            """,
            "engine.py": "OWNER = 'user'",
            "kit/__init__.py": "",
            "kit/shape.py": "import kit\nclass Saved: pass",
            "kit/prompt.txt": "Hello",
        },
    )
    facts = UserCode(f"{tmp_path}/mine.py:facts")
    assert facts() == (True, "Hello", True, sys.modules["msgspec"], "user")
    package = facts.value.__module__.partition(".")[0]
    del facts
    gc.collect()
    assert [name for name in sys.modules if name.partition(".")[0] == package] == []


def test_a_pickle_from_an_earlier_episode_loads(tmp_path):
    source = """
        import pickle
        class Lesson: pass
        def study(saved=None):
            return isinstance(pickle.loads(saved), Lesson) if saved else pickle.dumps(Lesson())
    """
    write(tmp_path, {"mine.py": source})
    saved = UserCode(f"{tmp_path}/mine.py:study")()
    gc.collect()
    assert UserCode(f"{tmp_path}/mine.py:study")(saved) is True


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ("async def act(self, seen): raise asyncio.CancelledError", "line 4: CancelledError"),
        ("async def act(self, seen): await cancelled()", "line 8: CancelledError"),
        ("def act(self, seen): raise KeyboardInterrupt", "line 4: KeyboardInterrupt"),
        ("def act(self, seen): raise TimeoutError('own')", "line 4: TimeoutError: own"),
        ("def act(self, seen): os._exit(0)", "line 4: SystemExit: it called os._exit(0)"),
        ("async def act(self, seen): await asyncio.gather(leave())", "line 9: SystemExit"),
        ("def act(self, seen): threading.Event().wait()", "no answer within 0.3 s"),
        ("async def act(self, seen): await asyncio.Event().wait()", "no answer within 0.3 s"),
        ("async def act(self, seen): threading.Event().wait()", "no answer within 0.3 s"),
    ],
)
def test_an_agent_that_is_cancelled_exits_or_hangs_is_an_error(method, cause, tmp_path):
    source = f"""\
        import asyncio, os, threading
        class Agent:
            def __init__(self, briefing): pass
            {method}
        async def cancelled():
            task = asyncio.create_task(asyncio.sleep(9))
            task.cancel()
            await task
        async def leave(): raise SystemExit(0)
        class Sound(Agent):
            async def act(self, seen): return {{"tool": "sleep"}}
    """
    write(tmp_path, {"mine.py": source})
    timeout = 0.3 if "no answer" in cause else None
    spec = AgentSpec(model=f"{tmp_path}/mine.py:Agent", timeout=timeout)
    end = play_in_memory(setup(1), TeamSpec(label="mine", default=spec))[-1]
    assert (end.status, end.partial) == ("error", None)
    assert cause in end.reason
    assert len(reasons(parse_team(f"{tmp_path}/mine.py:Sound"), 1)) == 3


def test_an_agent_can_still_use_child_processes(tmp_path):
    source = """
        import multiprocessing
        def work():
            child = multiprocessing.get_context("fork").Process(target=int)
            child.start()
            child.join()
            return child.exitcode
    """
    write(tmp_path, {"mine.py": source})
    assert UserCode(f"{tmp_path}/mine.py:work")() == 0


def test_a_sweep_whose_agent_exits_the_process_ends_with_status_1(tmp_path):
    write(tmp_path, {"mine.py": AGENT.format(head="import os", inside="os._exit(0)", place="[]")})
    sweep = "sweep", "s", "--task", "magic-staff", "--team", "mine.py:Agent", "--json"
    out, err = agentworld(*sweep, status=1, cwd=tmp_path)
    assert json.loads(out) and "os._exit(0)" in out + err
