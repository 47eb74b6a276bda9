"""`explain --sweep` on ten times the losses: when it works them out, and when they are stored."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

from sqlalchemy import delete

from app.store import Store
from app.store.analysis.tables import EXPLANATION
from benchmarks.figure import Figure
from benchmarks.growth import FACTOR, Size, command, compared, growth
from benchmarks.stocking import SWEEP, multiplied, stocked
from tests.sweeps.sweeping import task_file

EXPLAIN = f"explain --sweep {SWEEP}"
MOST = 12


def measure(quick: bool) -> Iterator[Figure]:
    usual, repeats = (10, 1) if quick else (30, 2)
    works = (partial(_explain_anew, _lost(count)) for count in (usual, FACTOR * usual))
    # On one core it starts no other process, whose time and memory would not be counted.
    with patch("app.sweeps.execution.local_backend.cores", return_value=1):
        yield from compared(f"{EXPLAIN}, {usual} new losses", *works, repeats, MOST)
    usual = 100 if quick else 1000
    sizes = (Size(stocked(episodes), {}) for episodes in (usual, FACTOR * usual))
    yield from growth([EXPLAIN], *sizes, repeats, MOST)


def _lost(episodes: int) -> Path:
    folder = Path(tempfile.mkdtemp())
    database, task = folder / "losses.db", task_file(folder, seats=("ann", "bob"))
    command(database, f"sweep {SWEEP} --task {task} --team idle --workers 1")
    return multiplied(database, episodes)


def _explain_anew(database: Path) -> None:
    with Store.open(f"sqlite:///{database}") as store, store.database.writing() as connection:
        if not connection.execute(delete(EXPLANATION)).rowcount:
            raise RuntimeError("The sweep has no explained loss.")
    command(database, EXPLAIN)
