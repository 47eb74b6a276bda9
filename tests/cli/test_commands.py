import json
import shutil
import subprocess
import sys
from importlib.metadata import version

import pytest

from app.store import Store
from tasks.loading import SUITES, shipped_task
from tests.cli.command import agentworld, as_json, in_process, json_in_process
from tests.loopback import Loopback
from tests.store.episodes import run, set_row, spec_of
from tests.store.mock_model import Wanderer

RUN_KEYS = "episode task status partial rounds actions chats refused lost_turns cost state_hash"


def test_help_imports_nothing_heavy():
    heavy = {"sqlalchemy", "pydantic", "rich", "litellm", "fastapi", "msgspec", "asyncio"}
    code = (
        f"import atexit, sys, app.cli; atexit.register(lambda: print({heavy} & set(sys.modules)));"
        "app.cli.main()"
    )
    out = subprocess.check_output([sys.executable, "-c", code, "--help"], text=True)
    assert all(name in out for name in ("serve", "run", "resume", "verify", "episodes", "tasks"))
    assert out.endswith("set()\n")
    assert (
        agentworld("--version", preload=None)[0] == f"agentworld {version('agentworld-sandbox')}\n"
    )


@pytest.mark.usefixtures("no_database_yet")
def test_run_verify_and_list_in_a_folder_with_the_users_own_modules(tmp_path, capfd):
    for name in ("app", "engine", "tasks"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('The user has one too.')")
    out, err = agentworld("run", "magic-staff", cwd=tmp_path, preload=None)
    [listed] = as_json("episodes", cwd=tmp_path, preload=None)
    id_ = listed["episode"]
    assert err.startswith(f"Episode {id_}: magic-staff, seed 0, team scripted")
    assert "Round 1/30: checkpoints 0/2" in err
    assert out.startswith(f"Episode {id_} succeeded.")
    assert "3 scripted, no model" in out
    assert as_json("verify", id_[:4], cwd=tmp_path, preload=None) == {
        "episode": id_,
        "matches": True,
        "hashes_compared": listed["rounds"] + 1,
        "state_hash": listed["state_hash"],
        "difference": None,
    }
    assert "already succeeded" in in_process(capfd, "resume", id_, status=2)[1]


def test_a_failed_task_is_done_and_every_flag_counts(capfd):
    flags = "--team idle --seed 7 --condition no-chat --max-rounds 2 --turns simultaneous"
    result = json_in_process(capfd, "run", "magic-staff", *flags.split())
    assert set(RUN_KEYS.split()) <= result.keys()
    expected = {"team": "idle", "seed": 7, "condition": "no-chat", "order": "simultaneous"}
    expected |= {"status": "failed", "partial": 0, "rounds": 2, "actions": 6, "cost": 0}
    assert expected.items() <= result.items()


def test_a_mismatch_is_status_1_and_episodes_are_filtered(capfd):
    with Store.open() as store:
        wrong, stopped = run(store, spec_of()).id, run(store, spec_of(), stop_at=3).id
        set_row(store, wrong, partial=1.0)
    assert json_in_process(capfd, "verify", wrong, status=1)["matches"] is False
    rows = json_in_process(capfd, "episodes", "--status", "stopped")
    assert [row["episode"] for row in rows] == [stopped]
    _, row, more = in_process(capfd, "episodes", "--limit", 1)[0].splitlines()
    assert row.startswith(stopped)
    assert "1 of 2" in more


def test_a_cap_is_status_1_and_resume_raises_it(monkeypatch, capfd):
    monkeypatch.setenv("OPENAI_API_KEY", "mock-key-for-tests")
    with Loopback(Wanderer()) as server:
        team = ("--team", "openai/mock", "--api-base", server.url, "--max-rounds", 2)
        out, _ = in_process(capfd, "run", "magic-staff", *team, "--max-tokens", 200, status=1)
        id_ = out.split()[1]
        assert f"agentworld resume {id_} --max-tokens" in out
        assert ["Cost", "unknown"] in [line.split() for line in out.splitlines()]
        result = json_in_process(capfd, "resume", id_, "--max-tokens", 10_000)
    assert (result["status"], result["input_tokens"], result["cost"]) == ("failed", 600, None)


def test_json_stays_alone_on_stdout_whatever_an_agent_prints(tmp_path):
    (tmp_path / "engine.py").write_text(
        "import atexit, os, subprocess, sys\n"
        "print('noise on import')\n"
        "atexit.register(print, 'noise at exit')\n"
        "class Loud:\n"
        "    def __init__(self, briefing): print('noise made', file=sys.__stdout__)\n"
        "    def act(self, observation):\n"
        "        os.write(1, b'noise by descriptor')\n"
        "        subprocess.run([sys.executable, '-S', '-c', 'print(\"noise of a child\")'])\n"
        "        return {'tool': 'sleep'}\n"
    )
    flags = ("--team", "engine.py:Loud", "--max-rounds", 1, "--json")
    out, err = agentworld("run", "magic-staff", *flags, cwd=tmp_path)
    assert (json.loads(out)["actions"], json.loads(out)["cost"]) == (3, None)
    for noise in ("on import", "at exit", "made", "by descriptor", "of a child"):
        assert f"noise {noise}" in err


def test_an_agent_that_fails_is_status_1_and_can_be_mended(tmp_path):
    agent = tmp_path / "mine.py"
    source = "class A:\n    def __init__(self, b): pass\n    def act(self, o): return {}\n"
    agent.write_text(source.format("1 / 0"))
    result = as_json("run", "magic-staff", "--team", "mine.py:A", cwd=tmp_path, status=1)
    assert (result["status"], result["partial"]) == ("error", None)
    assert "ZeroDivisionError" in result["reason"]
    agent.write_text(source.format({"tool": "complete"}))
    assert as_json("resume", result["episode"])["status"] == "failed"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("run magic-staf", "Did you mean `magic-staff`?"),
        ("run [bold]\x1b[2J.yaml", "[bold]\\x1b[2J.yaml"),
        ("run magic-staff --turns random", "sequential"),
        (f"run magic-staff --seed {2**53}", "seed must be"),
        ("run magic-staff --team missing.py:Agent", "missing.py"),
        ("resume nothing", "no episode `nothing`"),
        ("episodes --status won", "no status `won`"),
        ("tasks list --suite none", "no suite `none`"),
    ],
)
def test_a_mistake_is_status_2_and_stores_nothing(capfd, arguments, said):
    out, err = in_process(capfd, *arguments.split(), "--json", status=2)
    assert (out, said in err) == ("", True), err
    with Store.open() as store:
        assert store.count_episodes() == 0


def test_tasks_list_gives_every_task(capfd):
    rows = json_in_process(capfd, "tasks", "list", "--suite", "main")
    assert {row["id"] for row in rows} == {path.stem for path in SUITES.glob("main/*.yaml")}
    staff = next(row for row in rows if row["id"] == "magic-staff")
    path = str(shipped_task("magic-staff").path)
    assert (staff["suite"], staff["category"], staff["seats"]) == ("main", "crafting", 3)
    assert (staff["rounds"], staff["path"]) == (30, path)
    table, _ = in_process(capfd, "tasks", "list")
    assert set(table.split()) >= {path.stem for path in SUITES.glob("*/*.yaml")}


def test_tasks_show_gives_the_briefing_and_each_seats_start(tmp_path, capfd):
    shutil.copy(shipped_task("magic-staff").path, tmp_path / "mine.yaml")
    facts = as_json("tasks", "show", "mine.yaml", cwd=tmp_path)
    with Store.open() as store:
        start = store.log(run(store, spec_of(rounds=None), stop_at=2).id)[0]
    assert (facts["id"], facts["suite"], facts["briefing"]) == ("mine", None, start.briefing)
    assert facts["starts"]["mage"]["bag"] == start.state["mage"]["bag"] == {"focus_gem": 1}
    out, _ = in_process(capfd, "tasks", "show", "magic-staff")
    assert start.briefing in out
    assert "Bag: 1 focus_gem\n  Brief: The gem in your bag" in out
