from pathlib import Path

from tests.sweeps.sweeping import task_file


def walk(name="walk", **more):
    """A task of one seat and two rounds, in the working folder."""
    return task_file(Path(), name, **more)


def mock_team(server, **more):
    return {"model": "openai/mock", "endpoint": server.url, "retries": 0, **more}
