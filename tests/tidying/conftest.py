import os
import shutil
from pathlib import Path

import pytest

from app.store import Store
from tests.browser.conftest import browser, excused, page, served  # noqa: F401

RELEASE = Path(__file__).parents[1] / "frozen" / "v0.1"


@pytest.fixture(autouse=True)
def mock_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "mock-key-for-tests")


@pytest.fixture
def store(url):
    with Store.open(url) as opened:
        yield opened


@pytest.fixture
def lite():
    """The database that commands use."""
    with Store.open(os.environ["AGENTWORLD_DB"]) as opened:
        yield opened


@pytest.fixture
def released(tmp_path):
    """The first release's database: sweeps, forks, judges and a labelled study."""
    with Store.open(f"sqlite:///{shutil.copy(RELEASE / 'store.sqlite', tmp_path)}") as opened:
        yield opened
