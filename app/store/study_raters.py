"""A study's raters."""

from dataclasses import fields
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, insert, select, update

from annotation.study.report import GivenBy
from app.store.study_info import Rater
from app.store.study_tables import RATER

_c = RATER.c
_RATERS = select(
    *(_c.token_hash.is_not(None) if f.name == "has_link" else _c[f.name] for f in fields(Rater))
).order_by(_c.id)


def add(connection: Connection, study: str, name: str, given_by: GivenBy) -> Rater:
    row = {"study": study, "name": name, "given_by": given_by, "excluded": False}
    added = insert(RATER).values(**row, created_at=datetime.now(UTC)).returning(_c.id)
    return by_id(connection, connection.execute(added).scalar_one())


def of_study(connection: Connection, study: str) -> list[Rater]:
    return _where(connection, _c.study == study)


def by_id(connection: Connection, id_: int) -> Rater:
    return _where(connection, _c.id == id_)[0]


def by_token_hash(connection: Connection, token_hash: str) -> Rater | None:
    return next(iter(_where(connection, _c.token_hash == token_hash)), None)


def give_link(connection: Connection, rater: Rater, token_hash: str) -> None:
    _set(connection, rater, token_hash=token_hash, revoked_at=None)


def revoke(connection: Connection, rater: Rater, *, exclude: bool) -> None:
    when = rater.revoked_at or datetime.now(UTC)
    _set(connection, rater, token_hash=None, revoked_at=when, excluded=exclude or rater.excluded)


def finish_practice(connection: Connection, rater: Rater) -> None:
    _set(connection, rater, practised_at=rater.practised_at or datetime.now(UTC))


def _set(connection: Connection, rater: Rater, **values: object) -> None:
    connection.execute(update(RATER).where(_c.id == rater.id).values(values))


def _where(connection: Connection, term: ColumnElement[bool]) -> list[Rater]:
    return [Rater(*row) for row in connection.execute(_RATERS.where(term))]
