import pytest

from tests.loopback import Loopback, calls
from tests.reports.conftest import command, database, store, swept  # noqa: F401
from tests.store.conftest import mock_key  # noqa: F401


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def server():
    """A mock model that sleeps."""
    with Loopback(lambda request: calls("sleep")) as mock:
        yield mock
