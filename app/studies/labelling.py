"""A rater's work: the queue, and saving labels."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from app.store import NotFound, Store
from app.store.studies import labels, queries, queues
from app.store.studies.records import Progress, Rater, RaterItem
from app.studies.answers import is_repeat, new_entry
from app.studies.raters import dead_link

# How long an item that was opened and left is kept from other raters.
HOLD_SECONDS = 30 * 60


def next_item(store: Store, rater: Rater) -> RaterItem | None:
    """The same item until it is answered. With None, `rater_progress` says if more may come."""
    with _working(store, rater) as connection:
        position = queues.take_next(connection, rater, HOLD_SECONDS)
        return None if position is None else _at(connection, rater, position)[1]


def rater_item(store: Store, rater: Rater, position: int) -> RaterItem:
    """Only an item that the rater has been given."""
    with store.database.reading() as connection:
        return _at(connection, rater, position)[1]


def rater_progress(store: Store, rater: Rater) -> Progress:
    with store.database.reading() as connection:
        return queues.progress(connection, rater)


def finish_practice(store: Store, rater: Rater) -> Rater:
    with _working(store, rater) as connection:
        queries.finish_practice(connection, queries.get_rater(connection, rater.id))
        return queries.get_rater(connection, rater.id)


def save_label(
    store: Store,
    rater: Rater,
    position: int,
    answer: str,
    note: str = "",
    key: str | None = None,
    sequence: int | None = None,
) -> RaterItem:
    """Gives the item with the answer that now stands. However late it is, an answer is kept.

    An answer whose `key` was stored before changes nothing. One whose `sequence` is under that of
    the standing answer was overtaken on its way, and goes only into the history.
    """
    with _working(store, rater) as connection:
        number, item = _at(connection, rater, position)
        entry = new_entry(
            number, answer, note, key, item.sequence if sequence is None else sequence
        )
        if not is_repeat(entry, labels.label_with_key(connection, rater, entry.key)):
            labels.add_to_history(connection, rater, [entry])
            if entry.sequence >= item.sequence:
                labels.make_stand(connection, rater, [entry])
                queues.close_full(connection, rater, number)
        return _at(connection, rater, position)[1]


@contextmanager
def _working(store: Store, rater: Rater) -> Iterator[Connection]:
    with store.database.writing() as connection:
        queries.lock(connection, rater.study)
        # The link may have been revoked since the caller looked the rater up.
        if queries.get_rater(connection, rater.id).revoked_at:
            raise dead_link()
        yield connection


def _at(connection: Connection, rater: Rater, position: int) -> tuple[int, RaterItem]:
    if found := queues.item_at(connection, rater, position):
        return found
    raise NotFound(f"Your queue has no item {position}.")
