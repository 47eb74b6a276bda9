import pytest

from app.store import Store


@pytest.fixture
def store(url):
    with Store.open(url) as opened:
        yield opened


@pytest.fixture(autouse=True)
def mock_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "mock-key-for-tests")
