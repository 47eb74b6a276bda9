"""The pages and commands that list or search episodes, with 1,000 stored and with 10,000."""

from collections.abc import Iterator

from benchmarks.figure import Figure
from benchmarks.growth import FACTOR, Size, growth
from benchmarks.stocking import SWEEP, stocked

JOBS = [
    "episodes --status succeeded",
    f"report {SWEEP}",
    "/",
    "/?team=scripted&page=999",
    "/api/episodes",
    "/findings",
    "/findings?show=chat&text=need",
    "/studies",
    "/sweeps",
    f"/sweeps/{SWEEP}",
    f"/sweeps/{SWEEP}/episodes",
]


def measure(quick: bool) -> Iterator[Figure]:
    usual = 100 if quick else 1000
    sizes = (Size(stocked(episodes), {}) for episodes in (usual, FACTOR * usual))
    yield from growth(JOBS, *sizes, repeats=1 if quick else 3)
