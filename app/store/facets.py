"""The values that a page offers as filters, with how many rows have each."""

from sqlalchemy import ColumnElement, Connection, func, select

from app.store.analysis_tables import FINDING
from app.store.episodes import FINISHED
from app.store.tables import EPISODE


def of_episodes(connection: Connection, column: str) -> list[str]:
    """Among the finished episodes."""
    return sorted(connection.scalars(select(EPISODE.c[column]).where(FINISHED).distinct()))


def of_findings(connection: Connection, episodes: list[ColumnElement[bool]]) -> dict[str, int]:
    """By kind, among those that are indexed."""
    joined = FINDING.join(EPISODE, FINDING.c.episode == EPISODE.c.id)
    query = select(FINDING.c.kind, func.count()).select_from(joined).where(*episodes)
    return dict(connection.execute(query.group_by(FINDING.c.kind)).all())
