import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from app.exchange import export_sweep
from app.publishing import publish_sweep
from app.store import Store
from app.sweeps.plan.design import SweepDesign, SweepGrid
from app.sweeps.run import run_sweep
from engine.teams.parsing import parse_team
from tasks.loading import find_task
from tests.databases import migrated
from tests.loopback import Loopback
from tests.models.policy import staff_policy
from tests.reports.conftest import command  # noqa: F401


@pytest.fixture(scope="session")
def swept(tmp_path_factory):
    """The sweep `small`: a mock model's win and loss, the scripted team, and a workflow team."""
    path, tasks = tmp_path_factory.mktemp("swept") / "swept.db", [find_task("magic-staff")]
    with pytest.MonkeyPatch.context() as patch, Loopback(staff_policy) as server:
        patch.setenv("OPENAI_API_KEY", "mock-key-for-tests")
        model = parse_team("openai/mock", server.url)
        grids = [
            SweepGrid(tasks, [model], ["full"], [1]),
            SweepGrid(tasks, [model], ["rounds=4"], [1], 2),
            SweepGrid(tasks, [parse_team("dynamic:scripted,scripted")], ["rounds=4"], [1]),
        ]
        with Store.open(migrated(f"sqlite:///{path}")) as store:
            sweep = run_sweep(store, SweepDesign("small", grids), workers=1)
            bundle = b"".join(export_sweep(store, sweep))
    won, lost, again = (c.episode for c in sweep.cells if c.team.label == "openai/mock")
    assert (won.status, lost.status) == ("succeeded", "failed")
    led = next(info for info in sweep.episodes if info.team.startswith("dynamic"))
    ids = {"won": won.id, "lost": lost.id, "again": again.id, "led": led.id}
    return SimpleNamespace(path=path, bundle=bundle, requests=server.requests, **ids)


@pytest.fixture
def database(swept, tmp_path, monkeypatch):
    """A copy of it, which commands use."""
    path = tmp_path / "copy.db"
    with closing(sqlite3.connect(swept.path)) as source, closing(sqlite3.connect(path)) as copy:
        source.backup(copy)
    monkeypatch.setenv("AGENTWORLD_DB", f"sqlite:///{path}")
    return path


@pytest.fixture(scope="session")
def site(swept, tmp_path_factory):
    """Its published site, below the folder that a host would serve."""
    folder = tmp_path_factory.mktemp("host") / "my paper"
    with Store.open(f"sqlite:///{swept.path}") as store:
        publish_sweep(store, "small", folder)
    return folder
