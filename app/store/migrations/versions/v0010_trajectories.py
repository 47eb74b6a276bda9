"""Corrects imported trajectories: outcomes that nobody measured, and variants under one task id."""

import json
from collections import defaultdict

import sqlalchemy as sa
from alembic import op

from app.store import foreign
from app.store.db.sql import EscapedText
from app.store.episodes import log
from app.store.errors import DamagedLog

revision = "0010"
down_revision = "0009"

_EPISODE = sa.table(
    "episode",
    *map(sa.column, ("id", "origin", "task_hash", "created_at", "status", "partial")),
    *(sa.column(name, EscapedText) for name in ("task", "condition", "reason")),
)
_EVENT = sa.table(
    "event", sa.column("episode"), sa.column("seq"), sa.column("data", sa.LargeBinary)
)
_PROVENANCE = sa.table("provenance", sa.column("episode"), sa.column("data", EscapedText))


def upgrade() -> None:
    connection, c = op.get_bind(), _EPISODE.c
    theirs = sa.select(c.id, c.task).where(
        c.origin == "import", c.task_hash.is_(None), c.condition == foreign.UNKNOWN
    )
    names: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for id_, task in connection.execute(theirs).all():
        said = connection.scalar(sa.select(_PROVENANCE.c.data).where(_PROVENANCE.c.episode == id_))
        names[task][id_] = foreign.long_name(task, json.loads(said or "{}"))
        _unscore(connection, id_)
    for by_episode in names.values():
        if len({*by_episode.values()}) > 1:
            for id_, name in by_episode.items():
                connection.execute(_EPISODE.update().where(c.id == id_).values(task=name))


def _unscore(connection: sa.Connection, id_: str) -> None:
    try:
        end = foreign.unscored_end(log.decode(id_, log.read(connection, id_, 0, None)))
    except DamagedLog:
        # It must not keep the rest of the database from opening.
        return
    if end is None:
        return
    last = _EVENT.update().where(_EVENT.c.episode == id_, _EVENT.c.seq == end.seq)
    connection.execute(last.values(data=log.pack(id_, end)["data"]))
    row = _EPISODE.update().where(_EPISODE.c.id == id_)
    connection.execute(row.values(status=end.status, reason=end.reason, partial=None))
    # Both are made again from the log when they are next needed.
    for name in ("digest", "indexed_episode"):
        made = sa.table(name, sa.column("episode"))
        connection.execute(made.delete().where(made.c.episode == id_))
