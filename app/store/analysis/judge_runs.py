"""Reads and writes what judges were asked and what they said."""

import hashlib
import json
import os
import secrets
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Any, Literal, NamedTuple, TypeVar

import msgspec
from sqlalchemy import Connection, func, insert, select, update

from annotation.guideline import Guideline
from annotation.judge.verdict_store import JudgeCall
from app.store.analysis.tables import GUIDELINE, JUDGE, JUDGE_CALL, JUDGE_RUN, VERDICT
from app.store.db.process import ProcessIdentity
from app.store.db.sql import DatabaseClock, in_batches, insert_if_new, insert_or_replace
from app.store.errors import Conflict, DamagedLog
from engine.errors import RunError
from engine.text import json_text

V = TypeVar("V")

Question = Literal["trace", "review"]
Sampling = dict[str, Any]

_n, _call, _verdict = JUDGE_RUN.c, JUDGE_CALL.c, VERDICT.c


class JudgeRunKey(NamedTuple):
    """What a notebook is about."""

    episode: str
    judge: str
    question: Question
    version: str

    @property
    def id(self) -> str:
        return hashlib.sha256(json.dumps(self).encode()).hexdigest()[:24]


class JudgeUse(NamedTuple):
    judge: str
    guideline: str
    # On any episode of the database.
    first_used: datetime


def of_episode(connection: Connection, episode: str) -> dict[JudgeRunKey, datetime]:
    """The episode's notebooks, oldest first, each with when it was first used."""
    query = select(_n.judge, _n.question, _n.version, _n.first_used)
    query = query.where(_n.episode == episode, _n.first_used.is_not(None))
    rows = connection.execute(query.order_by(_n.first_used, _n.id))
    return {
        JudgeRunKey(episode, judge, question, version): at for judge, question, version, at in rows
    }


def uses(connection: Connection, episodes: Collection[str]) -> list[JudgeUse]:
    """Each judge and guideline that has traced one of these episodes, oldest first."""
    traced = (_n.question == "trace", _n.first_used.is_not(None))
    wanted: set[tuple[str, str]] = set()
    for some in in_batches(list(episodes)):
        among = _n.episode.in_(some)
        rows = connection.execute(select(_n.judge, _n.version).where(among, *traced).distinct())
        wanted.update((judge, version) for judge, version in rows)
    query = select(_n.judge, _n.version, func.min(_n.first_used)).where(*traced)
    found = (JudgeUse(*row) for row in connection.execute(query.group_by(_n.judge, _n.version)))
    return sorted((use for use in found if use[:2] in wanted), key=lambda u: (u.first_used, u))


def sampling_of(connection: Connection, judge: str) -> Sampling | None:
    text = connection.scalar(select(JUDGE.c.sampling).where(JUDGE.c.name == judge))
    return None if text is None else dict(json.loads(text))


def settings_never_sent(connection: Connection, judge: str) -> set[str]:
    """The settings that every call of this judge went without, as release 0.1 allowed."""
    query = select(_n.episode, _n.judge, _n.question, _n.version).where(_n.judge == judge)
    unsent: set[str] | None = None
    for row in connection.execute(query).all():
        for call in replies(connection, JudgeRunKey(*row)):
            unsent = {name for name in call.dropped_settings if unsent is None or name in unsent}
            if not unsent:
                return unsent
    return unsent or set()


def register_judge(connection: Connection, judge: str, sampling: Sampling) -> Sampling:
    """The settings that the name stands for: these, unless it had others before."""
    insert_if_new(connection, JUDGE, name=judge, sampling=json.dumps(sampling))
    return sampling_of(connection, judge) or {}


def set_sampling(connection: Connection, judge: str, sampling: Sampling) -> None:
    named = update(JUDGE).where(JUDGE.c.name == judge)
    connection.execute(named.values(sampling=json.dumps(sampling)))


def guideline_of(connection: Connection, version: str) -> Guideline | None:
    c = GUIDELINE.c
    row = connection.execute(select(c.name, c.text).where(c.version == version)).first()
    return None if row is None else Guideline(*row)


def save_guideline(connection: Connection, guideline: Guideline) -> None:
    insert_if_new(
        connection, GUIDELINE, version=guideline.version, name=guideline.name, text=guideline.text
    )


def create(connection: Connection, cover: JudgeRunKey) -> None:
    insert_if_new(connection, JUDGE_RUN, id=cover.id, **cover._asdict())


def mark_used(connection: Connection, cover: JudgeRunKey, at: datetime) -> None:
    unused = (_n.id == cover.id, _n.first_used.is_(None))
    connection.execute(update(JUDGE_RUN).where(*unused).values(first_used=at))


def verdicts(connection: Connection, cover: JudgeRunKey, kind: type[V]) -> dict[int, V]:
    query = select(_verdict.action, _verdict.data).where(_verdict.notebook == cover.id)
    rows, decode = connection.execute(query.order_by(_verdict.action)), msgspec.json.decode
    with _intact(cover):
        return {action: decode(data, type=kind) for action, data in rows.all()}


def save_verdicts(connection: Connection, cover: JudgeRunKey, given: Mapping[int, object]) -> None:
    """In place of any earlier ones on the same actions."""
    for action, verdict in given.items():
        row = {"notebook": cover.id, "action": action, "data": json_text(verdict)}
        insert_or_replace(connection, VERDICT, **row)


def add_call(connection: Connection, cover: JudgeRunKey, call: JudgeCall) -> None:
    request, first = msgspec.json.encode(call.request), _first_request(connection, cover)
    shared = len(os.path.commonprefix([first, request]))  # noqa: RUF071  (bytes, not paths)
    count = select(func.count()).where(_call.notebook == cover.id)
    row = insert(JUDGE_CALL).values(
        notebook=cover.id,
        number=connection.scalar(count),
        data=zlib.compress(msgspec.json.encode(msgspec.structs.replace(call, request={}))),
        shared=shared,
        request=zlib.compress(request[shared:]),
    )
    connection.execute(row)


def replies(connection: Connection, cover: JudgeRunKey) -> list[JudgeCall]:
    """The calls in order, each with an empty request."""
    query = select(_call.data).where(_call.notebook == cover.id).order_by(_call.number)
    rows = connection.scalars(query).all()
    with _intact(cover):
        return [msgspec.json.decode(zlib.decompress(data), type=JudgeCall) for data in rows]


def calls(connection: Connection, cover: JudgeRunKey, action: int | None = None) -> list[JudgeCall]:
    """The calls in order, whole. With `action`, only those that asked about it."""
    numbered = enumerate(replies(connection, cover))
    wanted = {n: call for n, call in numbered if action is None or action in call.asked}
    first = _first_request(connection, cover)
    for number, call in wanted.items():
        this = (_call.notebook == cover.id, _call.number == number)
        shared, rest = connection.execute(select(_call.shared, _call.request).where(*this)).one()
        with _intact(cover):
            call.request = msgspec.json.decode(first[:shared] + zlib.decompress(rest))
    return list(wanted.values())


def _first_request(connection: Connection, cover: JudgeRunKey) -> bytes:
    query = select(_call.request).where(_call.notebook == cover.id, _call.number == 0)
    data = connection.scalar(query)
    with _intact(cover):
        return b"" if data is None else zlib.decompress(data)


@contextmanager
def _intact(cover: JudgeRunKey) -> Iterator[None]:
    try:
        yield
    except (zlib.error, msgspec.DecodeError):
        raise DamagedLog(
            f"What the judge `{cover.judge}` said of episode {cover.episode} is damaged."
        ) from None


LEASE_SECONDS = 60.0


def take_lease(connection: Connection, cover: JudgeRunKey) -> str:
    """Gives the token for `renew` and `release`."""
    create(connection, cover)
    holder = select(
        _n.lease_expires > DatabaseClock(), _n.lease_host, _n.lease_pid, _n.lease_started
    )
    held, *process = connection.execute(holder.where(_n.id == cover.id).with_for_update()).one()
    if held and not ProcessIdentity(*process).is_known_dead():
        raise Conflict(
            f"`{cover.judge}` is already judging episode {cover.episode} in another run, whose "
            "verdicts will be stored. If that run died on another machine, try again in "
            f"{LEASE_SECONDS:g} seconds."
        )
    token, me = secrets.token_hex(8), ProcessIdentity.current()
    lease = update(JUDGE_RUN).values(
        lease_token=token,
        lease_expires=DatabaseClock() + LEASE_SECONDS,
        lease_host=me.host,
        lease_pid=me.pid,
        lease_started=me.started,
    )
    connection.execute(lease.where(_n.id == cover.id))
    return token


def renew_lease(connection: Connection, cover: JudgeRunKey, token: str) -> None:
    """Every write begins with this, so a run that has lost its lease stores nothing."""
    mine = update(JUDGE_RUN).where(_n.id == cover.id, _n.lease_token == token)
    if not connection.execute(mine.values(lease_expires=DatabaseClock() + LEASE_SECONDS)).rowcount:
        raise RunError(
            f"Another run of `{cover.judge}` has taken over episode {cover.episode}, so this one "
            "has stopped writing."
        )


def release_lease(connection: Connection, cover: JudgeRunKey, token: str) -> None:
    mine = update(JUDGE_RUN).where(_n.id == cover.id, _n.lease_token == token)
    connection.execute(mine.values(lease_token=None, lease_expires=None))
