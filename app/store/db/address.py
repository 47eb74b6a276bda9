"""Parse the database's URL, and name the database without its password."""

import os

from platformdirs import user_data_path
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from engine.errors import InputError
from engine.userfiles import user_path

_FORMS = "Write it as sqlite:///path/to/file.db or postgresql://user:password@host/database."


def database_url(text: str | None) -> URL:
    """Parse `text`, or else AGENTWORLD_DB, or else return the default SQLite file.

    Errors never quote the text, because a malformed URL may hold a password anywhere.
    """
    text = (text or os.environ.get("AGENTWORLD_DB", "")).strip()
    if not text:
        folder = user_data_path("agentworld", appauthor=False)
        return URL.create("sqlite", database=str(folder / "agentworld.db"))
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise InputError(f"AGENTWORLD_DB is not a database URL. {_FORMS}") from None
    if url.drivername in ("sqlite", "sqlite+pysqlite"):
        return _file(url)
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise InputError(f"AGENTWORLD_DB must name SQLite or PostgreSQL. {_FORMS}")
    if "@" in f"{url.host}{url.database}":
        raise InputError("AGENTWORLD_DB has an @ too many. In a name or password, write @ as %40.")
    if url.drivername.partition("+")[2] not in ("", "psycopg"):
        raise InputError(f"AGENTWORLD_DB names a driver other than psycopg. {_FORMS}")
    return url.set(drivername="postgresql+psycopg")


def _file(url: URL) -> URL:
    if url.host or url.username or url.port:
        raise InputError(f"AGENTWORLD_DB needs three slashes before a file's path. {_FORMS}")
    if not url.database or url.database == ":memory:":
        raise InputError(f"AGENTWORLD_DB names no file, so nothing would be kept. {_FORMS}")
    # Connections open later too, perhaps after a user's agent has changed the working folder.
    return URL.create("sqlite", database=str(user_path(url.database).absolute()))


def public_name(url: URL) -> str:
    """The database's name for messages, with no password."""
    if url.drivername == "sqlite":
        return str(url.database)
    return str(URL.create("postgresql", url.username, None, url.host, url.port, url.database))


def without_password(text: str, url: URL) -> str:
    in_query = [v for k, values in url.normalized_query.items() if "password" in k for v in values]
    for secret in filter(None, [url.password, *in_query]):
        text = text.replace(secret, "***")
    return text
