import pytest

from app.store import Store
from tests.databases import migrated
from tests.store.conftest import mock_key, store  # noqa: F401


@pytest.fixture
def home(tmp_path):
    """A SQLite store, for an episode to come from or where the database makes no difference."""
    with Store.open(migrated(f"sqlite:///{tmp_path / 'home.db'}")) as opened:
        yield opened
