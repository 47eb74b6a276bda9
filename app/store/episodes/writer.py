"""The one thread that appends events.

A commit costs far more than a row, and so does waking a thread. So events that arrive close
together share one commit, and their callers are woken together.
"""

import asyncio
import threading
from collections import defaultdict
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, insert, select, update
from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_fixed

from app.store.db.database import Database
from app.store.db.sql import DatabaseClock
from app.store.episodes import log
from app.store.episodes.tables import EPISODE, EVENT
from app.store.errors import LeaseLost, StoreError, Unreachable

# An agent may block the loop, and what was queued before it must not wait for that.
LONGEST_HOLD_SECONDS = 0.1
# A batch stays open for so many steps of the event loop: enough for a turn that waits for nothing.
# Episodes that shared a commit then share the next, and the loop is idle while it is written.
_GATHERING_STEPS = 3

_Future = Future[None] | asyncio.Future[None]
_Results = list[tuple[_Future, Exception | None]]

# How long to wait for a database server that is restarting, so that no paid reply is lost.
RECONNECT_SECONDS = 20.0
_c = EPISODE.c
_ADVANCE = (
    update(EPISODE)
    .where(_c.id == bindparam("episode"), _c.lease_token == bindparam("token"))
    .where(_c.last_seq == bindparam("before"))
    .values(lease_expires=DatabaseClock() + bindparam("seconds"))
)
_INSERT = insert(EVENT)
# A flush waits for the disk. Other events cost nothing to play again after a power cut.
_WORTH_A_FLUSH = ("model_call", "end")


class Append(NamedTuple):
    """One event's plain row, with the lease's token and the episode's columns after the event."""

    token: str
    event: dict[str, Any]
    columns: dict[str, Any]
    # The event is written even if this is cancelled.
    done: _Future

    @property
    def loop(self) -> asyncio.AbstractEventLoop | None:
        return self.done.get_loop() if isinstance(self.done, asyncio.Future) else None


class _AppendQueue:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._waiting: list[Append] = []
        self._is_due = self._is_closed = False
        # The loop that is about to release what is waiting.
        self._releaser: asyncio.AbstractEventLoop | None = None

    def put(self, append: Append) -> None:
        with self._changed:
            if self._is_closed:
                raise StoreError("The database has been closed.")
            self._waiting.append(append)
            loop = append.loop
            is_first, self._releaser = loop is not self._releaser, loop
        if loop is None:
            self._release()
        elif is_first:
            self._release_after(loop, _GATHERING_STEPS)

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify()

    def take(self) -> list[Append]:
        """Wait for a batch. It is empty only once the queue is closed."""
        with self._changed:
            while True:
                self._changed.wait_for(
                    lambda: self._is_due or self._is_closed, LONGEST_HOLD_SECONDS
                )
                batch, self._waiting, self._is_due = self._waiting, [], False
                if batch or self._is_closed:
                    return batch

    def _release_after(self, loop: asyncio.AbstractEventLoop, steps: int) -> None:
        if steps:
            loop.call_soon(self._release_after, loop, steps - 1)
        else:
            self._release()

    def _release(self) -> None:
        with self._changed:
            self._is_due, self._releaser = True, None
            self._changed.notify()


class Writer:
    """Commits appends in batches, and checks each one's lease."""

    def __init__(self, database: Database, lease_seconds: float) -> None:
        self._database, self._lease_seconds = database, lease_seconds
        self._queue = _AppendQueue()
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
        """Write what is queued, and stop the thread."""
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
            _resolve_batch(batch, self.failures)

    def _store(self, runs: list[list[Append]]) -> None:
        """Commit runs of appends, one run for each lease, and record any failures."""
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
        # Compressed here, where it takes less time than between the turns, and blocks no loop.
        rows = [log.row(**append.event) for run in runs for append in run]
        with self._database.writing(flush=flush) as connection:
            advanced = connection.execute(_ADVANCE, list(map(self._advance, runs))).rowcount
            if advanced == len(runs):
                connection.execute(_INSERT, rows)
            elif len(runs) > 1 or not _is_stored(connection, runs[0][-1]):
                # Of several runs, `_store` then tries each alone, and so finds whose lease it is.
                raise LeaseLost(runs[0][0].event["episode"])

    def _advance(self, run: list[Append]) -> dict[str, Any]:
        """The values that check the lease, renew it and update the episode's columns."""
        first = run[0].event
        check = {"episode": first["episode"], "token": run[0].token, "before": first["seq"] - 1}
        return run[-1].columns | check | {"seconds": self._lease_seconds}


def _is_stored(connection: Connection, append: Append) -> bool:
    """Whether an append was committed, as it may be when a connection breaks during a commit."""
    now = select(_c.lease_token, _c.last_seq).where(_c.id == append.event["episode"])
    return tuple(connection.execute(now).first() or ()) == (append.token, append.event["seq"])


def _resolve_batch(batch: list[Append], failures: dict[str, Exception]) -> None:
    """Complete each append's future. `failures` has the errors, by lease token."""
    by_loop: dict[asyncio.AbstractEventLoop | None, _Results] = defaultdict(list)
    for append in batch:
        by_loop[append.loop].append((append.done, failures.get(append.token)))
    for loop, results in by_loop.items():
        if loop is None:
            _resolve(results)
            continue
        # On a loop that has closed, nobody is waiting.
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(_resolve, results)


def _resolve(results: _Results) -> None:
    for done, failure in results:
        if done.cancelled():
            continue
        if failure:
            done.set_exception(failure)
        else:
            done.set_result(None)
