"""Find, list and count episodes."""

import re
from dataclasses import fields
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, FromClause, Row, and_, func, or_, select

from app.store.db.process import ProcessIdentity
from app.store.db.sql import DatabaseClock, clamp_count
from app.store.episodes.info import EPISODE_STATUSES, CallWait, EpisodeInfo
from app.store.episodes.tables import EPISODE
from app.store.errors import NotFound
from engine.errors import InputError
from engine.events import FINAL

RUNNER_GONE = "Its runner is gone. It can be resumed."
# No look-alikes, and no vowels so that no id spells a word.
_LETTERS = "bcdfghjkmnpqrstvwxz"

_c = EPISODE.c
FINISHED = _c.status.in_(FINAL)
_LEASE = (
    _c.lease_host,
    _c.lease_pid,
    _c.lease_started,
    (_c.lease_expires > DatabaseClock()).label("held"),
)
_FIELDS = [field.name for field in fields(EpisodeInfo)]
_INFO = select(*(_c.turn_order.label(n) if n == "order" else _c[n] for n in _FIELDS), *_LEASE)


def format_id(number: int, length: int = 10) -> str:
    # A letter comes first, or a spreadsheet might read the id as a number.
    id_ = ""
    for alphabet in (_LETTERS, *[_LETTERS + "23456789"] * (length - 1)):
        number, digit = divmod(number, len(alphabet))
        id_ += alphabet[digit]
    return id_


def get_episode(connection: Connection, id_: str) -> EpisodeInfo | None:
    """The episode with exactly this id, or None."""
    row = connection.execute(_INFO.where(_c.id == id_)).first()
    return None if row is None else _info(row)


def find_episode(connection: Connection, id_or_prefix: str) -> EpisodeInfo:
    """The one episode whose id is or begins with this text. Raises NotFound."""
    key = id_or_prefix.strip().lower()
    rows: list[Row[*tuple[Any, ...]]] = []
    if re.fullmatch("[a-z0-9]{1,64}", key):
        rows += connection.execute(_INFO.where(_c.id == key))
        if not rows:
            rows += connection.execute(_INFO.where(_c.id.startswith(key)).order_by(_c.id).limit(4))
    if not rows:
        raise NotFound(
            f"There is no episode `{id_or_prefix[:80]}`. `agentworld episodes` lists them."
        )
    if len(rows) > 1:
        some = ", ".join(row.id for row in rows)
        raise NotFound(f"Several episodes begin with `{key}`, such as {some}. Give more of the id.")
    return _info(rows[0])


def episode_filter(
    connection: Connection, task: str | None, team: str | None, status: str | None
) -> list[ColumnElement[bool]]:
    """SQL conditions that select episodes by task, team and status. None matches all."""
    terms = [column == value for column, value in ((_c.task, task), (_c.team, team)) if value]
    if not status:
        return terms
    if status not in EPISODE_STATUSES:
        raise InputError(
            f"There is no status `{status[:80]}`. Choose from {', '.join(EPISODE_STATUSES)}."
        )
    has_status = _c.status == status
    if status not in ("running", "stopped"):
        return [*terms, has_status]
    # Readers never write, so a runner that is only late in renewing its lease can carry on.
    running = connection.execute(select(_c.id, *_LEASE).where(_c.status == "running"))
    gone = and_(_c.status == "running", _c.id.in_([row.id for row in running if _is_gone(row)]))
    return [*terms, and_(has_status, ~gone) if status == "running" else or_(has_status, gone)]


def list_episodes(
    connection: Connection, terms: list[ColumnElement[bool]], limit: int, offset: int
) -> list[EpisodeInfo]:
    """One page of the episodes that meet the conditions, newest first."""
    limit, offset = clamp_count(limit), clamp_count(offset)
    page = _INFO.where(*terms).order_by(_c.created_at.desc(), _c.id).limit(limit).offset(offset)
    return [_info(row) for row in connection.execute(page)]


def episodes_by_key(
    connection: Connection, key: ColumnElement[str], source: FromClause, term: ColumnElement[bool]
) -> dict[str, EpisodeInfo]:
    """The episodes of a join, by the column `key` of the other table."""
    query = _INFO.add_columns(key).select_from(source).where(term)
    return {row[-1]: _info(row) for row in connection.execute(query)}


def count_episodes(connection: Connection, terms: list[ColumnElement[bool]]) -> int:
    return connection.execute(select(func.count()).select_from(EPISODE).where(*terms)).scalar_one()


def distinct_values(connection: Connection, column: str, *terms: ColumnElement[bool]) -> list[str]:
    return sorted(connection.scalars(select(_c[column]).where(*terms).distinct()))


def spec(connection: Connection, id_: str) -> str | None:
    found: str | None = connection.scalar(select(_c.spec).where(_c.id == id_))
    return found


def _is_gone(row: Row[*tuple[Any, ...]]) -> bool:
    """Whether the episode's runner has died or let its lease expire."""
    runner = ProcessIdentity(row.lease_host, row.lease_pid, row.lease_started)
    return not row.held or runner.is_known_dead()


def _info(row: Row[*tuple[Any, ...]]) -> EpisodeInfo:
    values = dict(zip(_FIELDS, row, strict=False))
    values["unsent_settings"] = values["unsent_settings"].split()
    if values["status"] == "running" and _is_gone(row):
        values |= {"status": "stopped", "paused": False, "reason": RUNNER_GONE}
    is_held_up = values["waits"] and values["status"] == "running"
    values["waits"] = msgspec.json.decode(row.waits, type=list[CallWait]) if is_held_up else []
    return EpisodeInfo(**values)
