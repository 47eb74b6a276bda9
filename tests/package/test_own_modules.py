"""A user's folder may hold modules with the names of our top folders."""

import subprocess
import sys
from pathlib import Path

import pytest

import agentworld
from tests.package.using import walk

AGENT = """
import agentworld
import tasks
from engine import TOOL

class Mine(agentworld.Agent):
    def act(self, observation):
        return {"tool": TOOL, "reasoning": tasks.WORDS}
"""


@pytest.fixture(autouse=True)
def own_modules(in_own_folder):
    Path("app").mkdir()
    Path("app/__init__.py").write_text("raise SystemExit('imported the wrong module')")
    Path("engine.py").write_text("TOOL = 'sleep'")
    Path("tasks.py").write_text("WORDS = 'From my own module.'")
    Path("mine.py").write_text(AGENT)


def python(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.long
def test_a_script_with_no_guard_sweeps_in_workers_whose_agent_imports_its_own_modules():
    Path("script.py").write_text(
        "import agentworld\n"
        f"agentworld.sweep('s', tasks='{walk()}', teams='mine.py:Mine', seeds=[0, 1], workers=2)"
    )
    status, _, said = python("script.py")
    assert status == 0, said
    assert list(agentworld.table("actions", "s")["reasoning"]) == ["From my own module."] * 4


def test_a_change_to_such_a_module_is_a_change_to_the_agent():
    agentworld.sweep("s", tasks=walk(), teams="mine.py:Mine")
    Path("tasks.py").write_text("WORDS = 'Other words.'")
    with pytest.raises(agentworld.InputError, match="code"):
        agentworld.sweep("s", seeds=1)


def test_the_command_runs_as_a_module():
    status, out, said = python("-m", "agentworld", "--version")
    assert (status, out.split()[0]) == (0, "agentworld"), said


@pytest.mark.parametrize(
    ("program", "file"),
    [
        ("import tasks, agentworld", "tasks.py"),
        ("import agentworld, tasks; tasks.WORDS", "tasks.py"),
        ("import agentworld; from engine import TOOL", "engine.py"),
        ("import agentworld, app.models", "app/__init__.py"),
    ],
)
def test_a_program_that_imports_both_is_told_of_the_clash(program, file):
    said = python("-c", program)[2]
    assert said.count("clashes") == 1
    assert f"{Path(file).resolve()} clashes with agentworld's own" in said.splitlines()[-1]


def test_an_agents_file_that_starts_a_run_is_refused_before_it_recurses():
    Path("mine.py").write_text(f"{AGENT}\nagentworld.run('{walk()}', team='mine.py:Mine')")
    with pytest.raises(agentworld.InputError, match='under `if __name__ == "__main__":`'):
        agentworld.run(walk(), team="mine.py:Mine")


def test_the_import_is_light_and_every_name_is_there():
    program = "import sys, agentworld; print(*sys.modules)"
    assert not {"pandas", "sqlalchemy", "pydantic", "asyncio"} & {*python("-c", program)[1].split()}
    assert all(getattr(agentworld, name).__name__ == name for name in agentworld.__all__)
