"""Connections and transactions, and the database's failures in words."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import DBAPIError, SQLAlchemyError
from tenacity import Retrying, retry_if_exception, stop_after_delay, wait_random

from app.store.address import public_name, without_password
from app.store.errors import StoreError, Unreachable
from engine.errors import InputError

# Our own transactions take milliseconds, so only another program can use this up.
LOCK_WAIT_SECONDS = 120


class Database:
    def __init__(self, url: URL) -> None:
        self._url = url
        self.name = public_name(url)
        self.is_sqlite = url.drivername == "sqlite"
        self._engine = _sqlite(url) if self.is_sqlite else _postgresql(url)

    @property
    def secret_url(self) -> str:
        """With the password, for a worker to connect by. It is never shown or stored."""
        return self._url.render_as_string(hide_password=False)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except SQLAlchemyError as error:
            raise self._explain(error) from None

    @contextmanager
    def writing(self, *, flush: bool = True) -> Iterator[Connection]:
        """One transaction. Without `flush` it outlives the process, but maybe not a power cut."""
        with self.reading() as connection:
            if self.is_sqlite:
                if connection.info.get("flush") != flush:
                    level = "FULL" if flush else "NORMAL"
                    connection.exec_driver_sql(f"PRAGMA synchronous = {level}")
                    connection.info["flush"] = flush
                # A transaction that reads first is refused the lock, however long it would wait.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    def close(self) -> None:
        self._engine.dispose()

    def _explain(self, error: SQLAlchemyError) -> Exception:
        cause = error.orig if isinstance(error, DBAPIError) else error
        said = without_password(str(cause), self._url).strip().partition("\n")[0].rstrip(".")
        code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""
        if code == "SQLITE_NOTADB":
            return InputError(
                f"{self.name} is not a SQLite database. Point AGENTWORLD_DB at another file."
            )
        is_cut_off = isinstance(error, DBAPIError) and (
            error.connection_invalidated or (not code and error.statement is None)
        )
        if is_cut_off and not self.is_sqlite:
            return Unreachable(
                f"Cannot reach the database {self.name}: {said}. Check that the server is up "
                "and that AGENTWORLD_DB is right."
            )
        return StoreError(f"The database {self.name} failed: {said}. {_advice(code)}")


def _advice(code: str) -> str:
    if code.startswith(("SQLITE_FULL", "SQLITE_IOERR", "53100")):
        return "Check that its disk works and has free space."
    if code.startswith("SQLITE_BUSY"):
        return "Close the program that is holding a transaction open on it."
    if code.startswith("SQLITE_CORRUPT"):
        return "Restore it from a backup, or point AGENTWORLD_DB at a new file."
    return "Check that AGENTWORLD_DB names a database of AgentWorld's own that you may write to."


def _sqlite(url: URL) -> Engine:
    folder = Path(str(url.database)).parent
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make the database's folder {folder}: {error.strerror}. "
            "Point AGENTWORLD_DB at a place that you may write to."
        ) from None
    # With no isolation level the driver begins no transaction, and leaves that to `writing`.
    arguments = {"timeout": LOCK_WAIT_SECONDS, "isolation_level": None}
    engine = create_engine(url, connect_args=arguments, max_overflow=-1)
    event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    # The change of journal mode does not wait for its lock as other statements do.
    Retrying(
        retry=retry_if_exception(lambda e: "BUSY" in getattr(e, "sqlite_errorname", "")),
        wait=wait_random(0.005, 0.05),
        stop=stop_after_delay(LOCK_WAIT_SECONDS),
        reraise=True,
    )(connection.execute, "PRAGMA journal_mode = WAL").close()
    connection.execute("PRAGMA foreign_keys = ON")


def _postgresql(url: URL) -> Engine:
    # Without these, a server that vanishes leaves a client waiting for minutes or hours.
    defaults = {"connect_timeout": "10", "keepalives_idle": "30", "client_encoding": "utf8"}
    try:
        return create_engine(url.set(query={**defaults, **url.query}), pool_pre_ping=True)
    except ImportError:
        raise InputError(
            'PostgreSQL needs its driver. Install it with: pip install "psycopg[binary]"'
        ) from None
    except SQLAlchemyError:
        raise InputError("AGENTWORLD_DB has hosts or ports that cannot be read.") from None
