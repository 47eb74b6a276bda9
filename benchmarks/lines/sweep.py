"""The wall time of a whole `agentworld sweep` command, beside that of its model calls alone."""

import subprocess
import time
from collections.abc import Iterator

from app.store import Store
from benchmarks.figure import Figure
from benchmarks.mock_model import MockModel, model_for
from benchmarks.processes import AGENTWORLD
from benchmarks.recording import record
from benchmarks.stored_play import count_turns
from tasks.loading import shipped_task

TASK = "morning-dew"
IN_FLIGHT = 64
LATENCY = 1.0


def measure(quick: bool) -> Iterator[Figure]:
    # Episodes of one length leave no place idle at the end, so the ideal can be reached.
    episodes, latency = (IN_FLIGHT, LATENCY / 2) if quick else (2 * IN_FLIGHT, LATENCY)
    recorded = record([shipped_task(TASK)])
    with MockModel(recorded).served(latency) as api_base:
        command = [*AGENTWORLD, "sweep", "timed", "--task", TASK, "--team", model_for(TASK)]
        command += ["--api-base", api_base, f"--repeats={episodes}", f"--concurrency={IN_FLIGHT}"]
        began = time.monotonic()
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        seconds = time.monotonic() - began
    if done.returncode:
        raise RuntimeError(done.stderr)
    with Store.open() as store:
        calls = count_turns(store.sweep("timed").episodes, recorded)
    ideal = calls * latency / IN_FLIGHT
    detail = (
        f"{seconds:.1f} s from the command's start to its report, against {ideal:.1f} s: "
        f"{calls:,} calls of {latency:g} s to a mock model, {IN_FLIGHT} at a time"
    )
    yield Figure("Wall time, against the ideal", seconds / ideal, "{:.2f}x", detail, at_most=1.15)
