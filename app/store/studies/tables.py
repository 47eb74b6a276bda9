"""The tables of studies. Every change here needs a migration."""

from datetime import datetime

from sqlalchemy import BigInteger, Double, Index, Text, UniqueConstraint
from sqlmodel import Field, SQLModel

from app.store.db.sql import EscapedText, UtcDateTime
from app.store.episodes.tables import EPISODE


class StudyRow(SQLModel, table=True):
    __tablename__ = "study"

    # The name in lower case: some file systems would take `Pilot` and `pilot` for one.
    id: str = Field(primary_key=True, sa_type=Text)
    # JSON.
    design: str = Field(sa_type=EscapedText)
    guideline_name: str = Field(sa_type=EscapedText)
    guideline_version: str = Field(sa_type=EscapedText)
    guideline_text: str = Field(sa_type=EscapedText)
    created_at: datetime = Field(sa_type=UtcDateTime)
    opened_at: datetime | None = Field(sa_type=UtcDateTime)
    # JSON: pairs of a judge's name and the version of its guideline.
    removed_judges: str | None = Field(sa_type=EscapedText)


class ItemRow(SQLModel, table=True):
    __tablename__ = "study_item"

    study: str = Field(primary_key=True, foreign_key="study.id", sa_type=Text)
    number: int = Field(primary_key=True)
    episode: str = Field(foreign_key=f"{EPISODE.name}.id", sa_type=Text, index=True)
    action: int
    # The rest is as `annotation.study.sampling.SampleItem` has it.
    team: str = Field(sa_type=EscapedText)
    succeeded: bool
    is_chat: bool
    is_trivial: bool
    kind_size: int
    kind_drawn: int
    episode_size: int
    team_pool: int
    held_out: bool
    expected: bool | None


class StudyRaterRow(SQLModel, table=True):
    __tablename__ = "study_rater"
    __table_args__ = (UniqueConstraint("study", "name"), UniqueConstraint("token_hash"))

    id: int = Field(primary_key=True)
    study: str = Field(foreign_key="study.id", sa_type=Text)
    name: str = Field(sa_type=EscapedText)
    given_by: str = Field(sa_type=Text)
    # None once revoked, and for a rater who came with an import.
    token_hash: str | None = Field(sa_type=Text)
    created_at: datetime = Field(sa_type=UtcDateTime)
    practised_at: datetime | None = Field(sa_type=UtcDateTime)
    revoked_at: datetime | None = Field(sa_type=UtcDateTime)
    excluded: bool


class QueueRow(SQLModel, table=True):
    """One row for each rater and item, so that finding the next item is one index look-up."""

    __tablename__ = "study_queue"
    __table_args__ = (
        UniqueConstraint("rater", "position"),
        Index(None, "rater", "state", "rank"),
        Index(None, "study", "given_by", "item"),
    )

    rater: int = Field(primary_key=True, foreign_key="study_rater.id")
    item: int = Field(primary_key=True)
    study: str = Field(sa_type=Text)
    given_by: str = Field(sa_type=Text)
    # The raters of this kind that the item is for. None on a check item, which is for all.
    places: int | None
    # Its place in the rater's shuffled order.
    rank: int
    # "waiting", "open", "done", "closed" (others filled its places) or "excluded".
    state: str = Field(sa_type=Text)
    # From 1, in the order in which the rater was given items.
    position: int | None
    held_until: float | None = Field(sa_type=Double)
    # The key of the current label.
    key: str | None = Field(sa_type=EscapedText)


class _AnswerRow(SQLModel):
    id: int = Field(primary_key=True)
    item: int
    key: str = Field(sa_type=EscapedText)
    sequence: int = Field(sa_type=BigInteger)
    answer: str = Field(sa_type=Text)
    note: str = Field(sa_type=EscapedText)
    imported: bool
    saved_at: datetime = Field(sa_type=UtcDateTime)


class StudyLabelRow(_AnswerRow, table=True):
    """A label. Rows are only added: `QueueRow.key` says which one is current."""

    __tablename__ = "study_label"
    __table_args__ = (UniqueConstraint("rater", "key"),)

    rater: int = Field(foreign_key="study_rater.id")


class SettlementRow(_AnswerRow, table=True):
    """The owner's answer to a tie. Rows are only added; the last of the highest sequence counts."""

    __tablename__ = "study_settlement"
    __table_args__ = (UniqueConstraint("study", "key"),)

    study: str = Field(foreign_key="study.id", sa_type=Text)
    given_by: str = Field(sa_type=Text)


class ServerRow(SQLModel, table=True):
    """One row: where the server that was last started on this database can be reached."""

    __tablename__ = "last_server"

    id: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    url: str = Field(sa_type=Text)
    is_public: bool


STUDY = SQLModel.metadata.tables["study"]
ITEM = SQLModel.metadata.tables["study_item"]
RATER = SQLModel.metadata.tables["study_rater"]
QUEUE = SQLModel.metadata.tables["study_queue"]
LABEL = SQLModel.metadata.tables["study_label"]
SETTLEMENT = SQLModel.metadata.tables["study_settlement"]
SERVER = SQLModel.metadata.tables["last_server"]
