"""Labels and settlements, with their history. A writer must hold the study's lock."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    Select,
    and_,
    bindparam,
    exists,
    func,
    insert,
    select,
    update,
)

from annotation.study import Answer, GivenBy
from app.store.studies import queues
from app.store.studies.records import AnswerEntry, Rater, StoredLabel
from app.store.studies.tables import LABEL, QUEUE, RATER, SETTLEMENT

_ANSWER_COLUMNS = ("answer", "note", "sequence", "imported", "saved_at")
_q, _l = QUEUE.c, LABEL.c
# Built once, because they run for every label.
_WITH_KEY = select(LABEL).where(LABEL.c.rater == bindparam("who"), LABEL.c.key == bindparam("key"))
_MAKE_CURRENT = (
    update(QUEUE)
    .where(_q.rater == bindparam("who"), _q.item == bindparam("number"))
    .values(state="done", held_until=None, key=bindparam("standing"))
    .values(position=func.coalesce(_q.position, bindparam("spare")))
)


def label_with_key(connection: Connection, rater: Rater, key: str) -> AnswerEntry | None:
    return _entry(connection.execute(_WITH_KEY, {"who": rater.id, "key": key}).first())


def settlement_with_key(connection: Connection, study: str, key: str) -> AnswerEntry | None:
    query = select(SETTLEMENT).where(SETTLEMENT.c.study == study, SETTLEMENT.c.key == key)
    return _entry(connection.execute(query).first())


def add_to_history(connection: Connection, rater: Rater, entries: Sequence[AnswerEntry]) -> None:
    """Store labels. They count only after `make_current`."""
    connection.execute(insert(LABEL), [{"rater": rater.id, **vars(entry)} for entry in entries])


def make_current(connection: Connection, rater: Rater, entries: Sequence[AnswerEntry]) -> None:
    """Make these the rater's current labels. An imported one's item gets a position too."""
    first = queues.last_position(connection, rater) + 1
    rows = [
        {"who": rater.id, "number": entry.item, "standing": entry.key, "spare": spare}
        for spare, entry in enumerate(entries, first)
    ]
    connection.execute(_MAKE_CURRENT, rows)


def add_settlement(
    connection: Connection, study: str, given_by: GivenBy, entry: AnswerEntry
) -> None:
    connection.execute(insert(SETTLEMENT), {"study": study, "given_by": given_by, **vars(entry)})


def labels(
    connection: Connection,
    study: str,
    *,
    history: bool = False,
    items: Collection[int] | None = None,
    with_note: bool = False,
) -> list[StoredLabel]:
    """The current labels, oldest first. With `history`, all that were ever saved."""
    stands = and_(_q.state == "done", _q.key == LABEL.c.key)
    which = LABEL.c.item == _q.item if history else stands
    rows = QUEUE.join(RATER).join(LABEL, and_(LABEL.c.rater == _q.rater, which))
    columns = _q.item, RATER.c.name, _q.given_by, *LABEL.c[_ANSWER_COLUMNS], stands
    query = select(*columns).select_from(rows).where(RATER.c.study == study)
    if items is not None:
        query = query.where(_q.item.in_(items))
    if with_note:
        query = query.where(LABEL.c.note != "")
    return [StoredLabel(*row) for row in connection.execute(query.order_by(LABEL.c.id))]


def answers(connection: Connection, study: str, given_by: GivenBy) -> list[Row[int, int, Answer]]:
    """The rater's id, the item and the answer of each current label, oldest first."""
    raters = select(RATER.c.id).where(RATER.c.study == study, RATER.c.given_by == given_by)
    query = select(_l.rater, _l.item, _l.answer).where(*_current(raters))
    return list(connection.execute(query.order_by(_l.id)).all())


def answer_times(connection: Connection, study: str) -> Sequence[Row[int, datetime]]:
    """The rater's id and the time of each current label that was not imported."""
    raters = select(RATER.c.id).where(RATER.c.study == study)
    query = select(_l.rater, _l.saved_at).where(~_l.imported, *_current(raters))
    return connection.execute(query).all()


def _current(raters: Select[int]) -> list[ColumnElement[bool]]:
    """Conditions that select these raters' current labels."""
    # Keys are random, so to look each label up by its key would jump all over a large table.
    # Their ids lead through it once, in order.
    given = select(_l.id).where(_l.rater.in_(raters)).correlate(None)
    own = exists().where(_q.rater == _l.rater, _q.item == _l.item)
    return [_l.id.in_(given), own.where(_q.state == "done", _q.key == _l.key)]


def saved(connection: Connection, study: str) -> int:
    """Count the labels and settlements that were ever saved, revisions included."""
    given = select(func.count()).select_from(LABEL.join(RATER)).where(RATER.c.study == study)
    settled = select(func.count()).where(SETTLEMENT.c.study == study)
    return sum(connection.execute(query).scalar_one() for query in (given, settled))


def settlements(connection: Connection, study: str, *, history: bool = False) -> list[StoredLabel]:
    """The current settlements, oldest first. With `history`, all that were ever saved."""
    query = select(SETTLEMENT).where(SETTLEMENT.c.study == study).order_by(SETTLEMENT.c.id)
    rows = connection.execute(query).all()
    last = {(row.given_by, row.item): row.id for row in sorted(rows, key=lambda row: row.sequence)}
    standing = set(last.values())
    return [
        StoredLabel(row.item, None, row.given_by, **_answer_values(row), stands=row.id in standing)
        for row in rows
        if history or row.id in standing
    ]


def label_counts(connection: Connection, study: str, given_by: GivenBy) -> dict[int, int]:
    """Count one kind of rater's current labels, by item. Check items are left out."""
    done = select(_q.item, func.count()).where(_q.study == study, _q.given_by == given_by)
    query = done.where(_q.state == "done", _q.places.is_not(None)).group_by(_q.item)
    return dict(connection.execute(query).all())


def _answer_values(row: Row[*tuple[Any, ...]]) -> dict[str, Any]:
    return {name: getattr(row, name) for name in _ANSWER_COLUMNS}


def _entry(row: Row[*tuple[Any, ...]] | None) -> AnswerEntry | None:
    return AnswerEntry(row.item, row.key, **_answer_values(row)) if row else None
