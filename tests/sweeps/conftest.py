import os

import pytest

from app.store import Store
from tests.databases import migrated


@pytest.fixture
def store():
    with Store.open(migrated(os.environ["AGENTWORLD_DB"])) as opened:
        yield opened


@pytest.fixture(autouse=True)
def mock_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "mock-key-for-tests")
