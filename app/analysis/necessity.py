"""Finds an episode's necessary actions, once."""

from annotation.cce.counterfactual import Necessity, find_necessary
from app.analysis.stored import open_record
from app.analysis.watch import Watch
from app.running import setup_of
from app.store import Store, counterfactuals


def run_counterfactuals(store: Store, id_: str, watch: Watch | None = None) -> list[Necessity]:
    """Blocks for a time in the square of the episode's length, unless the result is stored."""
    id_, record = open_record(store, id_)
    record.need_ledger("counterfactual")
    with store.database.reading() as connection:
        if (stored := counterfactuals.read(connection, id_)) is not None:
            return stored
    watching = watch or Watch()

    def progress(done: int) -> None:
        watching.check()
        watching.progress("counterfactual", done, len(record.actions))

    progress(0)
    verifier = setup_of(store, store.episode(id_), record.start).verifier
    necessary = find_necessary(record, verifier, progress)
    with store.database.writing() as connection:
        counterfactuals.keep(connection, id_, necessary)
    return necessary
