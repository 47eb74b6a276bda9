"""Remote seats: what each is told, the links that open it, and its turns."""

from sqlalchemy import Double, Text
from sqlmodel import Field, SQLModel

from app.store.columns import AnyText


class SeatRow(SQLModel, table=True):
    __tablename__ = "remote_seat"

    episode: str = Field(primary_key=True, foreign_key="episode.id", sa_type=Text)
    seat: str = Field(primary_key=True, sa_type=Text)
    # JSON.
    briefing: str = Field(sa_type=AnyText)


class LinkRow(SQLModel, table=True):
    __tablename__ = "seat_link"

    token_hash: str = Field(primary_key=True, sa_type=Text)
    episode: str = Field(foreign_key="episode.id", sa_type=Text)
    seat: str = Field(sa_type=Text)


class TurnRow(SQLModel, table=True):
    """The runner offers a turn by adding its row. A call or the deadline closes it, once."""

    __tablename__ = "remote_turn"

    episode: str = Field(primary_key=True, foreign_key="episode.id", sa_type=Text)
    seat: str = Field(primary_key=True, sa_type=Text)
    round: int = Field(primary_key=True)
    # JSON, as is `call`.
    observation: str = Field(sa_type=AnyText)
    # By the database's clock.
    expires: float | None = Field(sa_type=Double)
    closed: bool
    call: str | None = Field(sa_type=AnyText)


SEAT = SQLModel.metadata.tables["remote_seat"]
LINK = SQLModel.metadata.tables["seat_link"]
TURN = SQLModel.metadata.tables["remote_turn"]
