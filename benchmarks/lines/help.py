"""`agentworld --help`, beside the help of a typer program with one command."""

import os
import resource
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figure import Figure
from benchmarks.timing import median_rates

# Plain help, like ours. By default typer would load rich, which takes longer than all the rest.
PROGRAM = """
import typer

cli = typer.Typer(add_completion=False, rich_markup_mode=None)

@cli.command()
def greet(name: str):
    print(name)

cli()
"""


def measure(quick: bool) -> Iterator[Figure]:
    commands = [Path(sys.executable).with_name("agentworld")], [sys.executable, "-c", PROGRAM]
    with TemporaryDirectory() as compiled:
        # Both run from bytecode, as they do once installed. The first run writes it.
        environment = {**os.environ, "PYTHONPYCACHEPREFIX": compiled, "PYTHONDONTWRITEBYTECODE": ""}
        trials = [partial(_runs_a_second, [*words, "--help"], environment) for words in commands]
        median_rates(trials, 1)
        ours, bare = median_rates(trials, 5 if quick else 21)
    detail = f"{1000 / ours:.0f} ms of CPU against {1000 / bare:.0f} ms"
    yield Figure("Help, against one typer command", bare / ours, "{:.2f}x", detail, at_most=3)


def _runs_a_second(command: list[str | Path], environment: dict[str, str]) -> float:
    before = _children_seconds()
    subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
    return 1 / (_children_seconds() - before)


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
