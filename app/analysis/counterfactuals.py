"""Finds and stores an episode's necessary actions, in this process or in a child process."""

import json
import os
import subprocess
import sys
from pathlib import Path

from annotation.cce import NecessaryAction, find_necessary
from annotation.record import Record
from app.analysis.progress import AnalysisMonitor, Stopped
from app.analysis.queries import open_record
from app.episodes import setup_of
from app.store import Store
from app.store.analysis.cached_results import read_counterfactuals, save_counterfactuals
from engine.errors import InputError, RunError

# The parent handles signals. It passes its path, on which a user's app.py may come before ours.
_START = """
import json, signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
root, path = json.loads(sys.argv[1])
sys.path[:] = [root]
import annotation, app, engine, tasks
sys.path[:] = path
from app.analysis.counterfactuals import serve
serve(sys.argv[2])
"""


def run_counterfactuals(
    store: Store, id_: str, monitor: AnalysisMonitor | None = None
) -> list[NecessaryAction]:
    """Return the necessary actions. Unless they are stored, it blocks for `find_necessary`."""
    id_, record = open_record(store, id_)
    if (known := known_counterfactuals(store, id_, record)) is not None:
        return known
    active = monitor or AnalysisMonitor()

    def progress(done: int) -> None:
        active.check()
        active.progress("counterfactual", done, len(record.actions))

    progress(0)
    verifier = setup_of(store, store.episode(id_), record.start).verifier
    return _save(store, id_, find_necessary(record, verifier, progress))


def known_counterfactuals(store: Store, id_: str, record: Record) -> list[NecessaryAction] | None:
    """The necessary actions, if no replay is needed: they are stored, or there was no progress."""
    record.need_ledger("counterfactual")
    with store.database.reading() as connection:
        stored = read_counterfactuals(connection, id_)
    if stored is None and not (record.succeeded or record.end.partial):
        return _save(store, id_, [])
    return stored


def run_counterfactuals_in_subprocess(store: Store, id_: str, monitor: AnalysisMonitor) -> None:
    """Call `run_counterfactuals` in a child process, so that a server stays responsive."""
    paths = json.dumps([str(Path(__file__).parents[2]), sys.path])
    with subprocess.Popen(
        [sys.executable, "-P", "-c", _START, paths, id_],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        env=os.environ | {"AGENTWORLD_DB": store.database.secret_url},
    ) as child:
        assert child.stdout
        try:
            for message in map(json.loads, child.stdout):
                if "error" in message:
                    raise RunError(message["error"])
                monitor.check()
                monitor.progress("counterfactual", message["done"], message["total"])
        except Stopped:
            child.kill()
            raise
    if child.returncode:
        raise RunError(f"The process that ran them ended with status {child.returncode}.")


def serve(id_: str) -> None:
    """The child's entry point. If its parent is gone, it exits at its next progress report."""
    # A task's verifier may print.
    out = os.dup(1)
    os.dup2(2, 1)

    def send(**message: object) -> None:
        try:
            os.write(out, f"{json.dumps(message)}\n".encode())
        except OSError:
            sys.exit(1)

    try:
        with Store.open() as store:
            monitor = AnalysisMonitor(lambda _, done, total: send(done=done, total=total))
            run_counterfactuals(store, id_, monitor)
    except (InputError, RunError) as error:
        send(error=str(error))


def _save(store: Store, id_: str, necessary: list[NecessaryAction]) -> list[NecessaryAction]:
    with store.database.writing() as connection:
        save_counterfactuals(connection, id_, necessary)
    return necessary
