"""Remote seats: their briefings, tokens and turns.

The runner and a seat's player communicate only through these rows. Every change to a table needs a
migration.
"""

import json
import secrets
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Double, Table, Text, and_, delete, insert, select, update
from sqlmodel import Field, SQLModel

from app.store.db.database import Database
from app.store.db.sql import DatabaseClock, EscapedText, hash_token
from app.store.errors import NotFound


class SeatRow(SQLModel, table=True):
    __tablename__ = "remote_seat"

    episode: str = Field(primary_key=True, foreign_key="episode.id", sa_type=Text)
    seat: str = Field(primary_key=True, sa_type=Text)
    # JSON.
    briefing: str = Field(sa_type=EscapedText)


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
    observation: str = Field(sa_type=EscapedText)
    # By the database's clock.
    expires: float | None = Field(sa_type=Double)
    closed: bool
    call: str | None = Field(sa_type=EscapedText)


SEAT = SQLModel.metadata.tables["remote_seat"]
LINK = SQLModel.metadata.tables["seat_link"]
TURN = SQLModel.metadata.tables["remote_turn"]

Json = dict[str, Any]


class StoredTurn(NamedTuple):
    """A turn that was offered to a seat. `call` is None while it is open, or if it was missed."""

    round: int
    observation: Json
    seconds_left: float | None
    closed: bool
    call: Json | None


@dataclass(frozen=True)
class RemoteSeat:
    """One remote seat of one episode. Each method is a transaction of its own."""

    database: Database
    episode: str
    seat: str

    def open(self, briefing: Json) -> None:
        """Create the seat, unless it exists already."""
        with self.database.writing() as connection:
            if not connection.execute(select(SEAT.c.seat).where(self._own(SEAT))).first():
                connection.execute(insert(SEAT).values(**self._key, briefing=_text(briefing)))

    def briefing(self) -> Json:
        with self.database.reading() as connection:
            text = connection.execute(select(SEAT.c.briefing).where(self._own(SEAT))).scalar_one()
        briefing: Json = json.loads(text)
        return briefing

    def new_token(self, *, only: bool = False) -> str:
        """Make a token for the seat, and store its hash. With `only`, revoke the earlier tokens."""
        # A letter comes first, or a command line might take the token for an option.
        token = "s" + secrets.token_urlsafe(24)
        with self.database.writing() as connection:
            if only:
                connection.execute(delete(LINK).where(self._own(LINK)))
            connection.execute(insert(LINK).values(**self._key, token_hash=hash_token(token)))
        return token

    def offer(self, observation: Json, seconds: float | None) -> None:
        """Open a turn. One that exists, as after a resume, only gets a new deadline."""
        expires = None if seconds is None else DatabaseClock() + seconds
        round_ = observation["round"]
        with self.database.writing(flush=False) as connection:
            again = update(TURN).where(self._turn(round_)).values(expires=expires)
            if not connection.execute(again).rowcount:
                row = {"round": round_, "observation": _text(observation), "closed": False}
                connection.execute(insert(TURN).values(**self._key, **row, expires=expires))

    def add_past(self, turns: list[tuple[Json, Json | None]]) -> None:
        """Store observations and their calls as closed turns, for rounds that have no turn yet."""
        with self.database.writing() as connection:
            stored = set(connection.scalars(select(TURN.c.round).where(self._own(TURN))))
            for seen, call in (turn for turn in turns if turn[0]["round"] not in stored):
                row = {"round": seen["round"], "observation": _text(seen), "closed": True}
                connection.execute(
                    insert(TURN).values(**self._key, **row, call=call and _text(call))
                )

    def close(self, round_: int, call: Json | None) -> bool:
        """Close a turn with its call, or with None at the deadline. False if it was not open."""
        text = None if call is None else _text(call)
        closing = update(TURN).where(self._turn(round_), ~TURN.c.closed)
        with self.database.writing() as connection:
            return bool(connection.execute(closing.values(closed=True, call=text)).rowcount)

    def turn(self, round_: int) -> StoredTurn | None:
        return next(iter(self._turns(self._turn(round_))), None)

    def turns(self, *, every: bool) -> list[StoredTurn]:
        """All the seat's turns, or without `every` those from the last one that got a call."""
        answered = select(TURN.c.round).where(self._own(TURN), TURN.c.call.is_not(None))
        with self.database.reading() as connection:
            last = connection.scalar(answered.order_by(TURN.c.round.desc()).limit(1))
        return self._turns(and_(self._own(TURN), TURN.c.round >= (0 if every else last or 0)))

    def _turns(self, which: ColumnElement[bool]) -> list[StoredTurn]:
        c = TURN.c
        query = select(c.round, c.observation, c.expires - DatabaseClock(), c.closed, c.call)
        with self.database.reading() as connection:
            rows = connection.execute(query.where(which).order_by(c.round)).all()
        return [
            StoredTurn(round_, json.loads(seen), left, closed, call and json.loads(call))
            for round_, seen, left, closed, call in rows
        ]

    @property
    def _key(self) -> dict[str, str]:
        return {"episode": self.episode, "seat": self.seat}

    def _own(self, table: Table) -> ColumnElement[bool]:
        return and_(table.c.episode == self.episode, table.c.seat == self.seat)

    def _turn(self, round_: int) -> ColumnElement[bool]:
        return and_(self._own(TURN), TURN.c.round == round_)


def remote_seats(database: Database, episode: str) -> dict[str, RemoteSeat]:
    query = select(SEAT.c.seat).where(SEAT.c.episode == episode).order_by(SEAT.c.seat)
    with database.reading() as connection:
        return {seat: RemoteSeat(database, episode, seat) for seat in connection.scalars(query)}


def seat_for_token(database: Database, token: str) -> RemoteSeat:
    query = select(LINK.c.episode, LINK.c.seat).where(LINK.c.token_hash == hash_token(token))
    with database.reading() as connection:
        if row := connection.execute(query).first():
            return RemoteSeat(database, *row)
    raise NotFound("This link opens no seat. Ask whoever started the episode for a new one.")


def _text(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
