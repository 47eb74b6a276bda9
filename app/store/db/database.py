"""Connections and transactions, with database failures turned into messages for the user.

PostgreSQL works behind PgBouncer in session or transaction mode, because no prepared statement,
lock or setting outlives a transaction.
"""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import cast

from sqlalchemy import URL, Connection, Engine, create_engine
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from app.store.db import sqlite_file
from app.store.db.address import public_name, without_password
from app.store.db.sqlite_file import SqliteFile, is_busy, lock_holder
from app.store.db.sqlite_read_only import ReadOnlyFile, is_read_only
from app.store.db.suspend import handle_ctrl_z, not_suspended
from app.store.errors import StoreError, Unreachable
from engine.errors import InputError

# After this long a wait for the write lock, a warning is logged.
QUIET_SECONDS = 3

log = logging.getLogger(__name__)


class Database:
    """A pool of connections to one SQLite file or PostgreSQL database."""

    def __init__(self, url: URL) -> None:
        self._url = url
        self.name = public_name(url)
        self.is_sqlite = url.drivername == "sqlite"
        self._source = _sqlite(url) if self.is_sqlite else _postgresql(url)
        self._announced: str | None = None
        handle_ctrl_z()

    @property
    def secret_url(self) -> str:
        """The URL with its password, for a worker to connect with. Never show or store it."""
        return self._url.render_as_string(hide_password=False)

    @property
    def _engine(self) -> Engine:
        return self._source if isinstance(self._source, Engine) else self._source.engine

    def check(self) -> None:
        """Raise StoreError if the database's file is no longer the one that was opened."""
        if not isinstance(self._source, Engine):
            try:
                self._source.check()
            except OSError as error:
                raise StoreError(f"Cannot reach the database {self.name}: {error}.") from None

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        self.check()
        try:
            with self._engine.connect() as connection:
                yield connection
        except (SQLAlchemyError, sqlite3.Error) as error:
            self.check()
            raise self._user_error(error) from None

    @contextmanager
    def writing(self, *, flush: bool = True, migrating: bool = False) -> Iterator[Connection]:
        """Open a transaction, which is committed at the end of the block.

        Without `flush`, the commit survives the end of the process, but perhaps not a power cut.
        `migrating` allows schema changes in the temporary copy of a read-only file.
        """
        if isinstance(self._source, ReadOnlyFile):
            self._source.use_copy()
        with self.reading() as connection:
            for attempt in count(1):
                with not_suspended():
                    if self._begin(connection, attempt, flush=flush, migrating=migrating):
                        # Ends the transaction in here, also when it fails or runs no statement.
                        with connection.begin():
                            yield connection
                        break
        # A commit to a file that has just been deleted succeeds, and must not be reported as kept.
        self.check()

    def close(self) -> None:
        if isinstance(self._source, Engine):
            self._source.dispose()
        else:
            self._source.close()

    def _begin(self, connection: Connection, attempt: int, *, flush: bool, migrating: bool) -> bool:
        """Try once to get SQLite's write lock. Return False if another connection has it."""
        if isinstance(self._source, Engine):
            return True
        driver = cast(sqlite3.Connection, connection.connection.driver_connection)
        try:
            self._source.begin(driver, flush=flush, migrating=migrating)
        except sqlite3.OperationalError as error:
            waited = attempt * sqlite_file.ATTEMPT_SECONDS
            if not is_busy(error) or waited >= sqlite_file.LOCK_WAIT_SECONDS:
                raise
            if waited >= QUIET_SECONDS and (holder := lock_holder(self._source.path)):
                if holder != self._announced:
                    log.warning("Waiting for the database %s. %s", self.name, holder)
                self._announced = holder
            return False
        return True

    def _user_error(self, error: SQLAlchemyError | sqlite3.Error) -> Exception:
        cause = error.orig if isinstance(error, DBAPIError) else error
        message = without_password(str(cause), self._url).strip().partition("\n")[0].rstrip(".")
        code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""
        if code == "SQLITE_NOTADB":
            return InputError(
                f"{self.name} is not a SQLite database. Point AGENTWORLD_DB at another file."
            )
        if code == "SQLITE_AUTH":
            return StoreError(
                f"The database {self.name} is read-only, so nothing new can be stored in it. "
                "Copy it to a place that you may write to, and point AGENTWORLD_DB there."
            )
        is_cut_off = isinstance(error, DBAPIError) and (
            error.connection_invalidated or (not code and error.statement is None)
        )
        if is_cut_off and not self.is_sqlite:
            return Unreachable(
                f"Cannot reach the database {self.name}: {message}. Check that the server is up "
                "and that AGENTWORLD_DB is right."
            )
        holder = None
        if isinstance(self._source, SqliteFile) and code.startswith("SQLITE_BUSY"):
            holder = lock_holder(self._source.path)
        return StoreError(f"The database {self.name} failed: {message}. {holder or _advice(code)}")


def _advice(code: str) -> str:
    if code.startswith(("SQLITE_FULL", "SQLITE_IOERR", "53100")):
        return "Check that its disk works and has free space."
    if code.startswith("SQLITE_BUSY"):
        return "Close the program that is holding a transaction open on it."
    if code.startswith("SQLITE_CORRUPT"):
        return "Restore it from a backup, or point AGENTWORLD_DB at a new file."
    return "Check that AGENTWORLD_DB names a database of AgentWorld's own that you may write to."


def _sqlite(url: URL) -> SqliteFile | ReadOnlyFile:
    folder = Path(str(url.database)).parent
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make the database's folder {folder}: {error.strerror}. "
            "Point AGENTWORLD_DB at a place that you may write to."
        ) from None
    # SQLite keeps its log beside the file that a link leads to.
    path = Path(os.path.realpath(str(url.database)))
    return ReadOnlyFile(path) if is_read_only(path) else SqliteFile(path)


def _postgresql(url: URL) -> Engine:
    # Without these, a server that vanishes leaves a client waiting for minutes or hours.
    defaults = {"connect_timeout": "10", "keepalives_idle": "30", "client_encoding": "utf8"}
    try:
        return create_engine(
            url.set(query={**defaults, **url.query}),
            pool_pre_ping=True,
            # A prepared statement belongs to a session, and a pooler such as PgBouncer gives each
            # transaction another. For the same reason we use no session's lock or setting.
            connect_args={"prepare_threshold": None},
        )
    except ImportError:
        raise InputError(
            'PostgreSQL needs its driver. Install it with: pip install "psycopg[binary]"'
        ) from None
    except SQLAlchemyError:
        raise InputError("AGENTWORLD_DB has hosts or ports that cannot be read.") from None
