"""Judges' calls and verdicts.

A judge run is one judge's work on one question about one episode. It has one writer at a time, who
holds its lease: verdicts depend on each other, so two writers' would not make one trace.
"""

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
from annotation.judge import JudgeCall
from app.store.analysis.tables import EARLIER_USE, GUIDELINE, JUDGE, JUDGE_CALL, JUDGE_RUN, VERDICT
from app.store.db.process import ProcessIdentity, lease_columns
from app.store.db.sql import DatabaseClock, in_batches, insert_if_new, insert_or_replace
from app.store.errors import Conflict, DamagedLog
from engine.errors import RunError
from engine.text import json_text

V = TypeVar("V")

# A trace for CCE, the chat review, or the answers to a researcher's question.
RunKind = Literal["trace", "review", "answers"]
Sampling = dict[str, Any]

_run, _call, _verdict = JUDGE_RUN.c, JUDGE_CALL.c, VERDICT.c

# With those of deleted episodes and studies, so that a first use never moves.
ALL_USES = (
    select(_run.judge, _run.question, _run.version, _run.first_used)
    .union_all(select(EARLIER_USE))
    .subquery()
)

LEASE_SECONDS = 60.0


class JudgeRunKey(NamedTuple):
    """Identifies one judge's verdicts: episode, judge, question and guideline version."""

    episode: str
    judge: str
    question: RunKind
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
    """An episode's judge runs, oldest first, each with the time of its first use."""
    query = select(_run.judge, _run.question, _run.version, _run.first_used)
    query = query.where(_run.episode == episode, _run.first_used.is_not(None))
    rows = connection.execute(query.order_by(_run.first_used, _run.id))
    return {
        JudgeRunKey(episode, judge, question, version): at for judge, question, version, at in rows
    }


def uses(
    connection: Connection, episodes: Collection[str], kind: RunKind = "trace"
) -> list[JudgeUse]:
    """Each judge and guideline with such a run on one of these episodes, oldest first."""
    traced = (_run.question == kind, _run.first_used.is_not(None))
    wanted: set[tuple[str, str]] = set()
    for some in in_batches(list(episodes)):
        among = _run.episode.in_(some)
        rows = connection.execute(select(_run.judge, _run.version).where(among, *traced).distinct())
        wanted.update((judge, version) for judge, version in rows)
    use = ALL_USES.c
    query = select(use.judge, use.version, func.min(use.first_used))
    query = query.where(use.question == kind, use.first_used.is_not(None))
    found = (JudgeUse(*row) for row in connection.execute(query.group_by(use.judge, use.version)))
    return sorted((use for use in found if use[:2] in wanted), key=lambda u: (u.first_used, u))


def sampling_of(connection: Connection, judge: str) -> Sampling | None:
    """The sampling settings that a judge's name stands for, or None for a new name."""
    text = connection.scalar(select(JUDGE.c.sampling).where(JUDGE.c.name == judge))
    return None if text is None else dict(json.loads(text))


def settings_never_sent(connection: Connection, judge: str) -> set[str]:
    """The settings that every call of this judge went without, as release 0.1 allowed."""
    query = select(_run.episode, _run.judge, _run.question, _run.version).where(_run.judge == judge)
    unsent: set[str] | None = None
    for row in connection.execute(query).all():
        for call in replies(connection, JudgeRunKey(*row)):
            unsent = {name for name in call.dropped_settings if unsent is None or name in unsent}
            if not unsent:
                return unsent
    return unsent or set()


def register_judge(connection: Connection, judge: str, sampling: Sampling) -> Sampling:
    """Tie a new name to these settings. Return the settings that the name stands for."""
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


def create(connection: Connection, key: JudgeRunKey) -> None:
    insert_if_new(connection, JUDGE_RUN, id=key.id, **key._asdict())


def mark_used(connection: Connection, key: JudgeRunKey, at: datetime) -> None:
    """Record when a run first stored something. Until then, readers skip it."""
    unused = (_run.id == key.id, _run.first_used.is_(None))
    connection.execute(update(JUDGE_RUN).where(*unused).values(first_used=at))


def verdicts(connection: Connection, key: JudgeRunKey, kind: type[V]) -> dict[int, V]:
    """A run's verdicts by action number, decoded as `kind`."""
    query = select(_verdict.action, _verdict.data).where(_verdict.notebook == key.id)
    rows, decode = connection.execute(query.order_by(_verdict.action)), msgspec.json.decode
    with _reporting_damage(key):
        return {action: decode(data, type=kind) for action, data in rows.all()}


def has_a_verdict(connection: Connection, judge: str, question: str | None) -> bool:
    """Whether a judge ever gave a verdict: on this version of a question, or else for CCE."""
    about = _run.version == question if question else _run.question != "answers"
    query = select(_verdict.action).join(JUDGE_RUN).where(_run.judge == judge, about)
    return connection.scalar(query.limit(1)) is not None


def save_verdicts(connection: Connection, key: JudgeRunKey, given: Mapping[int, object]) -> None:
    """Store verdicts in place of any earlier ones on the same actions."""
    for action, verdict in given.items():
        row = {"notebook": key.id, "action": action, "data": json_text(verdict)}
        insert_or_replace(connection, VERDICT, **row)


def add_call(connection: Connection, key: JudgeRunKey, call: JudgeCall) -> None:
    """Store a call. The start of its request is shared with the run's first call."""
    request, first = msgspec.json.encode(call.request), _first_request(connection, key)
    shared = len(os.path.commonprefix([first, request]))  # noqa: RUF071  (bytes, not paths)
    count = select(func.count()).where(_call.notebook == key.id)
    row = insert(JUDGE_CALL).values(
        notebook=key.id,
        number=connection.scalar(count),
        data=zlib.compress(msgspec.json.encode(msgspec.structs.replace(call, request={}))),
        shared=shared,
        request=zlib.compress(request[shared:]),
    )
    connection.execute(row)


def replies(connection: Connection, key: JudgeRunKey) -> list[JudgeCall]:
    """A run's calls in order, without their requests."""
    query = select(_call.data).where(_call.notebook == key.id).order_by(_call.number)
    rows = connection.scalars(query).all()
    with _reporting_damage(key):
        return [msgspec.json.decode(zlib.decompress(data), type=JudgeCall) for data in rows]


def calls(connection: Connection, key: JudgeRunKey, action: int | None = None) -> list[JudgeCall]:
    """A run's calls in order, with their requests. With `action`, only those about it."""
    numbered = enumerate(replies(connection, key))
    wanted = {n: call for n, call in numbered if action is None or action in call.asked}
    first = _first_request(connection, key)
    for number, call in wanted.items():
        this = (_call.notebook == key.id, _call.number == number)
        shared, rest = connection.execute(select(_call.shared, _call.request).where(*this)).one()
        with _reporting_damage(key):
            call.request = msgspec.json.decode(first[:shared] + zlib.decompress(rest))
    return list(wanted.values())


def take_lease(connection: Connection, key: JudgeRunKey) -> str:
    """Lease a run, and return the lease's token. Raises Conflict if another process has it."""
    create(connection, key)
    holder = select(
        _run.lease_expires > DatabaseClock(), _run.lease_host, _run.lease_pid, _run.lease_started
    )
    held, *process = connection.execute(holder.where(_run.id == key.id).with_for_update()).one()
    if held and not ProcessIdentity(*process).is_known_dead():
        raise Conflict(
            f"`{key.judge}` is already judging episode {key.episode} in another run, whose "
            "verdicts will be stored. If that run died on another machine, try again in "
            f"{LEASE_SECONDS:g} seconds."
        )
    token = secrets.token_hex(8)
    lease = update(JUDGE_RUN).values(lease_columns(token, LEASE_SECONDS))
    connection.execute(lease.where(_run.id == key.id))
    return token


def renew_lease(connection: Connection, key: JudgeRunKey, token: str) -> None:
    """Renew a lease. Every write begins with this, so a writer that has lost it stores nothing."""
    mine = update(JUDGE_RUN).where(_run.id == key.id, _run.lease_token == token)
    if not connection.execute(mine.values(lease_expires=DatabaseClock() + LEASE_SECONDS)).rowcount:
        raise RunError(
            f"Another run of `{key.judge}` has taken over episode {key.episode}, so this one "
            "has stopped writing."
        )


def release_lease(connection: Connection, key: JudgeRunKey, token: str) -> None:
    """End a lease, unless another writer has taken it over."""
    mine = update(JUDGE_RUN).where(_run.id == key.id, _run.lease_token == token)
    connection.execute(mine.values(lease_token=None, lease_expires=None))


def _first_request(connection: Connection, key: JudgeRunKey) -> bytes:
    query = select(_call.request).where(_call.notebook == key.id, _call.number == 0)
    data = connection.scalar(query)
    with _reporting_damage(key):
        return b"" if data is None else zlib.decompress(data)


@contextmanager
def _reporting_damage(key: JudgeRunKey) -> Iterator[None]:
    try:
        yield
    except (zlib.error, msgspec.DecodeError):
        raise DamagedLog(
            f"What the judge `{key.judge}` said of episode {key.episode} is damaged."
        ) from None
