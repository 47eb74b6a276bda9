"""What a sweep plans, and the episodes that it has played. Every change needs a migration."""

from datetime import datetime

from sqlalchemy import BigInteger, Double, Text
from sqlmodel import Field, SQLModel

import app.store.tables  # noqa: F401  (the episode table and the naming convention come first)
from app.store.columns import AnyText, Moment


class SweepRow(SQLModel, table=True):
    __tablename__ = "sweep"

    name: str = Field(primary_key=True, sa_type=Text)
    # "run" or "import".
    origin: str = Field(sa_type=Text)
    turn_order: str = Field(sa_type=Text)
    max_cost: float | None = Field(sa_type=Double)
    created_at: datetime = Field(sa_type=Moment)


class _PartRow(SQLModel):
    sweep: str = Field(primary_key=True, foreign_key="sweep.name", sa_type=Text)


class SweepTaskRow(_PartRow, table=True):
    __tablename__ = "sweep_task"

    id: str = Field(primary_key=True, sa_type=AnyText)
    title: str = Field(sa_type=AnyText)
    parent: str | None = Field(sa_type=AnyText)
    suite: str | None = Field(sa_type=AnyText)
    category: str = Field(sa_type=Text)
    seats: int
    hash: str = Field(sa_type=Text)
    source: str | None = Field(sa_type=AnyText)


class SweepTeamRow(_PartRow, table=True):
    __tablename__ = "sweep_team"

    label: str = Field(primary_key=True, sa_type=AnyText)
    reference: bool
    # Both JSON.
    key: str = Field(sa_type=AnyText)
    spec: str | None = Field(sa_type=AnyText)


class SweepCellRow(_PartRow, table=True):
    __tablename__ = "sweep_cell"

    identity: str = Field(primary_key=True, sa_type=Text)
    position: int
    task: str = Field(sa_type=AnyText)
    team: str = Field(sa_type=AnyText)
    condition: str = Field(sa_type=AnyText)
    seed: int = Field(sa_type=BigInteger)
    repeat: int
    proven: bool | None


class SweepEpisodeRow(_PartRow, table=True):
    """Written with the episode's start, so that one identity can never be begun twice.

    It outlives its cell. An episode whose identity no cell has is set aside, and counts again
    if the change that outdated it is undone.
    """

    __tablename__ = "sweep_episode"

    identity: str = Field(primary_key=True, sa_type=Text)
    episode: str = Field(foreign_key="episode.id", sa_type=Text, index=True)


SWEEP = SQLModel.metadata.tables["sweep"]
SWEEP_TASK = SQLModel.metadata.tables["sweep_task"]
SWEEP_TEAM = SQLModel.metadata.tables["sweep_team"]
SWEEP_CELL = SQLModel.metadata.tables["sweep_cell"]
SWEEP_EPISODE = SQLModel.metadata.tables["sweep_episode"]
