"""The index of findings and chat across episodes, and the queries on it."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, Table, delete, exists, func, insert, select

from annotation.findings import Finding
from annotation.record import Record
from app.store.analysis.tables import FINDING, INDEXED, MESSAGE
from app.store.db.sql import clamp_count
from app.store.episodes.queries import FINISHED
from app.store.episodes.tables import EPISODE

Terms = list[ColumnElement[bool]]
Page = tuple[list[dict[str, Any]], int]

_e, _i = EPISODE.c, INDEXED.c
_WAITING = (FINISHED, ~exists().where(_i.episode == _e.id))
_FEW = 10_000
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def has_other_version(connection: Connection, version: str) -> bool:
    return bool(connection.scalar(select(exists().where(_i.version != version))))


def drop_other_versions(connection: Connection, version: str) -> None:
    """Remove the episodes that another version indexed, so that they are indexed again."""
    connection.execute(delete(INDEXED).where(_i.version != version))


def waiting(connection: Connection) -> list[str]:
    """The finished episodes that are not in the index, newest first."""
    return list(connection.scalars(select(_e.id).where(*_WAITING).order_by(_e.created_at.desc())))


def has(connection: Connection, episode: str) -> bool:
    return bool(connection.scalar(select(exists().where(_i.episode == episode))))


def remove(connection: Connection, episode: str) -> None:
    """Remove an episode. Others cannot index or remove it until the transaction ends."""
    connection.execute(select(_e.id).where(_e.id == episode).with_for_update(key_share=True))
    connection.execute(delete(INDEXED).where(_i.episode == episode))


def add(
    connection: Connection,
    episode: str,
    version: str,
    findings: Sequence[Finding],
    record: Record | None,
    problem: str | None,
) -> None:
    """Index an episode's findings and chat. `problem` says why it could not be read in full."""
    if not connection.scalar(select(exists().where(_e.id == episode))):
        # It was deleted while it was being read.
        return
    connection.execute(insert(INDEXED).values(episode=episode, version=version, problem=problem))
    messages = _messages(record) if record else []
    for table, rows in ((FINDING, [*map(msgspec.structs.asdict, findings)]), (MESSAGE, messages)):
        if rows:
            placed = [row | {"episode": episode, "position": n} for n, row in enumerate(rows)]
            connection.execute(insert(table), placed)


def _messages(record: Record) -> list[dict[str, Any]]:
    return [
        {"action": a.number, "round": a.round, "seat": a.seat, "recipient": a.message.to}
        | {"text": a.message.text, "folded": _fold(a.message.text)}
        | {"reached": record.deliveries.reached(a.number)}
        for a in record.own_actions
        if a.message
    ]


def findings(
    connection: Connection, kind: str | None, episodes: Terms, limit: int, offset: int
) -> Page:
    """One page of the findings of a kind, or of all kinds, and their total number."""
    terms = [FINDING.c.kind == kind] if kind else []
    return _page(connection, FINDING, terms, episodes, limit, offset)


def messages(connection: Connection, text: str, episodes: Terms, limit: int, offset: int) -> Page:
    """One page of the chat messages that contain `text` in any case, and their total number.

    A space and an underscore match each other, since agents write both "iron bar" and `iron_bar`.
    """
    wanted = _fold(text).replace("_", " ")
    searched = func.replace(MESSAGE.c.folded, "_", " ") if " " in wanted else MESSAGE.c.folded
    terms = [searched.contains(wanted, autoescape=True)] if text else []
    return _page(connection, MESSAGE, terms, episodes, limit, offset)


def count_waiting(connection: Connection, episodes: Terms) -> int:
    query = select(func.count()).select_from(EPISODE).where(*_WAITING, *episodes)
    return connection.execute(query).scalar_one()


def problems(connection: Connection, episodes: Terms) -> dict[str, str]:
    """For each indexed episode that could not be read in full, the reason."""
    query = select(_i.episode, _i.problem).join(EPISODE).where(_i.problem.is_not(None), *episodes)
    return {row.episode: row.problem for row in connection.execute(query.order_by(_i.episode))}


def count_findings_by_kind(connection: Connection, episodes: Terms) -> dict[str, int]:
    joined = FINDING.join(EPISODE, FINDING.c.episode == EPISODE.c.id)
    query = select(FINDING.c.kind, func.count()).select_from(joined).where(*episodes)
    return dict(connection.execute(query.group_by(FINDING.c.kind)).all())


def _page(
    connection: Connection, table: Table, terms: Terms, episodes: Terms, limit: int, offset: int
) -> Page:
    c = table.c
    joined = EPISODE.join(table, c.episode == _e.id)
    # Hiding the episode's key has SQLite walk the episodes in order and stop at a full page.
    # It would otherwise sort every match, which is quicker only when they are few.
    is_sqlite = connection.dialect.name == "sqlite"
    by_episode = EPISODE.join(table, c.episode == _e.id.concat("")) if is_sqlite else joined
    counting = select(func.count()).select_from(by_episode if episodes else table)
    total = connection.execute(counting.where(*terms, *episodes)).scalar_one()
    if total <= offset:
        return [], total
    source = by_episode if episodes or total > _FEW else joined
    shown = (column for column in c if column.name not in ("position", "folded"))
    query = select(*shown, _e.task, _e.team, _e.status).select_from(source).where(*terms, *episodes)
    query = query.order_by(_e.created_at.desc(), _e.id, c.position)
    rows = connection.execute(query.limit(clamp_count(limit)).offset(clamp_count(offset)))
    return [dict(row) for row in rows.mappings()], total


def _fold(text: str) -> str:
    """Normalise text, so that case and the encoding of accents make no difference."""
    folded = unicodedata.normalize("NFD", _UNSTORABLE.sub("\ufffd", text)).casefold()
    # The Turkish capital İ folds to an i with a second dot.
    return unicodedata.normalize("NFC", folded.replace("i\u0307", "i"))
