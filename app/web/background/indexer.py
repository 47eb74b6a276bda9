"""Keeps the index of findings and chat up to date, so that a search seldom has to wait for it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from app.analysis import update_search_index
from app.store import Store, StoreError

_EVERY_SECONDS = 10.0
# Left to the event loop between two episodes.
_PAUSE_SECONDS = 0.01


@contextmanager
def indexing(store: Store) -> Iterator[None]:
    stop = threading.Event()

    def work() -> None:
        while not stop.wait(_EVERY_SECONDS):
            # The next request meets the same failure of the database, and reports it.
            with suppress(StoreError):
                update_search_index(store, lambda: stop.wait(_PAUSE_SECONDS))

    thread = threading.Thread(target=work, name="indexer", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
