import os

import pytest

from app.store import Store
from tests.databases import migrated
from tests.store.conftest import mock_key, store  # noqa: F401


@pytest.fixture
def sqlite():
    """The database that commands use, for tests that do not depend on its kind."""
    with Store.open(migrated(os.environ["AGENTWORLD_DB"])) as opened:
        yield opened
