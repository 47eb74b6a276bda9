"""Studies, their items and their raters, and the server address that raters' links use."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from datetime import UTC, datetime
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, Row, bindparam, func, insert, select, update
from sqlalchemy.exc import IntegrityError

from annotation.guideline import Guideline
from annotation.questions import Unit
from annotation.study import GivenBy, SampleItem
from app.store.analysis.judge_runs import ALL_USES
from app.store.db.sql import hash_token, insert_or_replace
from app.store.episodes.tables import EPISODE
from app.store.errors import Conflict
from app.store.studies.records import Rater, Study, StudyDesign
from app.store.studies.tables import ITEM, RATER, SERVER, STUDY
from engine.fold import has_many_lost_turns

_FIELDS = SampleItem.__struct_fields__
_rater = RATER.c
_RATERS = select(
    *(
        _rater.token_hash.is_not(None) if f.name == "has_link" else _rater[f.name]
        for f in fields(Rater)
    )
).order_by(_rater.id)
# Built once, because they run for every label.
_RATER_BY_ID = _RATERS.where(_rater.id == bindparam("who"))
_LOCK = select(STUDY.c.id).where(STUDY.c.id == bindparam("study")).with_for_update(key_share=True)


def pool(connection: Connection, filters: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Each matching episode's team, by id. `filters` has the allowed values of some columns."""
    terms = [EPISODE.c[column].in_(values) for column, values in filters.items() if values]
    # Two teams played a fork, so it stands for neither.
    query = select(EPISODE.c.id, EPISODE.c.team).where(*terms, EPISODE.c.origin != "fork")
    return {row.id: row.team for row in connection.execute(query)}


def without_items(connection: Connection, unit: Unit) -> set[str]:
    """The episodes that have nothing of this unit to ask about."""
    count = EPISODE.c.chats if unit == "message" else EPISODE.c.actions
    return set(connection.scalars(select(EPISODE.c.id).where(count == 0)))


def add(connection: Connection, study: Study, items: Sequence[SampleItem]) -> None:
    """Store a new study with its items. Raises Conflict if the name is taken."""
    row = {
        "id": study.id,
        "design": msgspec.json.encode(study.design).decode(),
        "guideline_name": study.guideline.name,
        "guideline_version": study.guideline.version,
        "guideline_text": study.guideline.text,
        "created_at": study.created_at,
    }
    try:
        connection.execute(insert(STUDY), row)
    except IntegrityError:
        raise name_taken(study.name) from None
    rows = [
        {"study": study.id, "number": number, **msgspec.structs.asdict(item)}
        for number, item in enumerate(items, 1)
    ]
    connection.execute(insert(ITEM), rows)


def name_taken(name: str) -> Conflict:
    return Conflict(f"There is already a study `{name}`. Choose another name.")


def find(connection: Connection, id_: str) -> Study | None:
    row = connection.execute(select(STUDY).where(STUDY.c.id == id_)).first()
    return _study(row) if row else None


def list_studies(connection: Connection) -> list[Study]:
    """All studies, newest first."""
    query = select(STUDY).order_by(STUDY.c.created_at.desc(), STUDY.c.id)
    return [_study(row) for row in connection.execute(query)]


def with_episode(connection: Connection, episode: str) -> list[Study]:
    holders = select(ITEM.c.study).where(ITEM.c.episode == episode)
    query = select(STUDY).where(STUDY.c.id.in_(holders)).order_by(STUDY.c.id)
    return [_study(row) for row in connection.execute(query)]


def lock(connection: Connection, study: str) -> None:
    """Keep others from writing a study's raters, queues or labels until the transaction ends."""
    connection.execute(_LOCK, {"study": study})


def items(connection: Connection, study: str, episode: str | None = None) -> dict[int, SampleItem]:
    """A study's items by number, or only those of one episode."""
    query = select(ITEM.c.number, *ITEM.c[_FIELDS]).where(ITEM.c.study == study)
    if episode:
        query = query.where(ITEM.c.episode == episode)
    rows = connection.execute(query.order_by(ITEM.c.number)).all()
    return {number: SampleItem(*values) for number, *values in rows}


def teams_with_many_lost_turns(connection: Connection, study: str, held_out: bool) -> set[str]:
    """The teams with a win among the sampled episodes in which many turns were lost."""
    item, episode = ITEM.c, EPISODE.c
    query = select(item.team, episode.actions, episode.lost_turns).distinct()
    query = query.join_from(ITEM, EPISODE).where(item.study == study, item.held_out == held_out)
    rows = connection.execute(query.where(item.succeeded))
    return {team for team, actions, lost in rows if has_many_lost_turns(actions, lost)}


def episodes(connection: Connection, study: str) -> list[str]:
    query = select(ITEM.c.episode).where(ITEM.c.study == study).distinct()
    return list(connection.scalars(query))


def removed_judges(connection: Connection, study: str) -> set[tuple[str, str]]:
    """The name and guideline version of each judge that the study's report leaves out."""
    text = connection.scalar(select(STUDY.c.removed_judges).where(STUDY.c.id == study))
    return msgspec.json.decode(text or "[]", type=set[tuple[str, str]])


def set_removed_judges(connection: Connection, study: str, judges: set[tuple[str, str]]) -> None:
    text = msgspec.json.encode(sorted(judges)).decode()
    connection.execute(update(STUDY).where(STUDY.c.id == study).values(removed_judges=text))


def open_held_out(connection: Connection, study: str) -> None:
    """Record the time at which the held-out episodes were first opened."""
    unopened = update(STUDY).where(STUDY.c.id == study, STUDY.c.opened_at.is_(None))
    connection.execute(unopened.values(opened_at=datetime.now(UTC)))


def guideline_since(connection: Connection, version: str) -> datetime | None:
    """When the version was first given to a judge, or to a study's raters."""
    judged = select(func.min(ALL_USES.c.first_used)).where(ALL_USES.c.version == version)
    rated = select(func.min(STUDY.c.created_at)).where(STUDY.c.guideline_version == version)
    times: list[datetime | None] = [connection.scalar(judged), connection.scalar(rated)]
    return min(filter(None, times), default=None)


def add_rater(connection: Connection, study: str, name: str, given_by: GivenBy) -> Rater:
    row = {"study": study, "name": name, "given_by": given_by, "excluded": False}
    added = insert(RATER).values(**row, created_at=datetime.now(UTC)).returning(_rater.id)
    return get_rater(connection, connection.execute(added).scalar_one())


def list_raters(connection: Connection, study: str) -> list[Rater]:
    return _raters_where(connection, _rater.study == study)


def get_rater(connection: Connection, id_: int) -> Rater:
    return Rater(*connection.execute(_RATER_BY_ID, {"who": id_}).one())


def rater_by_token(connection: Connection, token: str) -> Rater | None:
    return next(iter(_raters_where(connection, _rater.token_hash == hash_token(token))), None)


def give_link(connection: Connection, rater: Rater, token: str) -> None:
    """Give a rater a link in place of any earlier one, and undo a revocation."""
    _update_rater(connection, rater, token_hash=hash_token(token), revoked_at=None)


def revoke_rater(connection: Connection, rater: Rater, *, exclude: bool) -> None:
    when, excluded = rater.revoked_at or datetime.now(UTC), exclude or rater.excluded
    _update_rater(connection, rater, token_hash=None, revoked_at=when, excluded=excluded)


def finish_practice(connection: Connection, rater: Rater) -> None:
    _update_rater(connection, rater, practised_at=rater.practised_at or datetime.now(UTC))


def save_server_url(connection: Connection, url: str, is_public: bool) -> None:
    insert_or_replace(connection, SERVER, id=1, url=url, is_public=is_public)


def server_url(connection: Connection) -> tuple[str, bool] | None:
    """The last server's address and whether it is public, or None."""
    row = connection.execute(select(SERVER)).first()
    return (row.url, row.is_public) if row else None


def _study(row: Row[*tuple[Any, ...]]) -> Study:
    design = msgspec.json.decode(row.design, type=StudyDesign)
    guideline = Guideline(row.guideline_name, row.guideline_text)
    return Study(row.id, design, guideline, row.created_at, row.opened_at)


def _update_rater(connection: Connection, rater: Rater, **values: object) -> None:
    connection.execute(update(RATER).where(_rater.id == rater.id).values(values))


def _raters_where(connection: Connection, term: ColumnElement[bool]) -> list[Rater]:
    return [Rater(*row) for row in connection.execute(_RATERS.where(term))]
