import json
import sqlite3
from contextlib import closing

import pytest

from app.store import Store
from app.sweeps.plan.design import SweepDesign, SweepGrid
from app.sweeps.run import run_sweep
from engine.teams.parsing import parse_team
from tasks.loading import find_task
from tests.cli.command import in_process
from tests.databases import migrated
from tests.store.conftest import mock_key  # noqa: F401


@pytest.fixture(scope="session")
def swept(tmp_path_factory):
    """A database with the sweep `small`: two scripted teams, three seeds and two conditions."""
    path = tmp_path_factory.mktemp("swept") / "swept.db"
    tasks, noisy = [find_task("magic-staff")], parse_team("scripted:noise=0.1")
    grids = [
        SweepGrid(tasks, [noisy, parse_team("random")], ["full"], [1, 2, 3]),
        SweepGrid(tasks, [noisy], ["rounds=3"], [1]),
    ]
    with Store.open(migrated(f"sqlite:///{path}")) as store:
        sweep = run_sweep(store, SweepDesign("small", grids), workers=1)
    assert {info.status for info in sweep.episodes} == {"succeeded", "failed"}
    return path


@pytest.fixture
def database(swept, tmp_path, monkeypatch):
    """A copy of it, which commands use."""
    path = tmp_path / "copy.db"
    with closing(sqlite3.connect(swept)) as source, closing(sqlite3.connect(path)) as copy:
        source.backup(copy)
    monkeypatch.setenv("AGENTWORLD_DB", url := f"sqlite:///{path}")
    return url


@pytest.fixture
def store(database):
    with Store.open(database) as opened:
        yield opened


@pytest.fixture
def command(capfd):
    def run(*arguments, status=0):
        out, err = in_process(capfd, *arguments, status=status)
        return json.loads(out) if "--json" in arguments and status != 2 else out + err

    return run
