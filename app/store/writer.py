"""The one thread that appends: whatever arrives during a commit goes into the next, together."""

import threading
from collections import defaultdict
from concurrent.futures import Future
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any

from sqlalchemy import Connection, bindparam, insert, select, update
from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_fixed

from app.store.columns import Clock
from app.store.database import Database
from app.store.errors import LeaseLost, StoreError, Unreachable
from app.store.tables import EPISODE, EVENT

# A paid reply is worth holding on to while a server restarts.
RECONNECT_SECONDS = 20.0

_c = EPISODE.c
_ADVANCE = (
    update(EPISODE)
    .where(_c.id == bindparam("episode"), _c.lease_token == bindparam("token"))
    .where(_c.last_seq == bindparam("before"))
    .values(lease_expires=Clock() + bindparam("seconds"))
)
_INSERT = insert(EVENT)
# A flush waits for the disk. Other events cost nothing to play again after a power cut.
_WORTH_A_FLUSH = ("model_call", "end")


@dataclass
class Append:
    token: str
    event: dict[str, Any]
    figures: dict[str, Any]
    done: Future[None] = field(default_factory=Future)


class Writer:
    def __init__(self, database: Database, lease_seconds: float) -> None:
        self._database, self._lease_seconds = database, lease_seconds
        self._queue: SimpleQueue[Append | None] = SimpleQueue()
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._work, name="store-writer", daemon=True)
        self._is_closed = False
        # By lease token. What follows a failed append must fail too, or the log would have a gap.
        self.failures: dict[str, Exception] = {}

    def submit(self, append: Append) -> Future[None]:
        # Marked as running, it is written even if whoever waits for it is cancelled.
        append.done.set_running_or_notify_cancel()
        with self._lock:
            if self._is_closed:
                raise StoreError("The database has been closed.")
            if self._thread.ident is None:
                self._thread.start()
            self._queue.put(append)
        return append.done

    def close(self) -> None:
        """Writes what is queued first."""
        with self._lock:
            self._is_closed = True
            self._queue.put(None)
        if self._thread.is_alive():
            self._thread.join()

    def _work(self) -> None:
        while True:
            batch = [self._queue.get()]
            while not self._queue.empty():
                batch.append(self._queue.get())
            by_lease: dict[tuple[str, str], list[Append]] = defaultdict(list)
            for append in filter(None, batch):
                by_lease[append.event["episode"], append.token].append(append)
            # Rows are always locked in the order of their ids, so that writers cannot deadlock.
            self._store([by_lease[key] for key in sorted(by_lease)])
            for append in filter(None, batch):
                if failure := self.failures.get(append.token):
                    append.done.set_exception(failure)
                else:
                    append.done.set_result(None)
            if batch[-1] is None:
                return

    def _store(self, runs: list[list[Append]]) -> None:
        runs = [run for run in runs if run[0].token not in self.failures]
        if not runs:
            return
        try:
            try:
                self._commit(runs)
            except Unreachable:
                Retrying(
                    retry=retry_if_exception_type(Unreachable),
                    wait=wait_fixed(0.25),
                    stop=stop_after_delay(RECONNECT_SECONDS),
                    reraise=True,
                )(self._commit, runs)
        except Exception as error:
            if len(runs) == 1 or isinstance(error, Unreachable):
                self.failures.update({run[0].token: error for run in runs})
                return
            # One episode's fault must not end the others that shared its transaction.
            for run in runs:
                self._store([run])

    def _commit(self, runs: list[list[Append]]) -> None:
        flush = any(append.event["kind"] in _WORTH_A_FLUSH for run in runs for append in run)
        with self._database.writing(flush=flush) as connection:
            rows = [a.event for run in runs if self._advance(connection, run) for a in run]
            if rows:
                connection.execute(_INSERT, rows)

    def _advance(self, connection: Connection, run: list[Append]) -> bool:
        """Checks the lease and updates the figures. True if the events are still to be added."""
        first, last = run[0], run[-1]
        episode, before = first.event["episode"], first.event["seq"] - 1
        check = {"episode": episode, "token": first.token, "before": before}
        values = last.figures | check | {"seconds": self._lease_seconds}
        if connection.execute(_ADVANCE, values).rowcount:
            return True
        # When a connection breaks during a commit, the commit may have gone through.
        now = connection.execute(select(_c.lease_token, _c.last_seq).where(_c.id == episode))
        if tuple(now.first() or ()) != (first.token, last.event["seq"]):
            self.failures[first.token] = LeaseLost(episode)
        return False
