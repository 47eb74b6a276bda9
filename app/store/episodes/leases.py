"""Grants leases and, from one thread, renews all that this store holds and polls their inboxes.

A thread does so because an agent that blocks the event loop must not cost its episode the lease.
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
from app.store.db.process import ProcessIdentity
from app.store.db.sql import DatabaseClock
from app.store.episodes import inbox, log, queries
from app.store.episodes.inbox import EpisodeCommand
from app.store.episodes.info import EpisodeColumns, EpisodeInfo, start_columns
from app.store.episodes.tables import EPISODE, EVENT
from app.store.episodes.writer import Append, Writer
from app.store.errors import Conflict, LeaseLost
from engine import events as ev
from engine.errors import InputError, RunError
from engine.events import Event
from engine.fold import Tally


class Lease:
    """One thread at a time may append. The store renews it for as long as someone holds it."""

    def __init__(self, episode: str, figures: EpisodeColumns, writer: Writer) -> None:
        self.episode = episode
        self.token = secrets.token_hex(12)
        self._figures, self._writer = figures, writer
        # The inbox rows that have arrived and are not yet obeyed, and the newest one's number.
        self.commands: deque[EpisodeCommand] = deque()
        self.last_inbox = 0
        # Called, on another thread, when a command arrives or the lease is lost.
        self.on_news: Callable[[], None] = lambda: None

    @property
    def tally(self) -> Tally:
        """Counts an event as soon as it is appended, which is what a cap needs."""
        return self._figures.tally

    @property
    def failure(self) -> Exception | None:
        """Why nothing more can be appended, if so."""
        return self._writer.failures.get(self.token)

    def append(self, event: Event) -> Future[None]:
        """Sets the event's `seq`. The future is done once the event is committed."""
        done: Future[None] = Future()
        # Marked as running, it cannot be cancelled while the writer's thread is finishing it.
        done.set_running_or_notify_cancel()
        self._writer.submit(Append(self.token, *self.number(event), done))
        return done

    def append_from_loop(self, event: Event) -> asyncio.Future[None]:
        """The same, to be awaited. The loop is woken once for all the events of a commit."""
        done = asyncio.get_running_loop().create_future()
        self._writer.submit(Append(self.token, *self.number(event), done))
        return done

    def number(self, event: Event) -> tuple[dict[str, Any], dict[str, Any]]:
        """Gives the event the next place in the log. Returns its row and the episode's figures."""
        event.seq = self._figures.last_seq + 1
        # Packed first: an event that cannot be encoded must not use up its number.
        row = log.pack(self.episode, event)
        return row, self._figures.add(event)


LEASE_SECONDS = 30.0
POLL_SECONDS = 0.1

_ENDED: dict[str, Any] = {"lease_token": None, "lease_expires": None}
_c = EPISODE.c


class Leases:
    def __init__(self, database: Database) -> None:
        self._database, self._seconds = database, LEASE_SECONDS
        self._writer = Writer(database, self._seconds)
        # Weak, so that the lease of a runner that was dropped without running expires.
        self._held: WeakSet[Lease] = WeakSet()
        self._to_end: list[Lease] = []
        self._lock, self._polling = threading.Lock(), threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._keep, name="store-leases", daemon=True)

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
        event, figures = lease.number(start)
        row = {"id": lease.episode, "origin": origin, "parent": parent, "spec": spec}
        row |= {"created_at": figures["updated_at"], "last_inbox": 0} | start_columns(start)
        with self._database.writing() as connection:
            connection.execute(insert(EPISODE).values(row | figures | self._terms(lease)))
            connection.execute(insert(EVENT), event)
            on_insert(connection, lease.episode)
        return self._hold(lease)

    def take_over(
        self, seen: EpisodeInfo, past: Sequence[ev.Event], spec: str, first: ev.Control
    ) -> Lease:
        lease = Lease(seen.id, EpisodeColumns(past, seen.last_seq), self._writer)
        event, figures = lease.number(first)
        this = _c.id == seen.id
        with self._database.writing() as connection:
            locked = connection.execute(select(_c.last_inbox).where(this).with_for_update())
            # What was sent to an earlier runner is not meant for this one.
            lease.last_inbox = locked.scalar_one()
            now = queries.find_episode(connection, seen.id)
            if now.status == "running" or now.last_seq != seen.last_seq:
                raise Conflict(f"Another runner has just taken up episode {seen.id}.")
            values = figures | self._terms(lease) | {"spec": spec}
            connection.execute(update(EPISODE).where(this).values(values))
            connection.execute(insert(EVENT), event)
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
        """One query, however many episodes are running and however fast."""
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
                        news = inbox.between(connection, lease.episode, lease.last_inbox, last)
                        lease.commands.extend(news)
                        lease.last_inbox = last
                    lease.on_news()

    def close(self) -> None:
        self._closed.set()
        if self._thread.is_alive():
            self._thread.join()
        self._writer.close()
        for lease in self._all_held():
            self.release(lease)

    def _terms(self, lease: Lease) -> dict[str, Any]:
        process = ProcessIdentity.current()
        return {
            "lease_token": lease.token,
            "lease_expires": DatabaseClock() + self._seconds,
            "lease_host": process.host,
            "lease_pid": process.pid,
            "lease_started": process.started,
        }

    def _hold(self, lease: Lease) -> Lease:
        with self._lock:
            self._held.add(lease)
            if self._thread.ident is None:
                self._thread.start()
        return lease

    def _all_held(self) -> list[Lease]:
        with self._lock:
            return sorted(self._held, key=lambda lease: lease.episode)

    def _keep(self) -> None:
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
        """Tried again and again: the usual cause of such a release is a database that is down."""
        for lease in self._to_end.copy():
            self._extend([lease], None)
            with self._lock, suppress(ValueError):
                self._to_end.remove(lease)

    def _extend(self, leases: list[Lease], seconds: float | None) -> None:
        """None ends them for good, so that a renewal already under way cannot bring them back."""
        if not leases:
            return
        values = {"lease_expires": DatabaseClock() + seconds} if seconds else _ENDED
        with self._database.writing(flush=False) as connection:
            for lease in leases:
                this = update(EPISODE).where(_c.id == lease.episode, _c.lease_token == lease.token)
                connection.execute(this.values(values))
