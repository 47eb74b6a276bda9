"""`Store`: the object through which the rest of the application uses the database."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Self

import msgspec
from sqlalchemy import Connection, select, update

from app.store import seats, sweeps
from app.store.db.address import database_url
from app.store.db.database import Database
from app.store.episodes import inbox, log, queries
from app.store.episodes.info import CallWait, EpisodeInfo
from app.store.episodes.leases import Lease, Leases
from app.store.episodes.tables import EPISODE
from app.store.errors import StoreError
from app.store.items import deleting
from app.store.items.details import ItemFilter
from app.store.jobs import JobTracker
from app.store.migrations import migrate
from app.store.sweeps import CellKey, Sweep, SweepListing
from engine.events import Control, Event, Start

_ALL = ItemFilter(archived="include")


class Store:
    """An open database, one for each process. Its methods block, and any thread may call them."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.jobs = JobTracker(database)
        self._leases = Leases(database)

    @classmethod
    def open(cls, url: str | None = None) -> Self:
        """Open and upgrade `url`, or AGENTWORLD_DB, or else a file in the user's data folder."""
        database = Database(database_url(url))
        try:
            migrate(database)
        except BaseException:
            database.close()
            raise
        return cls(database)

    def close(self) -> None:
        """Write the events that are still queued, release all leases and disconnect."""
        self.jobs.close()
        self._leases.close()
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def is_new(self) -> bool:
        """Whether it has never held an episode."""
        with self.database.reading() as connection:
            return not (queries.count_episodes(connection, []) or deleting.has_deleted(connection))

    def episode(self, id_or_prefix: str) -> EpisodeInfo:
        """Find an episode by its id, or by the start of its id. Raises NotFound."""
        with self.database.reading() as connection:
            return queries.find_episode(connection, id_or_prefix)

    def episode_if_stored(self, id_: str) -> EpisodeInfo | None:
        """The episode with exactly this id, or None. An imported fork's parent may be missing."""
        with self.database.reading() as connection:
            return queries.get_episode(connection, id_)

    def forks(self, id_: str, limit: int) -> list[EpisodeInfo]:
        """The forks of an episode, newest first."""
        with self.database.reading() as connection:
            return queries.list_episodes(connection, [EPISODE.c.parent == id_], limit, 0)

    def episodes(
        self,
        task: str | None = None,
        team: str | None = None,
        status: str | None = None,
        limit: int = 50,
        offset: int = 0,
        among: ItemFilter = _ALL,
    ) -> list[EpisodeInfo]:
        """One page of the episodes that match the filters, newest first."""
        with self.database.reading() as connection:
            terms = queries.episode_filter(connection, task, team, status) + among.terms("episode")
            return queries.list_episodes(connection, terms, limit, offset)

    def count_episodes(
        self,
        task: str | None = None,
        team: str | None = None,
        status: str | None = None,
        among: ItemFilter = _ALL,
    ) -> int:
        with self.database.reading() as connection:
            terms = queries.episode_filter(connection, task, team, status) + among.terms("episode")
            return queries.count_episodes(connection, terms)

    def team_labels(self) -> list[str]:
        with self.database.reading() as connection:
            return queries.distinct_values(connection, "team")

    def task_titles(self) -> dict[str, str]:
        """By id, the titles of the tasks that have episodes, in the titles' order."""
        query = select(EPISODE.c.task, EPISODE.c.title).distinct().order_by(EPISODE.c.title)
        with self.database.reading() as connection:
            return {row.task: row.title for row in connection.execute(query)}

    def facets(self, column: str) -> list[str]:
        """The values that finished episodes have in a column, sorted. Pages filter by them."""
        with self.database.reading() as connection:
            return queries.distinct_values(connection, column, queries.FINISHED)

    def remote_seats(self, id_: str) -> dict[str, seats.RemoteSeat]:
        """An episode's remote seats, by name."""
        return seats.remote_seats(self.database, id_)

    def sweep(self, name: str) -> Sweep:
        """Read a sweep with its cells. Raises NotFound."""
        with self.database.reading() as connection:
            return sweeps.find(connection, name)

    def sweeps(self) -> list[SweepListing]:
        """List all sweeps, newest first."""
        with self.database.reading() as connection:
            return sweeps.listing(connection)

    def spec(self, id_: str) -> str | None:
        """The settings that an episode was started with, as JSON. None for an import."""
        with self.database.reading() as connection:
            return queries.spec(connection, id_)

    def read(self, id_: str, after: int = 0, limit: int | None = None) -> list[tuple[int, bytes]]:
        """The seq and JSON of each event after `after`. It is polled, so it takes no id prefix."""
        with self.database.reading() as connection:
            return log.read(connection, id_, after, limit)

    def log(self, id_or_prefix: str, limit: int | None = None) -> list[Event]:
        """An episode's decoded events, or the first `limit` of them."""
        id_ = self.episode(id_or_prefix).id
        return log.decode(id_, self.read(id_, limit=limit))

    def send(self, id_or_prefix: str, command: str, key: str | None = None) -> None:
        """Send a command to an episode's runner, once for each `key`, or raise Conflict."""
        id_ = self.episode(id_or_prefix).id
        with self.database.writing() as connection:
            inbox.send(connection, id_, command, key)
        # A runner in this process need not wait for the next poll.
        with suppress(StoreError):
            self._leases.poll()

    def create(
        self,
        start: Start,
        spec: str,
        origin: str = "run",
        parent: str | None = None,
        cell: CellKey | None = None,
    ) -> Lease:
        """Store a new episode with its start event, and return the lease to append to it.

        `spec` is its settings as JSON, `parent` the episode that it is forked from, and `cell` the
        sweep's cell that it fills. Raises Conflict if that cell has an episode already.
        """

        def claim_cell(connection: Connection, episode: str) -> None:
            if cell:
                sweeps.claim(connection, *cell, episode)

        return self._leases.create(start, spec, origin, parent, claim_cell)

    def take_over(
        self, seen: EpisodeInfo, past: Sequence[Event], spec: str, first: Control
    ) -> Lease:
        """Lease a stopped episode and append `first`. Raises Conflict if it changed from `seen`."""
        return self._leases.take_over(seen, past, spec, first)

    def set_waits(self, lease: Lease, waits: Sequence[CallWait]) -> None:
        """Show every reader which of an episode's model calls are held up."""
        held = EPISODE.c.id == lease.episode, EPISODE.c.lease_token == lease.token
        text = msgspec.json.encode(waits).decode()
        with self.database.writing() as connection:
            connection.execute(update(EPISODE).where(*held).values(waits=text))

    def release(self, lease: Lease) -> None:
        """Give up a lease. An episode whose log has no end then shows as stopped."""
        self._leases.release(lease)
