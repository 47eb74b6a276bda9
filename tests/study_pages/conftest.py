"""A server with a few scripted episodes, and a mock model to judge them."""

import sqlite3
from contextlib import closing

import pytest

from app.analysis import find_judge
from app.store import Store
from engine.agents.providers import litellm_adapter
from tests.browser.conftest import browser, excused, page  # noqa: F401
from tests.loopback import Loopback
from tests.mock_judge import mock_judge
from tests.serving import serving
from tests.store.episodes import run, spec_of
from tests.study_pages.labelling import JUDGE, TEAMS


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """A database in which each of two teams has four successes."""
    path = tmp_path_factory.mktemp("played") / "played.db"
    with Store.open(f"sqlite:///{path}") as store:
        for team in TEAMS:
            for seed in range(20):
                if store.count_episodes(team=team, status="succeeded") < 4:
                    run(store, spec_of(team, seed=seed, rounds=None))
    return path


@pytest.fixture
def database(played, tmp_path):
    path = tmp_path / "served.db"
    with closing(sqlite3.connect(played)) as source, closing(sqlite3.connect(path)) as copy:
        source.backup(copy)
    return f"sqlite:///{path}"


@pytest.fixture
def model(monkeypatch):
    # Now, since on a busy machine the import of litellm can outlast a test's patience.
    litellm_adapter.load_litellm()
    monkeypatch.setenv("OPENAI_API_KEY", "mock")
    with Loopback(mock_judge()) as server:
        yield server


@pytest.fixture
def served(database, model):
    with serving(database, judges=[find_judge(JUDGE, model.url)]) as server:
        yield server
