"""A sweep of 256 episodes with 256 calls of 5 s in flight, beside the ideal time."""

from collections.abc import Iterator

from benchmarks.figure import Figure
from benchmarks.timed_sweep import timed_sweep


def measure(quick: bool) -> Iterator[Figure]:
    # The small sample makes as many calls a second.
    episodes, latency = (32, 0.625) if quick else (256, 5.0)
    yield timed_sweep(episodes, in_flight=episodes, latency=latency, at_most=1.10)
