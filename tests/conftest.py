import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_database(tmp_path, monkeypatch):
    """No test may touch the database in the user's data folder."""
    monkeypatch.setenv("AGENTWORLD_DB", f"sqlite:///{tmp_path / 'default.db'}")
