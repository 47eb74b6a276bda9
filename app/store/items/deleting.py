"""Delete items with every row that belongs to them. The caller has checked that they may go."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from sqlalchemy import (
    ColumnElement,
    Connection,
    Table,
    delete,
    exists,
    func,
    literal,
    select,
    update,
)
from sqlmodel import SQLModel

from app.store.analysis.tables import EARLIER_USE, GUIDELINE, JUDGE, JUDGE_RUN
from app.store.db.sql import in_batches, insert_if_new
from app.store.episodes.tables import EPISODE
from app.store.items import details, references
from app.store.items.lookup import KEYS, KINDS, Item, ids_of
from app.store.items.tables import FIRST_DELETION
from app.store.jobs import forget_jobs
from app.store.spending import SPENDING
from app.store.studies.tables import STUDY
from app.store.sweeps import SWEEP_TEAM

# The key of a cap on an item, or on its judges. See `Cap.key`.
_ACCOUNT = re.compile(r"\w+ (?:judges \[.*\] on )?(episode|sweep|study) (\S+)(?: asked .*)?")
_run, _use = JUDGE_RUN.c, EARLIER_USE.c


def delete_items(connection: Connection, items: list[Item]) -> None:
    episodes = ids_of(items, "episode")
    _keep_first_uses(connection, episodes, ids_of(items, "study"))
    for some in in_batches(episodes):
        # A fork may be in a later batch than its parent.
        connection.execute(update(EPISODE).where(EPISODE.c.parent.in_(some)).values(parent=None))
    for kind in reversed(KINDS):
        key, ids = KEYS[kind], ids_of(items, kind)
        details.remove(connection, kind, ids)
        for some in in_batches(ids):
            forget_jobs(connection, kind, some)
            _delete_rows(connection, key.table, key.in_(some))
    _delete_accounts(connection, items)
    _delete_unused(connection)
    insert_if_new(connection, FIRST_DELETION, id=1, at=datetime.now(UTC))


def delete_team(connection: Connection, label: str) -> None:
    """Make all sweeps forget a team, of which they have no cell left."""
    # Going on with a run that was stopped would bring the team back.
    forget_jobs(connection, "sweep", references.sweeps_with_team(connection, label), "sweep")
    connection.execute(delete(SWEEP_TEAM).where(SWEEP_TEAM.c.label == label))


def has_deleted(connection: Connection) -> bool:
    return connection.scalar(select(FIRST_DELETION.c.id)) is not None


def _delete_rows(connection: Connection, table: Table, which: ColumnElement[bool]) -> None:
    """Delete rows, after those that refer to them. So a new table needs only its foreign key."""
    for other in reversed(SQLModel.metadata.sorted_tables):
        for key in other.foreign_keys:
            if key.column.table is table and other is not table:
                _delete_rows(connection, other, key.parent.in_(select(key.column).where(which)))
    connection.execute(delete(table).where(which))


def _keep_first_uses(
    connection: Connection, episodes: Sequence[str], studies: Sequence[str]
) -> None:
    """Note when the judges and guidelines were first used, which other studies' reports give."""
    judged = select(_run.judge, _run.question, _run.version, func.min(_run.first_used))
    judged = judged.where(_run.first_used.is_not(None))
    judged = judged.group_by(_run.judge, _run.question, _run.version)
    rated = select(literal(""), literal("study"), STUDY.c.guideline_version, STUDY.c.created_at)
    for query, key, ids in ((judged, _run.episode, episodes), (rated, STUDY.c.id, studies)):
        for some in in_batches(ids):
            for row in connection.execute(query.where(key.in_(some))).all():
                insert_if_new(connection, EARLIER_USE, **dict(zip(_use.keys(), row, strict=True)))


def _delete_accounts(connection: Connection, items: list[Item]) -> None:
    """A new sweep or study with the same name must not begin with this one's spending."""
    account, doomed = SPENDING.c.account, set(map(tuple, items))
    keys = map(_ACCOUNT.fullmatch, connection.scalars(select(account).distinct()))
    for some in in_batches([key[0] for key in keys if key and key.groups() in doomed]):
        connection.execute(delete(SPENDING).where(account.in_(some)))


def _delete_unused(connection: Connection) -> None:
    """Delete what episodes share, once the last of them is gone."""
    for column, used in ((JUDGE.c.name, _run.judge), (GUIDELINE.c.version, _run.version)):
        connection.execute(delete(column.table).where(column.not_in(select(used))))
    is_rated = exists().where(STUDY.c.guideline_version == _use.version)
    unused = _use.version.not_in(select(_run.version)), ~is_rated
    connection.execute(delete(EARLIER_USE).where(*unused))
