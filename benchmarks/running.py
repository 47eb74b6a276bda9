"""Finds the lines, and measures each in a process of its own."""

import gc
import os
import pkgutil
import tempfile
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context

from benchmarks import lines
from benchmarks.figure import Figure


def line_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(lines.__path__)]


def measure_apart(name: str, quick: bool) -> list[Figure]:
    """What one line imports or leaves in memory would otherwise slow the next."""
    with (
        tempfile.TemporaryDirectory(prefix="agentworld-bench-") as folder,
        ProcessPoolExecutor(1, get_context("spawn")) as pool,
    ):
        return pool.submit(_measure, name, quick, folder).result()


def _measure(name: str, quick: bool, folder: str) -> list[Figure]:
    # No line may touch the user's own episodes, or leave a file behind.
    os.environ["AGENTWORLD_DB"] = f"sqlite:///{folder}/bench.db"
    os.environ["XDG_DATA_HOME"] = tempfile.tempdir = folder
    # As the `agentworld` command sets it. The peers gain by it too.
    gc.set_threshold(50_000)
    return list(import_module(f"{lines.__name__}.{name}").measure(quick))
