"""The wall time of a whole `agentworld sweep` command, beside that of its model calls alone."""

import compileall
import os
import subprocess
import time
from pathlib import Path

from app.store import Store
from benchmarks.figure import Figure
from benchmarks.mock_model import MockModel, model_for
from benchmarks.processes import AGENTWORLD
from benchmarks.recording import record
from benchmarks.stored_play import count_turns
from tasks.loading import shipped_task

# Episodes of one length leave no place idle at the end, so the ideal can be reached.
TASK = "morning-dew"
CORES = 2


def timed_sweep(episodes: int, in_flight: int, latency: float, at_most: float) -> Figure:
    """The command starts on an empty database, and shares its cores with the mock model."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    # It runs from bytecode, as it does once installed.
    for package in ("annotation", "app", "engine", "tasks"):
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    recorded = record([shipped_task(TASK)])
    with MockModel(recorded).served(latency) as api_base:
        command = [*AGENTWORLD, "sweep", "timed", "--task", TASK, "--team", model_for(TASK)]
        command += ["--api-base", api_base, f"--repeats={episodes}", f"--concurrency={in_flight}"]
        began = time.monotonic()
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        seconds = time.monotonic() - began
    if done.returncode:
        raise RuntimeError(done.stderr)
    with Store.open() as store:
        calls = count_turns(store.sweep("timed").episodes, recorded)
    ideal = calls * latency / in_flight
    detail = (
        f"{seconds:.1f} s from the command's start to its report, against {ideal:.1f} s: "
        f"{calls:,} calls of {latency:g} s to a mock model, {in_flight} at a time"
    )
    ratio = seconds / ideal
    return Figure("Wall time, against the ideal", ratio, "{:.3f}x", detail, at_most=at_most)
