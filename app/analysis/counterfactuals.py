"""Finds an episode's necessary actions, once, in this process or in one of their own."""

import json
import os
import subprocess
import sys

from annotation.cce.counterfactual import NecessaryAction, find_necessary
from annotation.record import Record
from app.analysis.progress import AnalysisMonitor, Stopped
from app.analysis.queries import open_record
from app.episodes import setup_of
from app.store import Store
from app.store.analysis.cached_results import read_counterfactuals, save_counterfactuals
from engine.errors import InputError, RunError

# Signals are the parent's to handle. So is the path: the working folder may hold a user's app.py.
_START = """
import json, signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
sys.path[:] = json.loads(sys.argv[1])
from app.analysis.counterfactuals import serve
serve(sys.argv[2])
"""


def run_counterfactuals(
    store: Store, id_: str, watch: AnalysisMonitor | None = None
) -> list[NecessaryAction]:
    """Blocks for a time in the square of the episode's length, unless the result is known."""
    id_, record = open_record(store, id_)
    if (known := known_counterfactuals(store, id_, record)) is not None:
        return known
    watching = watch or AnalysisMonitor()

    def progress(done: int) -> None:
        watching.check()
        watching.progress("counterfactual", done, len(record.actions))

    progress(0)
    verifier = setup_of(store, store.episode(id_), record.start).verifier
    return _keep(store, id_, find_necessary(record, verifier, progress))


def known_counterfactuals(store: Store, id_: str, record: Record) -> list[NecessaryAction] | None:
    """The result if it takes no replay: it is stored, or the episode has no progress to lose."""
    record.need_ledger("counterfactual")
    with store.database.reading() as connection:
        stored = read_counterfactuals(connection, id_)
    if stored is None and not (record.succeeded or record.end.partial):
        return _keep(store, id_, [])
    return stored


def run_counterfactuals_in_subprocess(store: Store, id_: str, watch: AnalysisMonitor) -> None:
    """As `run_counterfactuals`, in a child process, so that a server goes on answering."""
    with subprocess.Popen(
        [sys.executable, "-P", "-c", _START, json.dumps(sys.path), id_],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        env=os.environ | {"AGENTWORLD_DB": store.database.secret_url},
    ) as child:
        assert child.stdout
        try:
            for news in map(json.loads, child.stdout):
                if "error" in news:
                    raise RunError(news["error"])
                watch.check()
                watch.progress("counterfactual", news["done"], news["total"])
        except Stopped:
            child.kill()
            raise
    if child.returncode:
        raise RunError(f"The process that ran them ended with status {child.returncode}.")


def serve(id_: str) -> None:
    """The child process. Once its parent is gone, its next report of progress ends it."""
    # A task's verifier may print.
    out = os.dup(1)
    os.dup2(2, 1)

    def tell(**news: object) -> None:
        try:
            os.write(out, f"{json.dumps(news)}\n".encode())
        except OSError:
            sys.exit(1)

    try:
        with Store.open() as store:
            run_counterfactuals(
                store, id_, AnalysisMonitor(lambda _, done, n: tell(done=done, total=n))
            )
    except (InputError, RunError) as error:
        tell(error=str(error))


def _keep(store: Store, id_: str, necessary: list[NecessaryAction]) -> list[NecessaryAction]:
    with store.database.writing() as connection:
        save_counterfactuals(connection, id_, necessary)
    return necessary
