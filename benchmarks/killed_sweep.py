"""Kills a whole sweep three times, here and on Dask, and compares it with an unbroken one.

It needs the `dev` extra and PostgreSQL's programs. No model is called.
"""

import argparse
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from app.cli.console.terminal import table, tell
from app.store import Store
from tests.postgres import Postgres
from tests.sweeps.killing import dask_cluster, killed_and_resumed, outcome

NAME = "killed"
HEAD = ("RUN", "EPISODES", "RESUMES", "SAME HASHES", "SECONDS")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", default="main")
    parser.add_argument("--seeds", default="0,1,42")
    parser.add_argument("--team", default="scripted:noise=0.3")
    given = parser.parse_args()
    flags = [NAME, "--suite", given.suite, "--seeds", given.seeds, "--team", given.team]

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        rows, outcomes = [], []

        def measure(run: str, url: str, commands: list[list[str]], cluster: object = None) -> None:
            tell(f"{run}...")
            with Store.open(url) as store:
                began = time.monotonic()
                killed_and_resumed(store, commands, outcomes[0].actions if outcomes else 0, cluster)
                seconds = round(time.monotonic() - began)
                outcomes.append(found := outcome(store, NAME))
            whole = outcomes[0].hashes
            same = sum(found.hashes.get(cell) == hashes for cell, hashes in whole.items())
            rows.append((run, found.episodes, found.resumes, f"{same} of {len(whole)}", seconds))

        measure("Unbroken", f"sqlite:///{folder / 'unbroken.db'}", [flags])
        measure("Killed 3 times", f"sqlite:///{folder / 'killed.db'}", [flags] * 4)
        url = stack.enter_context(Postgres()).new_database()
        cluster = stack.enter_context(dask_cluster(folder))
        commands = [[*flags, "--dask", cluster.address]] * 4
        measure("The same on Dask and PostgreSQL, 1 of 2 workers killed", url, commands, cluster)
    print(table([HEAD, *rows]))
    sys.exit(any(found != outcomes[0] for found in outcomes))


if __name__ == "__main__":
    main()
