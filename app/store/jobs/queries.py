"""The table of jobs, and its SQL. Every change to the table needs a migration."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import msgspec
from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Double,
    Row,
    Text,
    delete,
    insert,
    select,
    update,
)
from sqlmodel import Field, SQLModel

from app.store.db.process import ProcessIdentity, lease_columns
from app.store.db.sql import DatabaseClock, EscapedText, UtcDateTime
from app.store.jobs.records import PROCESS_GONE, JobInfo, JobKey, JobKind, JobProgress, JobScope
from engine.text import json_text

LEASE_SECONDS = 30.0


class JobRow(SQLModel, table=True):
    """See `JobInfo` and `JobKey`."""

    __tablename__ = "job"

    id: str = Field(primary_key=True, sa_type=Text)
    kind: str = Field(sa_type=Text)
    scope: str = Field(sa_type=Text)
    subject: str = Field(sa_type=Text, index=True)
    # JSON, as are `request` and `progress`.
    judges: str = Field(sa_type=Text)
    version: str = Field(sa_type=EscapedText)
    # What is needed to run it again. It names no endpoint or key.
    request: str | None = Field(sa_type=EscapedText)
    progress: str = Field(sa_type=EscapedText)
    status: str = Field(sa_type=Text, index=True)
    reason: str | None = Field(sa_type=EscapedText)
    stop_requested: bool
    by_server: bool
    started_at: datetime = Field(sa_type=UtcDateTime)
    updated_at: datetime = Field(sa_type=UtcDateTime)

    # All the jobs of one process have the same token.
    lease_token: str = Field(sa_type=Text)
    lease_expires: float = Field(sa_type=Double)
    lease_host: str = Field(sa_type=EscapedText)
    lease_pid: int = Field(sa_type=BigInteger)
    lease_started: float = Field(sa_type=Double)


JOB = SQLModel.metadata.tables["job"]

_c = JOB.c
_RUNNING = _c.status == "running"
_INFO = select(
    *(column for column in _c if column is not _c.request),
    (_c.lease_expires > DatabaseClock()).label("held"),
).order_by(_c.started_at, _c.id)


def add(
    connection: Connection,
    id_: str,
    key: JobKey,
    progress: JobProgress,
    request: str | None,
    *,
    token: str,
    by_server: bool,
) -> None:
    """Store a running job, in place of the runs of the same work that have ended."""
    earlier = of_subject(connection, key.scope, key.subject)
    if ended := [job.id for job in earlier if job.key == key and job.status != "running"]:
        connection.execute(delete(JOB).where(_c.id.in_(ended)))
    row = key._asdict() | {"id": id_, "judges": json.dumps(key.judges), "request": request}
    row |= {"status": "running", "stop_requested": False, "by_server": by_server}
    row |= _progress_columns(progress) | {"started_at": datetime.now(UTC)}
    connection.execute(insert(JOB).values(row | lease_columns(token, LEASE_SECONDS)))


def renew(connection: Connection, token: str, changed: Mapping[str, JobProgress]) -> None:
    """Renew the leases of a process's jobs, and store the progress that has changed."""
    own = update(JOB).where(_RUNNING, _c.lease_token == token)
    connection.execute(own.values(lease_expires=DatabaseClock() + LEASE_SECONDS))
    for id_, progress in changed.items():
        connection.execute(own.where(_c.id == id_).values(_progress_columns(progress)))


def end(connection: Connection, id_: str, progress: JobProgress, reason: str | None) -> None:
    """Store how a job ended. One that is done is kept only if a server's pages may show it."""
    values = _progress_columns(progress) | {"status": "stopped" if reason else "done"}
    connection.execute(update(JOB).where(_c.id == id_).values(values | {"reason": reason}))
    connection.execute(delete(JOB).where(_c.id == id_, _c.status == "done", ~_c.by_server))


def request_stop(connection: Connection, id_: str) -> None:
    connection.execute(update(JOB).where(_c.id == id_).values(stop_requested=True))


def asked_to_stop(connection: Connection, token: str) -> set[str]:
    """The ids of a process's running jobs that are to stop."""
    query = select(_c.id).where(_RUNNING, _c.lease_token == token, _c.stop_requested)
    return set(connection.scalars(query))


def with_id(connection: Connection, id_: str) -> list[JobInfo]:
    return _read(connection, _c.id == id_)


def of_subject(connection: Connection, scope: JobScope, subject: str) -> list[JobInfo]:
    return _read(connection, _c.scope == scope, _c.subject == subject)


def unfinished(connection: Connection) -> list[JobInfo]:
    return _read(connection, _c.status.in_(("running", "stopped")))


def request_of(connection: Connection, id_: str) -> str | None:
    found: str | None = connection.scalar(select(_c.request).where(_c.id == id_))
    return found


def running_jobs(connection: Connection) -> list[JobInfo]:
    return [job for job in _read(connection, _RUNNING) if job.status == "running"]


def forget_jobs(
    connection: Connection, scope: JobScope, subjects: Sequence[str], kind: JobKind | None = None
) -> None:
    """Delete the jobs of episodes, sweeps or studies, or only those of one kind."""
    own = delete(JOB).where(_c.scope == scope, _c.subject.in_(subjects))
    connection.execute(own.where(_c.kind == kind) if kind else own)


def forget(connection: Connection, ids: Sequence[str]) -> None:
    connection.execute(delete(JOB).where(_c.id.in_(ids)))


def _progress_columns(progress: JobProgress) -> dict[str, Any]:
    return {"progress": json_text(progress), "updated_at": datetime.now(UTC)}


def _read(connection: Connection, *terms: ColumnElement[bool]) -> list[JobInfo]:
    rows = connection.execute(_INFO.where(*terms)).all()
    # One process may have thousands of jobs, and is looked for once.
    processes = {_process(row) for row in rows if row.status == "running"}
    dead = {process for process in processes if process.is_known_dead()}
    return [_info(row, is_gone=not row.held or _process(row) in dead) for row in rows]


def _process(row: Row[*tuple[Any, ...]]) -> ProcessIdentity:
    return ProcessIdentity(row.lease_host, row.lease_pid, row.lease_started)


def _info(row: Row[*tuple[Any, ...]], *, is_gone: bool) -> JobInfo:
    status, reason = row.status, row.reason
    progress = msgspec.json.decode(row.progress, type=JobProgress)
    if status == "running" and is_gone:
        status, reason = "stopped", PROCESS_GONE
    if status != "running":
        progress = replace(progress, queued=False, waits=[])
    key = JobKey(row.kind, row.scope, row.subject, tuple(json.loads(row.judges)), row.version)
    flags, times = (row.stop_requested, row.by_server), (row.started_at, row.updated_at)
    return JobInfo(row.id, key, status, reason, *flags, progress, *times)
