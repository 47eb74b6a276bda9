"""A sweep of 128 episodes with 64 calls of 1 s in flight, beside the ideal time."""

from collections.abc import Iterator

from benchmarks.figure import Figure
from benchmarks.timed_sweep import timed_sweep


def measure(quick: bool) -> Iterator[Figure]:
    episodes, latency = (64, 0.5) if quick else (128, 1.0)
    yield timed_sweep(episodes, in_flight=64, latency=latency, at_most=1.08)
