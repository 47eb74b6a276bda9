"""The one thread that appends. Events that arrive close together share a commit."""

import threading
from collections import defaultdict
from typing import Any

from sqlalchemy import Connection, bindparam, insert, select, update
from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_fixed

from app.store.appends import Append, AppendQueue, answer
from app.store.columns import Clock
from app.store.database import Database
from app.store.errors import LeaseLost, Unreachable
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


class Writer:
    def __init__(self, database: Database, lease_seconds: float) -> None:
        self._database, self._lease_seconds = database, lease_seconds
        self._queue = AppendQueue()
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._work, name="store-writer", daemon=True)
        # By lease token. What follows a failed append must fail too, or the log would have a gap.
        self.failures: dict[str, Exception] = {}

    def submit(self, append: Append) -> None:
        with self._lock:
            self._queue.put(append)
            if self._thread.ident is None:
                self._thread.start()

    def close(self) -> None:
        """Writes what is queued first."""
        with self._lock:
            self._queue.close()
        if self._thread.is_alive():
            self._thread.join()

    def _work(self) -> None:
        while batch := self._queue.take():
            by_lease: dict[tuple[str, str], list[Append]] = defaultdict(list)
            for append in batch:
                by_lease[append.event["episode"], append.token].append(append)
            # Rows are always locked in the order of their ids, so that writers cannot deadlock.
            self._store([by_lease[key] for key in sorted(by_lease)])
            answer(batch, self.failures)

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
            advanced = connection.execute(_ADVANCE, list(map(self._advance, runs))).rowcount
            if advanced == len(runs):
                connection.execute(_INSERT, [append.event for run in runs for append in run])
            elif len(runs) > 1 or not _is_stored(connection, runs[0][-1]):
                # Of several runs, `_store` then tries each alone, and so finds whose lease it is.
                raise LeaseLost(runs[0][0].event["episode"])

    def _advance(self, run: list[Append]) -> dict[str, Any]:
        """The values that check the lease, renew it and update the episode's figures."""
        first = run[0].event
        check = {"episode": first["episode"], "token": run[0].token, "before": first["seq"] - 1}
        return run[-1].figures | check | {"seconds": self._lease_seconds}


def _is_stored(connection: Connection, append: Append) -> bool:
    """When a connection breaks during a commit, the commit may have gone through."""
    now = select(_c.lease_token, _c.last_seq).where(_c.id == append.event["episode"])
    return tuple(connection.execute(now).first() or ()) == (append.token, append.event["seq"])
