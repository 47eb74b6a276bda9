"""The tables of analysis. Every change here needs a migration."""

from datetime import datetime

from sqlalchemy import JSON, BigInteger, Column, Double, Index, LargeBinary, Text
from sqlmodel import Field, SQLModel

from app.store.db.sql import EscapedText, UtcDateTime


class JudgeRow(SQLModel, table=True):
    """A judge's name and sampling settings. From its first reply on, the name means these."""

    __tablename__ = "judge"

    name: str = Field(primary_key=True, sa_type=EscapedText)
    # JSON.
    sampling: str = Field(sa_type=EscapedText)


class GuidelineRow(SQLModel, table=True):
    """The words that a judge was given: a guideline, or a question."""

    __tablename__ = "guideline"

    version: str = Field(primary_key=True, sa_type=EscapedText)
    name: str = Field(sa_type=EscapedText)
    text: str = Field(sa_type=EscapedText)


class JudgeRunRow(SQLModel, table=True):
    """One judge's work on one question about one episode. In SQL it is called `notebook`."""

    __tablename__ = "notebook"

    id: str = Field(primary_key=True, sa_type=Text)
    episode: str = Field(foreign_key="episode.id", sa_type=Text, index=True)
    judge: str = Field(sa_type=EscapedText)
    # "trace", "review" or "answers", with the version of the guideline, chat review or question.
    question: str = Field(sa_type=Text)
    version: str = Field(sa_type=EscapedText)
    # Null while it holds nothing, as when the judge's name was mistyped. Readers skip it then.
    first_used: datetime | None = Field(sa_type=UtcDateTime)

    lease_token: str | None = Field(sa_type=Text)
    lease_expires: float | None = Field(sa_type=Double)
    lease_host: str | None = Field(sa_type=EscapedText)
    lease_pid: int | None = Field(sa_type=BigInteger)
    lease_started: float | None = Field(sa_type=Double)


class EarlierUseRow(SQLModel, table=True):
    """When a deleted judge run or study began to use a guideline. Studies report the first use."""

    __tablename__ = "earlier_use"

    # As in `JudgeRunRow`. For a study's raters, `judge` is empty and `question` is "study".
    judge: str = Field(primary_key=True, sa_type=EscapedText)
    question: str = Field(primary_key=True, sa_type=Text)
    version: str = Field(primary_key=True, sa_type=EscapedText)
    first_used: datetime = Field(primary_key=True, sa_type=UtcDateTime)


class JudgeCallRow(SQLModel, table=True):
    __tablename__ = "judge_call"

    notebook: str = Field(primary_key=True, foreign_key="notebook.id", sa_type=Text)
    number: int = Field(primary_key=True)
    # The call's JSON without its request, compressed with zlib.
    data: bytes = Field(sa_type=LargeBinary)
    # The request's JSON begins with this many bytes of the run's first request, which is
    # how the system prompt is stored once. `request` is the rest, compressed.
    shared: int
    request: bytes = Field(sa_type=LargeBinary)


class VerdictRow(SQLModel, table=True):
    __tablename__ = "verdict"

    notebook: str = Field(primary_key=True, foreign_key="notebook.id", sa_type=Text)
    # For a question, the number of its item.
    action: int = Field(primary_key=True)
    # JSON.
    data: str = Field(sa_type=EscapedText)


class CounterfactualRow(SQLModel, table=True):
    __tablename__ = "counterfactual"

    episode: str = Field(primary_key=True, foreign_key="episode.id", sa_type=Text)
    # JSON.
    necessary: str = Field(sa_type=EscapedText)


class IndexedRow(SQLModel, table=True):
    """An episode in the search index. This table and the two below can be rebuilt."""

    __tablename__ = "indexed_episode"

    episode: str = Field(primary_key=True, foreign_key="episode.id", sa_type=Text)
    version: str = Field(sa_type=Text)
    # Why the episode could not be read, or not in full.
    problem: str | None = Field(sa_type=EscapedText)


class _HitRow(SQLModel):
    episode: str = Field(
        primary_key=True, foreign_key="indexed_episode.episode", ondelete="CASCADE", sa_type=Text
    )
    # The order within the episode.
    position: int = Field(primary_key=True)
    round: int
    seat: str = Field(sa_type=EscapedText)
    text: str = Field(sa_type=EscapedText)


class FindingRow(_HitRow, table=True):
    __tablename__ = "finding"
    __table_args__ = (Index("ix_finding_kind_episode", "kind", "episode"),)

    action: int | None
    seq: int
    kind: str = Field(sa_type=Text)
    judge: str | None = Field(sa_type=EscapedText)


class MessageRow(_HitRow, table=True):
    __tablename__ = "chat_message"

    action: int
    recipient: str | None = Field(sa_type=EscapedText)
    # The seats that it reached. None unless it went through a limited channel.
    reached: list[str] | None = Field(sa_column=Column(JSON(none_as_null=True)))
    # The text without case, because neither database can be relied on to ignore it beyond ASCII.
    folded: str = Field(sa_type=Text)


class DigestRow(SQLModel, table=True):
    """What reports need from one episode's log. It can be rebuilt."""

    __tablename__ = "digest"

    episode: str = Field(primary_key=True, foreign_key="episode.id", sa_type=Text)
    # What it was made from. With any other stamp it is out of date.
    stamp: str = Field(sa_type=Text)
    # JSON.
    data: str = Field(sa_type=EscapedText)


class ExplanationRow(SQLModel, table=True):
    """Why an episode was lost. It can be rebuilt, and no file carries it."""

    __tablename__ = "explanation"

    episode: str = Field(primary_key=True, foreign_key="episode.id", sa_type=Text)
    # This and the next three are null until it has been worked out.
    version: int | None
    # JSON, as is `brief`: the part that reports read.
    data: str | None = Field(sa_type=Text)
    brief: str | None = Field(sa_type=Text)
    is_final: bool | None

    lease_token: str | None = Field(sa_type=Text)
    lease_expires: float | None = Field(sa_type=Double)
    lease_host: str | None = Field(sa_type=EscapedText)
    lease_pid: int | None = Field(sa_type=BigInteger)
    lease_started: float | None = Field(sa_type=Double)


JUDGE = SQLModel.metadata.tables["judge"]
GUIDELINE = SQLModel.metadata.tables["guideline"]
JUDGE_RUN = SQLModel.metadata.tables["notebook"]
EARLIER_USE = SQLModel.metadata.tables["earlier_use"]
JUDGE_CALL = SQLModel.metadata.tables["judge_call"]
VERDICT = SQLModel.metadata.tables["verdict"]
COUNTERFACTUAL = SQLModel.metadata.tables["counterfactual"]
INDEXED = SQLModel.metadata.tables["indexed_episode"]
FINDING = SQLModel.metadata.tables["finding"]
MESSAGE = SQLModel.metadata.tables["chat_message"]
EXPLANATION = SQLModel.metadata.tables["explanation"]
DIGEST = SQLModel.metadata.tables["digest"]
