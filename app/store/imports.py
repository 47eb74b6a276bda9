"""Store episodes that come from files. No runner ever appends to them, so they need no lease."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

import msgspec
from sqlalchemy import Connection, delete, func, insert, select, update

from app.store.analysis import search_index
from app.store.analysis.tables import DIGEST, EXPLANATION
from app.store.db.sql import advisory_lock
from app.store.episodes import log
from app.store.episodes.info import EpisodeColumns, start_columns
from app.store.episodes.tables import EPISODE, EVENT, PROVENANCE
from engine import events as ev
from engine.text import json_text

# Stands for a task, team or condition that a trajectory file does not give.
UNKNOWN = "unknown"

_IS_TRAJECTORY = (EPISODE.c.task_hash.is_(None), EPISODE.c.condition == UNKNOWN)
_ADVISORY_LOCK = int.from_bytes(b"awimport")
_UNFINISHED = {"status": "stopped", "reason": "Its file was exported before the episode ended."}


@dataclass(frozen=True)
class EpisodeRows:
    """A whole log as rows to store. It is compressed, so that many can be held in memory."""

    episode: str
    columns: dict[str, Any]
    events: list[dict[str, Any]]

    @classmethod
    def of(cls, episode: str, known: Sequence[ev.Event], raw: Sequence[tuple[str, bytes]]) -> Self:
        """`raw` has each event's kind and JSON, and `known` the events that this version reads."""
        assert isinstance(known[0], ev.Start)
        columns = EpisodeColumns(known[:-1]).add(known[-1])
        columns |= {"last_seq": len(raw), "paused": False}
        if columns["status"] == "running":
            columns |= _UNFINISHED
        events = [log.row(episode, seq, kind, data) for seq, (kind, data) in enumerate(raw, 1)]
        return cls(episode, columns | start_columns(known[0]), events)

    def json(self, seq: int) -> bytes:
        return log.unpack(self.episode, seq, self.events[seq - 1]["data"])


def lock(connection: Connection) -> None:
    """Keep other imports waiting until the transaction ends, so two cannot add the same file."""
    advisory_lock(connection, _ADVISORY_LOCK)


def add(
    connection: Connection,
    rows: EpisodeRows,
    task: str,
    began: datetime | None,
    provenance_data: dict[str, Any],
) -> None:
    """Store a new episode under the task id `task`. Without `began`, it began now."""
    created_at = began or rows.columns["updated_at"]
    row = {"id": rows.episode, "origin": "import", "created_at": created_at, "last_inbox": 0}
    connection.execute(insert(EPISODE).values(row | rows.columns | {"task": task}))
    connection.execute(insert(EVENT), rows.events)
    connection.execute(
        insert(PROVENANCE).values(episode=rows.episode, data=json_text(provenance_data))
    )


def replace(connection: Connection, rows: EpisodeRows) -> None:
    """Store a new reading of the same file. Its actions keep their numbers, and their labels."""
    search_index.remove(connection, rows.episode)
    for table in (DIGEST, EXPLANATION, EVENT):
        connection.execute(delete(table).where(table.c.episode == rows.episode))
    extend(connection, rows, 0)


def extend(connection: Connection, rows: EpisodeRows, after: int) -> None:
    """Add the events after the seq `after` to a stored episode, and update its columns."""
    # The team and the task keep the names that they have here.
    columns = {name: value for name, value in rows.columns.items() if name not in ("team", "task")}
    connection.execute(update(EPISODE).where(EPISODE.c.id == rows.episode).values(columns))
    connection.execute(insert(EVENT), rows.events[after:])


def rename_team(connection: Connection, episode: str, start: ev.Start) -> None:
    """Store `start` as the episode's first event, and take the team's label from it."""
    first = update(EVENT).where(EVENT.c.episode == episode, EVENT.c.seq == 1)
    connection.execute(first.values(data=log.pack(episode, start)["data"]))
    connection.execute(update(EPISODE).where(EPISODE.c.id == episode).values(team=start.team))


def trajectory_tasks(connection: Connection) -> dict[str, str]:
    """The task ids of the trajectories that came from another engine, each with one episode."""
    c = EPISODE.c
    query = select(c.task, func.min(c.id)).where(*_IS_TRAJECTORY).group_by(c.task)
    return dict(connection.execute(query).all())


def rename_trajectory_task(connection: Connection, old: str, new: str) -> None:
    """Change a task id in all the trajectories that came from another engine."""
    connection.execute(
        update(EPISODE).where(*_IS_TRAJECTORY, EPISODE.c.task == old).values(task=new)
    )


def same_start_as(connection: Connection, episode: str) -> str | None:
    """Another episode of the same task that began at exactly the same time, or None."""
    this, other = EPISODE.c, EPISODE.alias().c
    same = (other.task == this.task, other.created_at == this.created_at, other.id != this.id)
    found: str | None = connection.scalar(select(other.id).where(this.id == episode, *same))
    return found


def provenance(connection: Connection, episode: str) -> dict[str, Any]:
    """What an imported episode's file said about it. Empty for any other episode."""
    data = connection.scalar(select(PROVENANCE.c.data).where(PROVENANCE.c.episode == episode))
    return msgspec.json.decode(data or "{}", type=dict[str, Any])
