"""Sweeps: their tables, the records that readers get, and the queries.

The records hold all that a report needs, with no task or team file. Each function makes a fixed
number of queries. Every change to a table needs a migration.
"""

import json
import re
from dataclasses import asdict, dataclass, field, fields
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    Connection,
    Double,
    Text,
    and_,
    bindparam,
    delete,
    false,
    func,
    insert,
    select,
    update,
)
from sqlmodel import Field, SQLModel

from app.store.db.sql import EscapedText, UtcDateTime, advisory_lock, insert_if_new
from app.store.episodes import queries
from app.store.episodes.info import EpisodeInfo
from app.store.episodes.tables import EPISODE
from app.store.errors import Conflict, NotFound
from engine.errors import did_you_mean
from engine.world.game import TurnOrder


class SweepRow(SQLModel, table=True):
    __tablename__ = "sweep"

    name: str = Field(primary_key=True, sa_type=Text)
    # "run" or "import".
    origin: str = Field(sa_type=Text)
    turn_order: str = Field(sa_type=Text)
    max_cost: float | None = Field(sa_type=Double)
    created_at: datetime = Field(sa_type=UtcDateTime)
    climb: bool = Field(sa_column_kwargs={"server_default": false()})


class _PartRow(SQLModel):
    sweep: str = Field(primary_key=True, foreign_key="sweep.name", sa_type=Text)


class SweepTaskRow(_PartRow, table=True):
    __tablename__ = "sweep_task"

    id: str = Field(primary_key=True, sa_type=EscapedText)
    title: str = Field(sa_type=EscapedText)
    parent: str | None = Field(sa_type=EscapedText)
    suite: str | None = Field(sa_type=EscapedText)
    category: str = Field(sa_type=Text)
    seats: int
    hash: str = Field(sa_type=Text)
    source: str | None = Field(sa_type=EscapedText)


class SweepTeamRow(_PartRow, table=True):
    __tablename__ = "sweep_team"

    label: str = Field(primary_key=True, sa_type=EscapedText)
    reference: bool
    # Both JSON.
    key: str = Field(sa_type=EscapedText)
    spec: str | None = Field(sa_type=EscapedText)


class SweepCellRow(_PartRow, table=True):
    __tablename__ = "sweep_cell"

    identity: str = Field(primary_key=True, sa_type=Text)
    position: int
    task: str = Field(sa_type=EscapedText)
    team: str = Field(sa_type=EscapedText)
    condition: str = Field(sa_type=EscapedText)
    seed: int = Field(sa_type=BigInteger)
    repeat: int
    proven: bool | None
    skipped: bool = Field(sa_column_kwargs={"server_default": false()})


class SweepEpisodeRow(_PartRow, table=True):
    """Links an identity to its episode, and is written with the episode's start.

    So one identity can never be started twice. The row outlives its cell: an episode whose identity
    no cell has is set aside, and counts again if the change that outdated it is undone.
    """

    __tablename__ = "sweep_episode"

    identity: str = Field(primary_key=True, sa_type=Text)
    episode: str = Field(foreign_key="episode.id", sa_type=Text, index=True)


SWEEP = SQLModel.metadata.tables["sweep"]
SWEEP_TASK = SQLModel.metadata.tables["sweep_task"]
SWEEP_TEAM = SQLModel.metadata.tables["sweep_team"]
SWEEP_CELL = SQLModel.metadata.tables["sweep_cell"]
SWEEP_EPISODE = SQLModel.metadata.tables["sweep_episode"]


# The label of the team that a sweep adds by itself.
REFERENCE_TEAM = "scripted"
LADDER_SUITE = "ladder"


class LadderLevel(NamedTuple):
    family: str
    level: int


@dataclass(frozen=True)
class SweepTask:
    id: str
    title: str
    # The task that this is a variant of, which need not be in the sweep.
    parent: str | None
    # None for a task that is in no suite.
    suite: str | None
    category: str
    seats: int
    hash: str
    # A shipped task's id, or a path on this machine. It is never exported, and an import has none.
    source: str | None = None

    @cached_property
    def ladder(self) -> LadderLevel | None:
        """A generated task's family and level. An import may have a family that is unknown here."""
        found = self.suite == LADDER_SUITE and re.fullmatch(r"(.+)@([1-9][0-9]{0,8})", self.id)
        return LadderLevel(found[1], int(found[2])) if found else None


@dataclass(frozen=True)
class SweepTeam:
    label: str
    # Whether the sweep added it by itself, to show what each condition leaves possible.
    reference: bool = False
    # What decides how it plays, as a digest for each part, such as "prompt", and declared versions.
    key: dict[str, str] = field(default_factory=dict)
    # The team's JSON. It is never exported, and an import has none.
    spec: str | None = None

    @property
    def overrides(self) -> list[tuple[str, str]]:
        """Each "role" or "seat" that has settings of its own, with its name."""
        if self.spec is None:
            # An import has them in its key, as "role:NAME".
            parts = (part.partition(":") for part in self.key)
            return [(what, name) for what, _, name in parts if what in ("role", "seat")]
        team = json.loads(self.spec)
        return [(what, name) for what in ("role", "seat") for name in team.get(f"{what}s", ())]


class CellKey(NamedTuple):
    sweep: str
    identity: str


@dataclass(frozen=True)
class Cell:
    """One planned episode."""

    task: SweepTask
    team: SweepTeam
    condition: str
    seed: int
    # From 1. A team that always plays a seed the same way has only the first.
    repeat: int
    identity: str
    # Whether the scripted team wins this task and seed under `full`. None until that is known.
    proven: bool | None = None
    # None until it is begun.
    episode: EpisodeInfo | None = None

    @property
    def is_decided(self) -> bool:
        """Whether its episode has succeeded or failed."""
        return self.episode is not None and self.episode.is_decided


@dataclass(frozen=True)
class Sweep:
    name: str
    # "run" or "import".
    origin: str
    order: TurnOrder
    max_cost: float | None
    created_at: datetime
    # In the order in which they were planned.
    cells: list[Cell]
    # Episodes that a changed task, team or rule has outdated. No cell holds them.
    set_aside: int = 0
    # Whether a team stops going up a ladder family's levels once it no longer wins.
    climb: bool = False
    # The cells above where a team has stopped. They are kept in case it wins on further seeds, or
    # another team is added, and are no part of the sweep's progress, report or bundle.
    skipped: list[Cell] = field(default_factory=list)

    @property
    def all_cells(self) -> list[Cell]:
        return [*self.cells, *self.skipped]

    @property
    def tasks(self) -> list[SweepTask]:
        return list({cell.task.id: cell.task for cell in self.cells}.values())

    @property
    def teams(self) -> list[SweepTeam]:
        return list({cell.team.label: cell.team for cell in self.cells}.values())

    @property
    def conditions(self) -> list[str]:
        return list(dict.fromkeys(cell.condition for cell in self.cells))

    @property
    def episodes(self) -> list[EpisodeInfo]:
        return [cell.episode for cell in self.cells if cell.episode]


@dataclass(frozen=True)
class SweepListing:
    name: str
    origin: str
    created_at: datetime
    cells: int
    # Cells whose episode has succeeded or failed.
    scored: int


_LOCKS = int.from_bytes(b"awsw")
_s, _cell, _link = SWEEP.c, SWEEP_CELL.c, SWEEP_EPISODE.c
_ITS_EPISODE = and_(_link.sweep == _cell.sweep, _link.identity == _cell.identity)
_PLAYED = SWEEP_EPISODE.join(EPISODE, _link.episode == EPISODE.c.id)


def find(connection: Connection, name: str) -> Sweep:
    """Read a sweep. Raises NotFound."""
    if sweep := read(connection, name):
        return sweep
    names = list(connection.scalars(select(_s.name).order_by(_s.created_at.desc())))
    there = f" There are: {', '.join(names[:10])}." if names else " `agentworld sweep` runs one."
    raise NotFound(f"There is no sweep `{name[:80]}`.{did_you_mean(name, names) or there}")


def read(connection: Connection, name: str) -> Sweep | None:
    if not name.isprintable():
        return None
    head = connection.execute(select(SWEEP).where(_s.name == name)).first()
    if head is None:
        return None
    # Cells are read first. Only a deletion removes tasks and teams, so each cell's are then found,
    # even while a command is adding to the sweep.
    planned = select(SWEEP_CELL).where(_cell.sweep == name).order_by(_cell.position)
    rows = connection.execute(planned).all()
    tasks, teams = tasks_of(connection, name), teams_of(connection, name)
    left = played(connection, name)
    cells, skipped = list[Cell](), list[Cell]()
    for _, id_, _, task, team, condition, seed, repeat, proven, is_skipped in rows:
        if task not in tasks or team not in teams:
            raise Conflict(f"The sweep `{name}`, or one of its teams, has just been deleted.")
        episode = left.pop(id_, None)
        cell = Cell(tasks[task], teams[team], condition, seed, repeat, id_, proven, episode)
        (skipped if is_skipped and episode is None else cells).append(cell)
    settings = head.origin, head.turn_order, head.max_cost, head.created_at
    return Sweep(name, *settings, cells, len(left), head.climb, skipped)


def listing(connection: Connection) -> list[SweepListing]:
    """List all sweeps, newest first."""
    joined = (
        SWEEP.outerjoin(SWEEP_CELL, _cell.sweep == _s.name)
        .outerjoin(SWEEP_EPISODE, _ITS_EPISODE)
        .outerjoin(EPISODE, _link.episode == EPISODE.c.id)
    )
    scored = func.count().filter(EPISODE.c.status.in_(("succeeded", "failed")))
    cells = func.count(_cell.identity).filter(~_cell.skipped | _link.episode.is_not(None))
    query = select(_s.name, _s.origin, _s.created_at, cells, scored)
    query = query.select_from(joined).group_by(_s.name).order_by(_s.created_at.desc(), _s.name)
    return [SweepListing(*row) for row in connection.execute(query)]


def write(connection: Connection, sweep: Sweep) -> None:
    """Store a sweep, and replace its cells. The cells' episodes must be stored already."""
    name = sweep.name
    head = {"origin": sweep.origin, "turn_order": sweep.order, "max_cost": sweep.max_cost}
    head["climb"] = sweep.climb
    insert_if_new(connection, SWEEP, name=name, created_at=sweep.created_at, **head)
    connection.execute(update(SWEEP).where(_s.name == name).values(head))
    cells = sweep.all_cells
    tasks = tasks_of(connection, name) | {cell.task.id: cell.task for cell in cells}
    teams = teams_of(connection, name) | {cell.team.label: cell.team for cell in cells}
    parts: dict[Any, list[dict[str, Any]]] = {
        SWEEP_TASK: [asdict(task) for task in tasks.values()],
        SWEEP_TEAM: [asdict(team) | {"key": json.dumps(team.key)} for team in teams.values()],
        SWEEP_CELL: [
            _cell_row(position, cell) | {"skipped": position >= len(sweep.cells)}
            for position, cell in enumerate(cells)
        ],
    }
    for table, rows in parts.items():
        connection.execute(delete(table).where(table.c.sweep == name))
        if rows:
            connection.execute(insert(table), [row | {"sweep": name} for row in rows])
    linked = set(connection.scalars(select(_link.identity).where(_link.sweep == name)))
    for cell in sweep.cells:
        if cell.episode and cell.identity not in linked:
            claim(connection, name, cell.identity, cell.episode.id)


def lock(connection: Connection, name: str) -> None:
    """Keep other processes from planning this sweep until the transaction ends."""
    advisory_lock(connection, _LOCKS, func.hashtext(name))


def set_cap(connection: Connection, name: str, max_cost: float | None) -> None:
    lock(connection, name)
    connection.execute(update(SWEEP).where(_s.name == name).values(max_cost=max_cost))


def created_at(connection: Connection, name: str) -> datetime | None:
    found: datetime | None = connection.scalar(select(_s.created_at).where(_s.name == name))
    return found


def spent(connection: Connection, name: str) -> float:
    """The known cost of all of a sweep's episodes, including those that are set aside."""
    query = select(func.sum(EPISODE.c.known_cost)).select_from(_PLAYED)
    return float(connection.scalar(query.where(_link.sweep == name)) or 0)


def mark_proofs(connection: Connection, name: str, proven: dict[str, bool]) -> None:
    """Record, by cell identity, whether the scripted team wins the cell's task and seed."""
    this = update(SWEEP_CELL).where(_cell.sweep == name, _cell.identity == bindparam("cell"))
    connection.execute(this, [{"cell": cell, "proven": won} for cell, won in proven.items()])


def played(connection: Connection, name: str) -> dict[str, EpisodeInfo]:
    """A sweep's episodes by identity, including those that are set aside."""
    return queries.episodes_by_key(connection, _link.identity, _PLAYED, _link.sweep == name)


def claim(connection: Connection, sweep: str, identity: str, episode: str) -> None:
    """Link an episode to an identity. Raises Conflict if the identity has another episode."""
    insert_if_new(connection, SWEEP_EPISODE, sweep=sweep, identity=identity, episode=episode)
    if (holder := episode_of(connection, sweep, identity)) != episode:
        raise Conflict(f"The sweep `{sweep}` has just begun this episode elsewhere, as {holder}.")


def episode_of(connection: Connection, sweep: str, identity: str) -> str | None:
    query = select(_link.episode).where(_link.sweep == sweep, _link.identity == identity)
    found: str | None = connection.scalar(query)
    return found


def cell_of(connection: Connection, episode: str) -> tuple[str, SweepTeam] | None:
    """The sweep that counts this episode, and the team that it is planned for there."""
    query = select(_cell.sweep, _cell.team).select_from(
        SWEEP_CELL.join(SWEEP_EPISODE, _ITS_EPISODE).join(SWEEP, _s.name == _cell.sweep)
    )
    row = connection.execute(query.where(_link.episode == episode, _s.origin == "run")).first()
    return None if row is None else (row.sweep, teams_of(connection, row.sweep)[row.team])


def set_aside(connection: Connection, sweep: str, episode: str) -> None:
    """Give an episode an identity that no cell can have, for good. Its cost still counts."""
    link = update(SWEEP_EPISODE).where(_link.sweep == sweep, _link.episode == episode)
    connection.execute(link.values(identity=f"aside-{episode}"))


def tasks_of(connection: Connection, name: str) -> dict[str, SweepTask]:
    """A sweep's tasks by id, including those that were dropped."""
    query = select(*(SWEEP_TASK.c[field.name] for field in fields(SweepTask)))
    rows = connection.execute(query.where(SWEEP_TASK.c.sweep == name))
    return {row.id: SweepTask(*row) for row in rows}


def teams_of(connection: Connection, name: str) -> dict[str, SweepTeam]:
    """A sweep's teams by label, including those that were dropped."""
    rows = connection.execute(select(SWEEP_TEAM).where(SWEEP_TEAM.c.sweep == name))
    return {r.label: SweepTeam(r.label, r.reference, json.loads(r.key), r.spec) for r in rows}


def _cell_row(position: int, cell: Cell) -> dict[str, Any]:
    own = {n: getattr(cell, n) for n in ("identity", "condition", "seed", "repeat", "proven")}
    return own | {"position": position, "task": cell.task.id, "team": cell.team.label}
