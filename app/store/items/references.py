"""What depends on an item, and what it holds. A deletion is checked against these."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, and_, func, select

from app.store.analysis.tables import JUDGE_RUN, VERDICT
from app.store.db.process import ProcessIdentity
from app.store.db.sql import DatabaseClock, in_batches
from app.store.episodes import queries
from app.store.episodes.tables import EPISODE
from app.store.studies.tables import ITEM, LABEL, RATER, SETTLEMENT
from app.store.sweeps import SWEEP_CELL, SWEEP_EPISODE, SWEEP_TEAM

Rows = list[Row[*tuple[Any, ...]]]

_e, _link, _cell, _run = EPISODE.c, SWEEP_EPISODE.c, SWEEP_CELL.c, JUDGE_RUN.c


def episodes_of_team(connection: Connection, label: str) -> list[str]:
    return list(connection.scalars(select(_e.id).where(_e.team == label)))


def sweeps_with_team(connection: Connection, label: str) -> list[str]:
    """The sweeps that have this team, or had it before it was dropped."""
    query = select(SWEEP_TEAM.c.sweep).where(SWEEP_TEAM.c.label == label)
    return sorted(connection.scalars(query))


def episodes_only_in(connection: Connection, sweeps: Sequence[str]) -> set[str]:
    """The episodes that these sweeps hold and no other does."""
    own = [row.episode for row in _among(connection, select(_link.episode), _link.sweep, sweeps)]
    doomed = set(sweeps)
    return set(own) - {row.episode for row in links(connection, own) if row.sweep not in doomed}


def links(connection: Connection, episodes: Sequence[str]) -> Rows:
    """Each `episode`'s `sweep`, with its `team`, `status`, `known_cost` and `is_set_aside`."""
    its_cell = and_(_link.sweep == _cell.sweep, _link.identity == _cell.identity)
    joined = SWEEP_EPISODE.join(EPISODE).outerjoin(SWEEP_CELL, its_cell)
    aside = _cell.identity.is_(None).label("is_set_aside")
    query = select(_link.episode, _link.sweep, _e.team, _e.status, _e.known_cost, aside)
    return _among(connection, query.select_from(joined), _link.episode, episodes)


def samples(connection: Connection, episodes: Sequence[str]) -> Rows:
    """Each `study` with an item from an `episode`."""
    query = select(ITEM.c.study, ITEM.c.episode).distinct()
    return _among(connection, query, ITEM.c.episode, episodes)


def forks(connection: Connection, episodes: Sequence[str]) -> Rows:
    """Each fork's `id` and `parent`."""
    return _among(connection, select(_e.id, _e.parent), _e.parent, episodes)


def running(connection: Connection) -> list[str]:
    terms = queries.episode_filter(connection, None, None, "running")
    return list(connection.scalars(select(_e.id).where(*terms)))


def being_judged(connection: Connection, episodes: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield each judge that is at work, with its episode."""
    holder = _run.lease_host, _run.lease_pid, _run.lease_started
    held = select(_run.judge, _run.episode, *holder).where(_run.lease_expires > DatabaseClock())
    for judge, episode, *process in _among(connection, held, _run.episode, episodes):
        if not ProcessIdentity(*process).is_known_dead():
            yield judge, episode


def totals(connection: Connection, episodes: Sequence[str]) -> tuple[int, float, int]:
    """The episodes' events, their known cost, and the verdicts on them."""
    logs = _among(connection, select(_e.last_seq, _e.known_cost), _e.id, episodes)
    judged = select(func.count()).select_from(VERDICT.join(JUDGE_RUN))
    verdicts = sum(count for (count,) in _among(connection, judged, _run.episode, episodes))
    return sum(row.last_seq for row in logs), sum(row.known_cost for row in logs), verdicts


def count_labels(connection: Connection, study: str, given_by: str) -> int:
    """A study's saved labels and settled ties of one kind of rater, with their revisions."""
    counts = (
        select(func.count()).select_from(source).where(c.study == study, c.given_by == given_by)
        for source, c in ((LABEL.join(RATER), RATER.c), (SETTLEMENT, SETTLEMENT.c))
    )
    return sum(connection.execute(query).scalar_one() for query in counts)


def _among(
    connection: Connection,
    query: Select[*tuple[Any, ...]],
    column: ColumnElement[str],
    values: Sequence[str],
) -> Rows:
    batches = (query.where(column.in_(some)) for some in in_batches(values))
    return [row for batch in batches for row in connection.execute(batch)]
