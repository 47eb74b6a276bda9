"""Puts finished episodes into the index of findings and chat."""

from collections.abc import Callable

from annotation.findings import true_state
from annotation.judge.chat_review import REVIEW_VERSION
from app.analysis.findings import by_fault, stored_reviews, true_findings, with_judged
from app.analysis.stored import load_record
from app.store import DamagedLog, Store, search_index
from engine.errors import InputError


def catch_up(store: Store, enough: Callable[[], bool] = lambda: False) -> None:
    """Indexes the episodes that wait, newest first. `enough` is asked after each."""
    version = f"{true_state.FINDINGS_VERSION}/{REVIEW_VERSION}"
    with store.database.reading() as connection:
        is_stale = search_index.has_other_version(connection, version)
    if is_stale:
        with store.database.writing() as connection:
            search_index.drop_other_versions(connection, version)
    with store.database.reading() as connection:
        waiting = search_index.waiting(connection)
    for id_ in waiting:
        try:
            _index(store, id_, version)
        except (DamagedLog, InputError) as error:
            with store.database.writing(flush=False) as connection:
                search_index.forget(connection, id_)
                search_index.add(connection, id_, version, [], [], str(error))
        if enough():
            return


def _index(store: Store, id_: str, version: str) -> None:
    with store.database.reading() as connection:
        # A search and the server's own indexing go through the same list.
        if search_index.has(connection, id_):
            return
    record = load_record(store, id_)
    found, problem = true_findings(record)
    with store.database.writing(flush=False) as connection:
        search_index.forget(connection, id_)
        # Read under that lock, or a review that arrived meanwhile would never be indexed.
        found = with_judged(record, found, stored_reviews(connection, id_))
        # What a fork kept of its parent is listed under the parent, whose team did it.
        own = [first for first, *_ in by_fault(found) if first.action >= record.first_own]
        search_index.add(connection, id_, version, own, record.own_actions, problem)
