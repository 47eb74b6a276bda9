"""The episodes that are running or stopped short, with what the list of work shows of each."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, or_, select, update

from app.store.db.sql import in_batches
from app.store.episodes import queries
from app.store.episodes.info import EpisodeInfo
from app.store.episodes.tables import EPISODE
from app.store.items.details import ItemFilter
from app.store.seats import TURN
from app.store.sweeps import SWEEP_EPISODE

_c, _link = EPISODE.c, SWEEP_EPISODE.c


class EpisodeFacts(NamedTuple):
    """What `EpisodeInfo` leaves out."""

    # In dollars, of the calls whose cost is known.
    known_cost: float
    max_cost: float | None
    # The remote seats whose turn it is.
    awaited_seats: list[str]


class _Caps(msgspec.Struct):
    max_cost: float | None = None


def running_episodes(connection: Connection) -> list[tuple[EpisodeInfo, str | None]]:
    """Each running episode, oldest first, with its sweep if it has one."""
    found = queries.list_episodes(connection, [_c.status == "running"], 2**31, 0)
    joined = select(_link.episode, _link.sweep).join(EPISODE).where(_c.status == "running")
    sweeps = {row.episode: row.sweep for row in connection.execute(joined)}
    return [(info, sweeps.get(info.id)) for info in reversed(found) if info.status == "running"]


def stopped_episodes(connection: Connection, since: datetime, limit: int) -> list[EpisodeInfo]:
    """The newest episodes that can be resumed, and are neither archived nor of a sweep.

    One that someone asked to stop is left out, unless it changed after `since`.
    """
    (stopped,) = queries.episode_filter(connection, None, None, "stopped")
    terms = [
        or_(stopped, _c.status == "error"),
        _c.origin != "import",
        *ItemFilter().terms("episode"),
        _c.id.not_in(select(_link.episode)),
        or_(_c.requested.is_distinct_from("stop"), _c.updated_at > since),
    ]
    return queries.list_episodes(connection, terms, limit, 0)


def episode_facts(connection: Connection, ids: Sequence[str]) -> dict[str, EpisodeFacts]:
    found, awaited = {}, defaultdict[str, list[str]](list)
    for some in in_batches(ids):
        turns = select(TURN.c.episode, TURN.c.seat).where(TURN.c.episode.in_(some), ~TURN.c.closed)
        for episode, seat in connection.execute(turns.order_by(TURN.c.seat)):
            awaited[episode].append(seat)
        rows = connection.execute(select(_c.id, _c.known_cost, _c.spec).where(_c.id.in_(some)))
        for id_, cost, spec in rows:
            cap = msgspec.json.decode(spec or "{}", type=_Caps).max_cost
            found[id_] = EpisodeFacts(cost, cap, awaited[id_])
    return found


def has_unknown_cost(connection: Connection, sweep: str) -> bool:
    """Whether the cost of any episode that a sweep has played is unknown."""
    query = select(_link.episode).join(EPISODE).where(_link.sweep == sweep, _c.cost.is_(None))
    return connection.scalar(query.limit(1)) is not None


def leave_stopped(connection: Connection, seen: EpisodeInfo) -> None:
    """Mark a stopped episode as meant to be so, unless it has been resumed since it was `seen`."""
    this = _c.id == seen.id, _c.last_seq == seen.last_seq
    connection.execute(update(EPISODE).where(*this).values(requested="stop"))
