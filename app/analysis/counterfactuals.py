"""Finds and stores an episode's necessary actions, in this process or in a child process."""

from annotation.cce import NecessaryAction, find_necessary
from annotation.record import Record
from app.analysis.child_process import ChildProcess
from app.analysis.progress import AnalysisMonitor
from app.analysis.queries import open_record
from app.episodes import setup_of
from app.store import Store
from app.store.analysis.cached_results import read_counterfactuals, save_counterfactuals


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
    with ChildProcess(store, run_counterfactuals, list[NecessaryAction]) as process:
        process.run(id_, monitor)


def _save(store: Store, id_: str, necessary: list[NecessaryAction]) -> list[NecessaryAction]:
    with store.database.writing() as connection:
        save_counterfactuals(connection, id_, necessary)
    return necessary
