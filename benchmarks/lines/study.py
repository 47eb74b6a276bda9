"""A study's report and page at 50,000 labels, beside the last release on the same database.

Each version runs in a process of its own, through the `benchmarks` of its own source.
"""

import json
import os
import resource
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.figure import Figure
from benchmarks.processes import AGENTWORLD
from benchmarks.release import RELEASE, ROOT, release_source

REPORT = "study report big --given-by model"
JOBS = [REPORT, "/studies/big?given_by=model"]

_STOCK = """
import sys
from benchmarks.lines.tenfold_labels import _labelled
print(_labelled(int(sys.argv[1])).database)
"""
# Answers each job with its CPU seconds.
_WORKER = """
import gc, sys, time, tests.serving
from benchmarks.growth import Size, _doing
gc.set_threshold(50_000)
tests.serving.PATIENCE = 600
with _doing(Size(sys.argv[1], {})) as do:
    for job in sys.stdin:
        began = time.process_time()
        do(job.strip())
        print(time.process_time() - began, flush=True)
"""


def measure(quick: bool) -> Iterator[Figure]:
    labels, release = 5000 if quick else 50_000, release_source()
    old = Path(_run(release, [sys.executable, "-c", _STOCK, str(labels)])[0].strip())
    new = Path(shutil.copy(old, old.with_name("upgraded.db")))
    command = [*AGENTWORLD, *REPORT.split(), "--json"]
    (theirs, before), (ours, after) = _run(release, command, old), _run(ROOT, command, new)
    pairs = list(_numbers(json.loads(theirs), json.loads(ours)))
    differ = sum(not _is_same(*pair) for pair in pairs)
    detail = f"of the {len(pairs):,} in its JSON report on {labels:,} labels, to 9 decimals"
    yield Figure(f"Numbers that differ from {RELEASE}'s", differ, "{:,.0f}", detail, at_most=0)
    detail = f"{after:.1f} s against {before:.1f} s, with start-up. It digests each log, once"
    yield Figure("The first report after an upgrade", before / after, "{:.1f}x as fast", detail)
    with _worker(release, old) as slow, _worker(ROOT, new) as fast:
        for job in JOBS:
            # They take turns, and the least time is that of a warm and undisturbed run.
            before, after = map(min, zip(*[(slow(job), fast(job)) for _ in range(2)], strict=True))
            detail = f"{after:.2f} CPU seconds against {before:.2f}"
            yield Figure(job, before / after, "{:.1f}x as fast", detail, at_least=3)


def _run(source: Path, command: list[str], database: Path | None = None) -> tuple[str, float]:
    """A command's output and CPU seconds."""
    env = _environment(source) | ({"AGENTWORLD_DB": f"sqlite:///{database}"} if database else {})
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    output = subprocess.check_output(command, cwd=source, env=env, text=True)
    return output, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


@contextmanager
def _worker(source: Path, database: Path) -> Iterator[Callable[[str], float]]:
    command, pipe = [sys.executable, "-c", _WORKER, str(database)], subprocess.PIPE
    with subprocess.Popen(
        command, cwd=source, env=_environment(source), stdin=pipe, stdout=pipe, text=True
    ) as process:

        def seconds(job: str) -> float:
            assert process.stdin and process.stdout
            print(job, file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield seconds


def _environment(source: Path) -> dict[str, str]:
    return os.environ | {"PYTHONPATH": str(source)}


def _numbers(old: object, new: object) -> Iterator[tuple[float, object]]:
    """Each number of the release's JSON, with what stands in its place now."""
    if isinstance(old, int | float):
        yield old, new
    elif isinstance(old, dict):
        for key, value in old.items():
            yield from _numbers(value, new.get(key) if isinstance(new, dict) else None)
    elif isinstance(old, list):
        others = new if isinstance(new, list) and len(new) == len(old) else [None] * len(old)
        for value, other in zip(old, others, strict=True):
            yield from _numbers(value, other)


def _is_same(old: float, new: object) -> bool:
    return isinstance(new, int | float) and abs(old - new) < 1e-9
