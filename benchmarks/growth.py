"""Compares the CPU time and memory of commands and pages at two sizes, one ten times the other.

They run in this process, once warm, since a fixed cost of starting would flatter the ratios.
"""

import gc
import io
import os
import tracemalloc
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from unittest.mock import patch

from app.cli import cli
from benchmarks.figure import Figure
from benchmarks.timing import Stopwatch
from tests.serving import serving

FACTOR = 10


@dataclass(frozen=True)
class Size:
    database: Path
    # What the jobs' {names} stand for.
    names: Mapping[str, object]


def growth(
    jobs: list[str], usual: Size, tenfold: Size, repeats: int, most: int = FACTOR
) -> Iterator[Figure]:
    """A job is a path on the server, or the arguments of an `agentworld` command."""
    with _doing(usual) as small, _doing(tenfold) as large:
        for job in jobs:
            yield from compared(job, partial(small, job), partial(large, job), repeats, most)


def compared(
    name: str, small: Callable[[], None], large: Callable[[], None], repeats: int, most: int
) -> Iterator[Figure]:
    small()
    # The sizes take turns, and the least time is the one that was least disturbed.
    times = [(_seconds(small), _seconds(large)) for _ in range(repeats)]
    before, after = (1000 * min(seconds) for seconds in zip(*times, strict=True))
    detail = f"{before:,.0f} ms, then {after:,.0f} ms"
    yield Figure(f"{name}: CPU", after / before, "{:.1f}x", detail, at_most=most)
    before, after = (_peak_bytes(work) / 1e6 for work in (small, large))
    detail = f"{before:,.1f} MB, then {after:,.1f} MB"
    yield Figure(f"{name}: memory", after / before, "{:.1f}x", detail, at_most=most)


def command(database: Path, arguments: str) -> None:
    said = io.StringIO()
    with (
        patch.dict(os.environ, AGENTWORLD_DB=f"sqlite:///{database}"),
        Path(os.devnull).open("w") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(said),
    ):
        if cli(arguments.split(), standalone_mode=False):
            raise RuntimeError(f"`agentworld {arguments}` failed. {said.getvalue()}")


@contextmanager
def _doing(size: Size) -> Iterator[Callable[[str], None]]:
    with ExitStack() as stack:
        # The server's own indexing would be counted as a part of whatever runs meanwhile.
        stack.enter_context(patch("app.web.background.indexer.update_search_index"))
        served = stack.enter_context(serving(f"sqlite:///{size.database}"))

        def do(job: str) -> None:
            if (filled := job.format_map(size.names)).startswith("/"):
                served.http.get(filled).raise_for_status()
            else:
                command(size.database, filled)

        yield do


def _seconds(work: Callable[[], None]) -> float:
    with (watch := Stopwatch()):
        work()
    return watch.seconds


def _peak_bytes(work: Callable[[], None]) -> int:
    """Of Python's and numpy's allocations. SQLite's cache is apart, and has a fixed limit."""
    # Empties Python's free lists, from which a small job would take much of its memory unseen.
    gc.collect()
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
