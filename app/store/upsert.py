"""Inserts that two processes may make at once."""

from typing import Any

from sqlalchemy import Connection, Table
from sqlalchemy.dialects import postgresql, sqlite


def insert_if_new(connection: Connection, table: Table, **values: Any) -> None:
    connection.execute(_insert(connection, table).values(values).on_conflict_do_nothing())


def insert_or_replace(connection: Connection, table: Table, **values: Any) -> None:
    row = _insert(connection, table).values(values)
    connection.execute(row.on_conflict_do_update(index_elements=table.primary_key, set_=values))


def _insert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)
