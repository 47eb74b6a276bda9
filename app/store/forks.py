"""Finds a fork's parent, and a parent's forks."""

from app.store import episodes
from app.store.database import Database
from app.store.info import EpisodeInfo
from app.store.tables import EPISODE


def parent_named(database: Database, id_: str) -> EpisodeInfo | None:
    """An imported fork names a parent that may not be here."""
    with database.reading() as connection:
        return episodes.exactly(connection, id_)


def forks_of(database: Database, id_: str, limit: int) -> list[EpisodeInfo]:
    """Newest first."""
    with database.reading() as connection:
        return episodes.newest(connection, [EPISODE.c.parent == id_], limit, 0)
