import pytest

from tests.serving import serving


@pytest.fixture
def served():
    with serving() as server:
        yield server


@pytest.fixture(scope="module")
def shared():
    """For tests that leave nothing running and count nothing."""
    with serving() as server:
        yield server


@pytest.fixture(scope="module")
def finished(shared):
    """A short episode of random play, on the shared server."""
    return shared.ended(shared.start(team="random", max_rounds=20))
