"""Upgrade a database to this version's schema.

A migration is the file versions/vNNNN_name.py, and its revision is NNNN. It imports nothing from
this project: it must have the same effect on an old database however the code changes later.
"""

import threading
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from app.store.db.database import Database
from app.store.db.sql import advisory_lock
from engine.errors import InputError

__all__ = ["migrate"]

# Not Alembic's default, which another program that shares the database may be using.
VERSION_TABLE = "agentworld_version"

_FOLDER = Path(__file__).parent
_ADVISORY_LOCK = int.from_bytes(b"agentwld")
# Alembic keeps the running migration in module globals.
_one_at_a_time = threading.Lock()


def revisions() -> list[str]:
    """All revisions, from the file names: importing Alembic takes longer than most commands."""
    return sorted(path.name[1:5] for path in _FOLDER.glob("versions/v*.py"))


def migrate(database: Database) -> None:
    """Create or upgrade the tables. Raises InputError if a newer version wrote the database."""
    with database.reading() as connection:
        if _is_current(connection, database.name):
            return

    from alembic import command
    from alembic.config import Config

    with _one_at_a_time, database.writing(migrating=True) as connection:
        advisory_lock(connection, _ADVISORY_LOCK)
        # Another process may have migrated while this one waited for the lock.
        if not _is_current(connection, database.name):
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
            command.upgrade(config, "head")


def _is_current(connection: Connection, name: str) -> bool:
    if not inspect(connection).has_table(VERSION_TABLE):
        return False
    found = connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
    known = revisions()
    if found is not None and found not in known:
        raise InputError(
            f"The database {name} was written by a newer version of AgentWorld Sandbox (schema "
            f"{found}; this version knows up to {known[-1]}). Upgrade, or point AGENTWORLD_DB at "
            "another database."
        )
    return bool(found == known[-1])
