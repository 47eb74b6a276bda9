"""Publishing, verifying and exporting a mock model's sweep, and one of ten times the episodes."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figure import Figure
from benchmarks.growth import FACTOR, Size, command, growth
from tests.loopback import Loopback, calls
from tests.sweeps.sweeping import task_file

PUBLISH = "publish s -o {folder}/site"
JOBS = [
    "verify --sweep s",
    "export --sweep s --format chat -o {folder}/chat.jsonl",
]


def measure(quick: bool) -> Iterator[Figure]:
    usual = 20 if quick else 100
    sizes = _played(usual), _played(FACTOR * usual)
    yield from growth([PUBLISH], *sizes, repeats=1, most=12)
    yield from growth(JOBS, *sizes, repeats=1)


def _played(episodes: int) -> Size:
    """Half are the scripted team's. They are played, since a copied log would not verify."""
    folder = Path(tempfile.mkdtemp())
    database, task = folder / "sweep.db", task_file(folder)
    os.environ["OPENAI_API_KEY"] = "mock"
    with Loopback(lambda _: calls("move_character", {"target": "Hollow"})) as server:
        team = f"--team scripted --team openai/mock --api-base {server.url}"
        command(database, f"sweep s --task {task} {team} --seeds 1-{episodes // 2} --workers 1")
    return Size(database, {"folder": folder})
