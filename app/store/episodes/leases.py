"""Leases: the right to append to an episode, which one runner has at a time.

One thread renews all of a store's leases and polls their inboxes. It is a thread so that an agent
that blocks the event loop does not cost its episode the lease.
"""

import asyncio
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any
from weakref import WeakSet

from sqlalchemy import Connection, insert, select, update

from app.store.db.database import Database
from app.store.db.process import lease_columns
from app.store.db.sql import DatabaseClock
from app.store.episodes import inbox, log, queries
from app.store.episodes.inbox import EpisodeCommand
from app.store.episodes.info import EpisodeColumns, EpisodeInfo, start_columns
from app.store.episodes.tables import EPISODE, EVENT
from app.store.episodes.writer import Append, Writer
from app.store.errors import Conflict, LeaseLost
from engine import events as ev
from engine.errors import InputError, RunError
from engine.fold import Tally

LEASE_SECONDS = 30.0
POLL_SECONDS = 0.1
_ENDED: dict[str, Any] = {"lease_token": None, "lease_expires": None}
_c = EPISODE.c


class Lease:
    """The right to append to one episode, from one thread at a time. It is renewed while held."""

    def __init__(self, episode: str, columns: EpisodeColumns, writer: Writer) -> None:
        self.episode = episode
        self.token = secrets.token_hex(12)
        self._columns, self._writer = columns, writer
        # The inbox rows that have arrived and are not yet obeyed, and the newest one's number.
        self.commands: deque[EpisodeCommand] = deque()
        self.last_inbox = 0
        # Called, on another thread, when a command arrives or the lease is lost.
        self.on_news: Callable[[], None] = lambda: None

    @property
    def tally(self) -> Tally:
        """The episode's totals. An event counts as soon as it is appended, as a cap needs."""
        return self._columns.tally

    @property
    def failure(self) -> Exception | None:
        """The error that prevents further appends, or None."""
        return self._writer.failures.get(self.token)

    def append(self, event: ev.Event) -> Future[None]:
        """Set the event's `seq` and queue it. The future is done once it is committed."""
        done: Future[None] = Future()
        # Marked as running, it cannot be cancelled while the writer's thread is finishing it.
        done.set_running_or_notify_cancel()
        self._writer.submit(Append(self.token, *self.assign_seq(event), done))
        return done

    def append_from_loop(self, event: ev.Event) -> asyncio.Future[None]:
        """Like `append`, to be awaited. The loop is woken once for all the events of a commit."""
        done = asyncio.get_running_loop().create_future()
        self._writer.submit(Append(self.token, *self.assign_seq(event), done))
        return done

    def assign_seq(self, event: ev.Event) -> tuple[dict[str, Any], dict[str, Any]]:
        """Give the event the next place in the log. Return its plain row and the columns."""
        event.seq = self._columns.last_seq + 1
        # Encoded first: an event that cannot be encoded must not use up its number.
        row = log.plain_row(self.episode, event)
        return row, self._columns.add(event)


class Leases:
    """Grants, renews and releases the leases of one store."""

    def __init__(self, database: Database) -> None:
        self._database, self._seconds = database, LEASE_SECONDS
        self._writer = Writer(database, self._seconds)
        # Weak, so that the lease of a runner that was dropped without running expires.
        self._held: WeakSet[Lease] = WeakSet()
        self._to_end: list[Lease] = []
        self._lock, self._polling = threading.Lock(), threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._maintain, name="store-leases", daemon=True)

    def create(
        self,
        start: ev.Start,
        spec: str,
        origin: str,
        parent: str | None,
        on_insert: Callable[[Connection, str], None],
    ) -> Lease:
        """Store a new episode. `on_insert` is called with its id, in the same transaction."""
        lease = Lease(queries.format_id(secrets.randbits(128)), EpisodeColumns(), self._writer)
        event, columns = lease.assign_seq(start)
        row = {"id": lease.episode, "origin": origin, "parent": parent, "spec": spec}
        row |= {"created_at": columns["updated_at"], "last_inbox": 0} | start_columns(start)
        row |= columns | lease_columns(lease.token, self._seconds)
        # A statement takes long to build from many values, so only the expression goes into it.
        statement = insert(EPISODE).values(lease_expires=row.pop("lease_expires"))
        with self._database.writing() as connection:
            connection.execute(statement, row)
            connection.execute(insert(EVENT), log.row(**event))
            on_insert(connection, lease.episode)
        return self._hold(lease)

    def take_over(
        self, seen: EpisodeInfo, past: Sequence[ev.Event], spec: str, first: ev.Control
    ) -> Lease:
        lease = Lease(seen.id, EpisodeColumns(past, seen.last_seq), self._writer)
        event, columns = lease.assign_seq(first)
        this = _c.id == seen.id
        with self._database.writing() as connection:
            locked = connection.execute(select(_c.last_inbox).where(this).with_for_update())
            # What was sent to an earlier runner is not meant for this one.
            lease.last_inbox = locked.scalar_one()
            now = queries.find_episode(connection, seen.id)
            if now.status == "running" or now.last_seq != seen.last_seq:
                raise Conflict(f"Another runner has just taken up episode {seen.id}.")
            values = columns | lease_columns(lease.token, self._seconds) | {"spec": spec}
            values |= {"requested": None, "waits": None}
            connection.execute(update(EPISODE).where(this).values(values))
            connection.execute(insert(EVENT), log.row(**event))
        return self._hold(lease)

    def release(self, lease: Lease) -> None:
        with self._lock:
            self._held.discard(lease)
        if lease.tally.status == "running" or lease.failure:
            # Its log has no end, so only the row can say that the runner is gone.
            with self._lock:
                self._to_end.append(lease)
            with suppress(RunError, InputError):
                self._end_released()

    def poll(self) -> None:
        """Fetch new commands and notice lost leases, with one query for all episodes."""
        with self._polling:
            if not (held := self._all_held()):
                return
            query = select(_c.id, _c.lease_token, _c.last_inbox)
            with self._database.reading() as connection:
                found = connection.execute(query.where(_c.id.in_([h.episode for h in held])))
                newest = {token: last for _, token, last in found}
                for lease in held:
                    if (last := newest.get(lease.token)) == lease.last_inbox:
                        continue
                    if last is None:
                        self._writer.failures.setdefault(lease.token, LeaseLost(lease.episode))
                    else:
                        commands = inbox.between(connection, lease.episode, lease.last_inbox, last)
                        lease.commands.extend(commands)
                        lease.last_inbox = last
                    lease.on_news()

    def close(self) -> None:
        self._closed.set()
        if self._thread.is_alive():
            self._thread.join()
        self._writer.close()
        for lease in self._all_held():
            self.release(lease)

    def _hold(self, lease: Lease) -> Lease:
        with self._lock:
            self._held.add(lease)
            if self._thread.ident is None:
                self._thread.start()
        return lease

    def _all_held(self) -> list[Lease]:
        with self._lock:
            return sorted(self._held, key=lambda lease: lease.episode)

    def _maintain(self) -> None:
        renewed = time.monotonic()
        while not self._closed.wait(POLL_SECONDS):
            # A failure here is tried again; if it lasts, the next append reports it.
            with suppress(RunError, InputError):
                if time.monotonic() - renewed > self._seconds / 6:
                    self._extend(self._all_held(), self._seconds)
                    renewed = time.monotonic()
                self._end_released()
                self.poll()

    def _end_released(self) -> None:
        """End released leases. It is retried, as such a release often means a database outage."""
        for lease in self._to_end.copy():
            self._extend([lease], None)
            with self._lock, suppress(ValueError):
                self._to_end.remove(lease)

    def _extend(self, leases: list[Lease], seconds: float | None) -> None:
        """Renew leases. With None, end them, so that a renewal under way cannot bring them back."""
        if not leases:
            return
        values = {"lease_expires": DatabaseClock() + seconds} if seconds else _ENDED
        with self._database.writing(flush=False) as connection:
            for lease in leases:
                this = update(EPISODE).where(_c.id == lease.episode, _c.lease_token == lease.token)
                connection.execute(this.values(values))
