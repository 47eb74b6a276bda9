import gc
import signal
import ssl
from functools import cache

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

from tests.databases import migrated, share_compiled_statements
from tests.postgres import Postgres

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# Hypothesis also draws constants from whichever of our modules are imported, so a test's examples
# would depend on the tests that ran before it. It has no setting for this.
assert hasattr(providers, "_get_local_constants")
providers._get_local_constants = Constants

# At its default of 700 objects, the collector takes up to a fifth of the time of a test.
gc.set_threshold(50_000)
# Every HTTP client would read all root certificates, though the tests' servers use no TLS.
ssl.create_default_context = cache(ssl.create_default_context)
share_compiled_statements()
# A shell ignores Ctrl-C in what it starts in the background, and some tests send it.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    """What is imported stays to the end, so the collector need not look through it again."""
    gc.freeze()


@pytest.fixture(autouse=True)
def own_database(tmp_path, monkeypatch):
    """No test may touch the database in the user's data folder."""
    monkeypatch.setenv("AGENTWORLD_DB", migrated(f"sqlite:///{tmp_path / 'default.db'}"))


@pytest.fixture(autouse=True)
def own_connections(monkeypatch):
    """Finding a client's account reads the kernel's whole socket table, for each connection.

    Most tests connect only from this account. Those that do not override this fixture.
    """
    monkeypatch.setattr("app.web.security.is_own_program", lambda *_: True)


@pytest.fixture
def no_database_yet(own_database, tmp_path, monkeypatch):
    monkeypatch.setenv("AGENTWORLD_DB", f"sqlite:///{tmp_path / 'first.db'}")


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    """A new database of each kind, with its tables."""
    if request.param == "sqlite":
        return migrated(f"sqlite:///{tmp_path / 'store.db'}")
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture(params=["sqlite", "postgresql"])
def blank_url(request, tmp_path):
    """A new database of each kind, which no migration has touched."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'blank.db'}"
    return request.getfixturevalue("postgres").blank_database()
