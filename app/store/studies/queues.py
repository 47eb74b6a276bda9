"""Raters' queues: which item each rater gets next. A writer must hold the study's lock."""

from collections.abc import Sequence

from sqlalchemy import (
    ColumnElement,
    Connection,
    and_,
    bindparam,
    case,
    func,
    insert,
    or_,
    select,
    update,
)

from annotation.study import GivenBy
from app.store.db.sql import DatabaseClock, clamp_count
from app.store.studies.records import Rater, RaterItem, RaterProgress
from app.store.studies.tables import ITEM, LABEL, QUEUE, RATER

_c = QUEUE.c
_other = QUEUE.alias("other").c
_SAME_ITEM = and_(_other.study == _c.study, _other.given_by == _c.given_by, _other.item == _c.item)
_UNANSWERED = ("waiting", "open")


def _others(term: ColumnElement[bool]) -> ColumnElement[int]:
    others = select(func.count()).where(_SAME_ITEM, _other.rater != _c.rater, term)
    return others.correlate(QUEUE).scalar_subquery()


_LABELLED = _other.state == "done"
_IS_FULL = _others(_LABELLED) >= _c.places
_IS_FREE = or_(
    _c.places.is_(None), _others(_LABELLED | (_other.held_until > DatabaseClock())) < _c.places
)

# These run for every label, and building a statement takes longer than running it.
_OWN = _c.rater == bindparam("who")
_OF_KIND = and_(_c.study == bindparam("in_study"), _c.given_by == bindparam("kind"))
_THIS_ITEM = _c.item == bindparam("number")
_FIRST_FREE = (
    select(_c.item, _c.position)
    .where(_OWN, _c.state == bindparam("in_state"), _IS_FREE)
    .order_by(_c.rank)
    .limit(1)
)
_HOLD = (
    update(QUEUE)
    .where(_OWN, _THIS_ITEM)
    .values(state="open", position=bindparam("at"), held_until=DatabaseClock() + bindparam("hold"))
)
_RELEASE = update(QUEUE).where(_OWN, _c.state == "open").values(held_until=None)
_LAST_POSITION = select(func.max(_c.position)).where(_OWN)
_CLOSE = (
    update(QUEUE).where(_c.state.in_(_UNANSWERED), _IS_FULL).values(state="closed", held_until=None)
)
_CLOSE_ITEM = _CLOSE.where(_OF_KIND, _THIS_ITEM)
_ITEM_AT = (
    select(
        _c.item, *ITEM.c["episode", "action"], *LABEL.c["answer", "note", "saved_at", "sequence"]
    )
    .select_from(QUEUE)
    .join(ITEM, and_(ITEM.c.study == _c.study, ITEM.c.number == _c.item))
    .outerjoin(LABEL, and_(LABEL.c.rater == _c.rater, LABEL.c.key == _c.key))
    .where(_OWN, _c.position == bindparam("at"))
)
_ANSWERED = select(_c.position).where(_OWN, _c.key.is_not(None)).limit(1)
_PREVIOUS = _ANSWERED.where(_c.position < bindparam("at")).order_by(_c.position.desc())
_NEXT = _ANSWERED.where(_c.position > bindparam("at")).order_by(_c.position)


def add(connection: Connection, rater: Rater, order: Sequence[tuple[int, int | None]]) -> None:
    """Create a queue. `order` has each item's number and the labels it needs (None for a check)."""
    common = {"rater": rater.id, "study": rater.study, "given_by": rater.given_by}
    rows = [
        common | {"item": item, "places": places, "rank": rank, "state": "waiting"}
        for rank, (item, places) in enumerate(order)
    ]
    connection.execute(insert(QUEUE), rows)
    connection.execute(_CLOSE.where(_c.rater == rater.id))


def take_next(connection: Connection, rater: Rater, hold_seconds: float) -> int | None:
    """Reserve the rater's open item if it is still free, or else the next. Return its position."""
    release(connection, rater)
    for state in ("open", "waiting"):
        if row := connection.execute(_FIRST_FREE, {"who": rater.id, "in_state": state}).first():
            position: int = row.position or last_position(connection, rater) + 1
            held = {"who": rater.id, "number": row.item, "at": position, "hold": hold_seconds}
            connection.execute(_HOLD, held)
            return position
    return None


def release(connection: Connection, rater: Rater) -> None:
    """End the rater's reservation of an open item."""
    connection.execute(_RELEASE, {"who": rater.id})


def last_position(connection: Connection, rater: Rater) -> int:
    return connection.scalar(_LAST_POSITION, {"who": rater.id}) or 0


def close_full(connection: Connection, rater: Rater, item: int | None = None) -> None:
    """Close fully labelled items in this kind of rater's queues, so that searches skip them."""
    if item is None:
        connection.execute(_CLOSE.where(_OF_KIND), _kind_of(rater))
    else:
        connection.execute(_CLOSE_ITEM, _kind_of(rater) | {"number": item})


def exclude(connection: Connection, rater: Rater) -> None:
    """Mark a rater's queue as excluded, and reopen its items for other raters."""
    own = update(QUEUE).where(_c.rater == rater.id)
    connection.execute(own.values(state="excluded", held_until=None))
    freed = update(QUEUE).where(_OF_KIND, _c.state == "closed", ~_IS_FULL)
    state = case((_c.position.is_(None), "waiting"), else_="open")
    connection.execute(freed.values(state=state), _kind_of(rater))


def item_at(connection: Connection, rater: Rater, position: int) -> tuple[int, RaterItem] | None:
    """The number of the item at a position, and what the rater may know about it."""
    place = {"who": rater.id, "at": clamp_count(position)}
    row = connection.execute(_ITEM_AT, place).first()
    if row is None:
        return None
    return row.item, RaterItem(
        position=position,
        episode=row.episode,
        action=row.action,
        answer=row.answer,
        note=row.note or "",
        saved_at=row.saved_at,
        sequence=row.sequence or 0,
        previous=connection.scalar(_PREVIOUS, place),
        next=connection.scalar(_NEXT, place),
    )


def progress(connection: Connection, rater: Rater) -> RaterProgress:
    states = select(_c.state, func.count()).where(_c.rater == rater.id).group_by(_c.state)
    counts = {row[0]: row[1] for row in connection.execute(states)}
    # Only an item that someone has open can be neither closed nor free, and those are few.
    opened = QUEUE.alias("opened").c
    peers = select(RATER.c.id).where(RATER.c.study == rater.study, RATER.c.id != rater.id)
    in_use = select(opened.item).where(opened.rater.in_(peers), opened.state == "open")
    own = select(_c.state).where(_c.rater == rater.id, _c.item.in_(in_use), ~_IS_FREE)
    held = sum(state in _UNANSWERED for state in connection.scalars(own))
    unanswered = sum(counts.get(state, 0) for state in _UNANSWERED)
    return RaterProgress(counts.get("done", 0), max(unanswered - held, 0), held)


def awaited(connection: Connection, study: str, given_by: GivenBy) -> set[int]:
    """The items that a rater with a link has yet to label."""
    linked = select(RATER.c.id).where(RATER.c.study == study, RATER.c.token_hash.is_not(None))
    raters = linked.where(RATER.c.given_by == given_by)
    query = select(_c.item).where(_c.rater.in_(raters), _c.state.in_(_UNANSWERED)).distinct()
    return set(connection.scalars(query))


def _kind_of(rater: Rater) -> dict[str, str | int]:
    """The parameters of `_OF_KIND`."""
    return {"in_study": rater.study, "kind": rater.given_by}
