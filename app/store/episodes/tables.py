"""The tables of episodes. Every change here needs a migration."""

from datetime import datetime

from sqlalchemy import BigInteger, Double, LargeBinary, Text, UniqueConstraint
from sqlmodel import Field, SQLModel

from app.store.db.sql import EscapedText, UtcDateTime


class EpisodeRow(SQLModel, table=True):
    """One episode. It is rewritten with every append, so nothing large belongs here."""

    __tablename__ = "episode"

    id: str = Field(primary_key=True, sa_type=Text)
    # "run", "import" or "fork". An import may lack whatever is nullable below.
    origin: str = Field(sa_type=Text)
    parent: str | None = Field(foreign_key="episode.id", sa_type=Text, index=True)
    # JSON. The scenario is left out: the start event holds it.
    spec: str | None = Field(sa_type=EscapedText)
    task: str = Field(sa_type=EscapedText, index=True)
    title: str = Field(sa_type=EscapedText)
    task_hash: str | None = Field(sa_type=Text)
    map: str | None = Field(sa_type=EscapedText)
    team: str = Field(sa_type=EscapedText)
    seed: int | None = Field(sa_type=BigInteger)
    condition: str = Field(sa_type=EscapedText)
    turn_order: str = Field(sa_type=Text)
    budget: int | None
    seats: int
    created_at: datetime = Field(sa_type=UtcDateTime, index=True)

    # The log's totals, from `info.EpisodeColumns`.
    status: str = Field(sa_type=Text, index=True)
    reason: str = Field(sa_type=EscapedText)
    partial: float | None = Field(sa_type=Double)
    rounds: int
    actions: int
    chats: int
    refused: int | None
    lost_turns: int
    kept_actions: int = Field(sa_column_kwargs={"server_default": "0"})
    forgotten_turns: int | None = Field(sa_type=BigInteger)
    forgotten_messages: int | None = Field(sa_type=BigInteger)
    unsent_settings: str = Field(sa_type=Text, sa_column_kwargs={"server_default": ""})
    calls: int
    input_tokens: int | None = Field(sa_type=BigInteger)
    output_tokens: int | None = Field(sa_type=BigInteger)
    cost: float | None = Field(sa_type=Double)
    known_tokens: int = Field(sa_type=BigInteger)
    known_cost: float = Field(sa_type=Double)
    state_hash: str | None = Field(sa_type=Text)
    paused: bool
    last_seq: int
    updated_at: datetime = Field(sa_type=UtcDateTime)

    # See `info.EpisodeInfo`. `waits` is JSON.
    requested: str | None = Field(sa_type=Text)
    waits: str | None = Field(sa_type=Text)

    # The number of the newest inbox row, so that one query polls many episodes.
    last_inbox: int
    lease_token: str | None = Field(sa_type=Text)
    lease_expires: float | None = Field(sa_type=Double)
    lease_host: str | None = Field(sa_type=EscapedText)
    lease_pid: int | None = Field(sa_type=BigInteger)
    lease_started: float | None = Field(sa_type=Double)


class EventRow(SQLModel, table=True):
    __tablename__ = "event"

    episode: str = Field(primary_key=True, foreign_key="episode.id", sa_type=Text)
    seq: int = Field(primary_key=True)
    kind: str = Field(sa_type=Text)
    # The event's JSON, compressed with zlib.
    data: bytes = Field(sa_type=LargeBinary)


class ProvenanceRow(SQLModel, table=True):
    """What an imported file said about its episode. It is exported again, and never acted on."""

    __tablename__ = "provenance"

    episode: str = Field(primary_key=True, foreign_key="episode.id", sa_type=Text)
    # JSON.
    data: str = Field(sa_type=EscapedText)


class InboxRow(SQLModel, table=True):
    """One command for an episode's runner. `key` makes a repeated request count once."""

    __tablename__ = "inbox"
    __table_args__ = (UniqueConstraint("episode", "key"),)

    episode: str = Field(primary_key=True, foreign_key="episode.id", sa_type=Text)
    number: int = Field(primary_key=True)
    key: str = Field(sa_type=EscapedText)
    command: str = Field(sa_type=Text)
    created_at: datetime = Field(sa_type=UtcDateTime)


EPISODE = SQLModel.metadata.tables["episode"]
EVENT = SQLModel.metadata.tables["event"]
PROVENANCE = SQLModel.metadata.tables["provenance"]
INBOX = SQLModel.metadata.tables["inbox"]
