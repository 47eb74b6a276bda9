"""`agentworld.table` on a sweep of 1,000 episodes and on one of 10,000."""

import os
import resource
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import psutil

import agentworld
from app.tables import TABLE_KINDS
from benchmarks.figure import Figure
from benchmarks.growth import FACTOR, command
from benchmarks.stocking import SWEEP, multiplied
from benchmarks.timing import Stopwatch
from tests.loopback import Loopback, calls
from tests.sweeps.sweeping import task_file

MOST = 12


def measure(quick: bool) -> Iterator[Figure]:
    usual = 100 if quick else 1000
    warm, *sizes = (multiplied(_played(), n) for n in (10, usual, FACTOR * usual))
    for kind in TABLE_KINDS:
        _measured(warm, kind)
    for kind in TABLE_KINDS:
        # The least of several times is the one that was least disturbed.
        runs = [[_apart(database, kind) for database in sizes] for _ in range(1 if quick else 2)]
        (rows, *small), (more, *large) = map(min, zip(*runs, strict=True))
        for what, unit, before, after in zip(
            ("CPU", "memory"), ("s", "MB"), small, large, strict=True
        ):
            detail = f"{rows:,} rows in {before:,.2f} {unit}, then {more:,} in {after:,.2f} {unit}"
            yield Figure(f"{kind}: {what}", after / before, "{:.1f}x", detail, at_most=MOST)


def _played() -> Path:
    """Two short episodes: a scripted win with its counterfactuals, and a mock model's chat."""
    folder = Path(tempfile.mkdtemp())
    database, task = folder / "tables.db", task_file(folder, seats=("ann", "bob"))
    os.environ["OPENAI_API_KEY"] = "mock"
    with Loopback(lambda _: calls("chat", {"message": "Where is the hollow?"})) as server:
        teams = f"--team scripted --team openai/mock --api-base {server.url}"
        command(database, f"sweep {SWEEP} --task {task} {teams}")
    command(database, f"cce --sweep {SWEEP} --method counterfactual")
    return database


def _apart(database: Path, kind: str) -> tuple[int, float, float]:
    """In a copy of this process, which has done the imports and has a peak memory of its own."""
    with ProcessPoolExecutor(1, get_context("fork")) as pool:
        return pool.submit(_measured, database, kind).result()


def _measured(database: Path, kind: str) -> tuple[int, float, float]:
    """The rows, CPU seconds, and growth of resident memory. tracemalloc would not see Arrow's."""
    os.environ["AGENTWORLD_DB"] = f"sqlite:///{database}"
    before = psutil.Process().memory_info().rss
    with (watch := Stopwatch()):
        rows = len(agentworld.table(kind, SWEEP))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    return rows, watch.seconds, (peak - before) / 1e6
