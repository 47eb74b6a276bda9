"""Column types, expressions and statements that behave the same on SQLite and PostgreSQL."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    DateTime,
    Dialect,
    Double,
    Table,
    Text,
    TypeDecorator,
    func,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement
from sqlmodel import SQLModel

# SQLite can only alter a constraint that has a name.
SQLModel.metadata.naming_convention = {
    "pk": "pk_%(table_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
}

_IDS_PER_QUERY = 500
_UNSTORABLE = re.compile("[\x00\x1a\ud800-\udfff]")
_ESCAPED = re.compile("\x1a([0-9a-f]{4})")


class EscapedText(TypeDecorator[str]):
    """Text with NUL, which PostgreSQL refuses, and lone surrogates, which both refuse, escaped."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and _UNSTORABLE.sub(lambda found: f"\x1a{ord(found[0]):04x}", value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        if not value or "\x1a" not in value:
            return value
        return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), value)


class UtcDateTime(TypeDecorator[datetime]):
    """A time with the zone UTC. SQLite itself stores no zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


class DatabaseClock(FunctionElement[float]):
    """Seconds since 1970 by the database's clock, so that machines need not agree on the time."""

    type = Double()
    inherit_cache = True


@compiles(DatabaseClock, "sqlite")
def _sqlite_clock(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(DatabaseClock, "postgresql")
def _postgresql_clock(*_: Any, **__: Any) -> str:
    return "CAST(EXTRACT(EPOCH FROM clock_timestamp()) AS DOUBLE PRECISION)"


def clamp_count(number: int) -> int:
    """Limit a count to the range that an integer column can be compared with."""
    return min(max(number, 0), 2**31 - 1)


def hash_token(token: str) -> str:
    """What is stored of a link's token. It is 192 random bits, so it needs no salt or slow hash."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def in_batches(ids: Sequence[str]) -> Iterator[Sequence[str]]:
    """Split ids into batches for `IN`, because a statement takes a limited number of values."""
    return (ids[at : at + _IDS_PER_QUERY] for at in range(0, len(ids), _IDS_PER_QUERY))


def advisory_lock(connection: Connection, *key: int | ColumnElement[Any]) -> None:
    """Hold a PostgreSQL lock until the transaction ends. SQLite needs none: it has one writer."""
    if connection.dialect.name != "sqlite":
        connection.execute(select(func.pg_advisory_xact_lock(*key)))


def insert_if_new(connection: Connection, table: Table, **values: Any) -> None:
    """Insert a row unless it exists. Two processes may do this at once."""
    connection.execute(_insert(connection, table).values(values).on_conflict_do_nothing())


def insert_or_replace(connection: Connection, table: Table, **values: Any) -> None:
    """Insert a row, or update the one with its primary key. Two processes may do this at once."""
    row = _insert(connection, table).values(values)
    connection.execute(row.on_conflict_do_update(index_elements=table.primary_key, set_=values))


def _insert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)
