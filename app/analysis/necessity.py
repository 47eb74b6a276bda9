"""Finds an episode's necessary actions, once."""

from annotation.cce.counterfactual import Necessity, find_necessary
from annotation.record import Record
from app.analysis.stored import open_record
from app.analysis.watch import Watch
from app.running.spec import Terms
from app.running.starting import stored_setup
from app.store import Conflict, Store, counterfactuals
from engine.world.goals import Verifier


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
    necessary = find_necessary(record, _verifier(store, id_, record), progress)
    with store.database.writing() as connection:
        counterfactuals.keep(connection, id_, necessary)
    return necessary


def _verifier(store: Store, id_: str, record: Record) -> Verifier | None:
    """A verifier is code, so only the spec that a local run stored can name it."""
    if store.episode(id_).origin != "import":
        return stored_setup(Terms.stored(store, id_), record.start).verifier
    if record.start.scenario["task"].get("verifier"):
        raise Conflict(
            f"Episode {id_} was imported, and its task has a Python verifier, which is never "
            "loaded from a file's word. Its actions cannot be played again."
        )
    return None
