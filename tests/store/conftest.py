import pytest

from app.store import Store
from tests.databases import migrated


@pytest.fixture
def store(url):
    with Store.open(migrated(url)) as opened:
        yield opened


@pytest.fixture(autouse=True)
def mock_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "mock-key-for-tests")
