"""A sweep that release 0.1 stored keeps its episodes and its figures, and calls no model."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import engine
from app.store import Store
from app.sweeps.plan.identity import team_key
from engine.teams.parsing import parse_team
from engine.versions import CONDITION_VERSIONS, VERSIONS
from tests.cli.command import in_process, json_in_process
from tests.frozen.test_frozen import assert_holds
from tests.loopback import Loopback, in_turn

FOLDER = Path(__file__).with_name("sweep-v0.1")
ROWS = json.loads((FOLDER / "report.json").read_bytes())


@pytest.fixture
def database(tmp_path, monkeypatch):
    path = shutil.copy(FOLDER / "store.sqlite", tmp_path)
    monkeypatch.setenv("AGENTWORLD_DB", f"sqlite:///{path}")
    return path


@pytest.fixture
def server(database, monkeypatch):
    """At another address than the release had, which did not record it."""
    with Loopback(in_turn()) as running:
        monkeypatch.setenv("OPENAI_BASE_URL", running.url)
        monkeypatch.setenv("OPENAI_API_KEY", "mock-key-for-tests")
        yield running


def stored():
    with Store.open() as store:
        sweep = store.sweep("night")
        return {cell.identity: cell.episode for cell in sweep.cells}, store.count_episodes()


@pytest.mark.parametrize("name", ["night", FOLDER / "night.yaml"], ids=["name", "file"])
def test_running_it_again_calls_no_model_and_gives_the_same_figures(server, capfd, name):
    before = stored()
    assert_holds(json_in_process(capfd, "sweep", name)["rows"], ROWS)
    assert (stored(), server.requests) == (before, [])


def test_adding_to_it_is_refused_only_where_episodes_would_be_pooled(server, capfd):
    before = stored()
    for flags in (["--seeds=1"], ["--team=openai/other"], ["--seeds=1", "--dry-run"]):
        _, said = in_process(capfd, "sweep", "night", *flags, status=2)
        assert "cannot be pooled" in said and "--redo" in said
    assert (stored(), server.requests) == (before, [])

    models = ["--team=openai/mock", "--task=magic-staff", "--condition=full", "--redo"]
    teams = json_in_process(capfd, "sweep", "night", *models, "--dry-run")["teams"]
    assert (teams[0]["team"], teams[0]["missing"]) == ("openai/mock", 1)


def test_any_digest_of_the_releases_source_is_version_1(server, capfd, monkeypatch):
    for name in VERSIONS:
        monkeypatch.setitem(VERSIONS, name, 1)
    for name in CONDITION_VERSIONS:
        monkeypatch.setitem(CONDITION_VERSIONS, name, 1)
    flags = ["--task=magic-staff", "--redo", "--dry-run"]
    found = json_in_process(capfd, "sweep", "night", *flags)
    assert (found["episodes"] > 10, found["missing"]) == (True, 0)


def test_an_agents_code_has_the_digest_that_the_release_gave_it(tmp_path):
    (tmp_path / "agent.py").write_text("import release_helper\nclass Agent: ...\n")
    (tmp_path / "release_helper.py").write_text("WIDTH = 2\n")
    key = team_key(parse_team(f"{tmp_path / 'agent.py'}:Agent"))
    assert (key["settings"], key["code"]) == (
        "493f4ce235a3dc7e55840791",
        "13427b6256ad673289ecde38",
    )


AFTER_COMMENTS = """
import sys, engine
from app.cli import main
from app.sweeps.plan.design import SweepDesign, SweepGrid
from app.sweeps.plan.planner import make_plan
from app.store import Store
from tasks.certificate import current_certificate
from tasks.loading import shipped_task

assert engine.__doc__.startswith("Edited.")
assert current_certificate(shipped_task("magic-staff"))
with Store.open() as store:
    plan = make_plan(store, SweepDesign("new", [SweepGrid(seeds=[0, 1])]), keep=False)
assert {cell.seed for cell in plan.missing} == {1} and not plan.notes
sys.argv = ["agentworld", "sweep", "night", "--json"]
main()
"""


def test_a_comment_and_a_docstring_in_every_file_of_the_engine_change_nothing(
    server, capfd, tmp_path
):
    teams = ["--team=openai/mock", "--team=random", "--team=dynamic:scripted,scripted"]
    flags = ["--task=magic-staff", "--condition=rounds=1", "--workers=1"]
    in_process(capfd, "sweep", "new", *teams, *flags)
    before, calls = stored(), len(server.requests)

    caches = shutil.ignore_patterns("__pycache__")
    copy = shutil.copytree(Path(engine.__file__).parent, tmp_path / "engine", ignore=caches)
    for file in (*copy.rglob("*.py"), *copy.rglob("*.yaml")):
        text = re.sub(r'\A"""', '"""Edited. ', file.read_text(encoding="utf-8"))
        file.write_text(f"# A comment.\n{text}", encoding="utf-8")
    # Python looks in the working folder first.
    command = [sys.executable, "-c", AFTER_COMMENTS]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stderr
    assert_holds(json.loads(ran.stdout)["rows"], ROWS)
    assert (stored(), len(server.requests)) == (before, calls)
