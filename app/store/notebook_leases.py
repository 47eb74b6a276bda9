"""One writer a notebook. Verdicts rest on each other, so two runs' would not make one trace."""

import secrets

from sqlalchemy import Connection, select, update

from app.store import notebooks
from app.store.analysis_tables import NOTEBOOK
from app.store.columns import Clock
from app.store.errors import Conflict
from app.store.notebooks import Cover
from app.store.process import Process
from engine.errors import RunError

LEASE_SECONDS = 60.0

_c = NOTEBOOK.c


def take(connection: Connection, cover: Cover) -> str:
    """Gives the token for `renew` and `release`."""
    notebooks.create(connection, cover)
    holder = select(_c.lease_expires > Clock(), _c.lease_host, _c.lease_pid, _c.lease_started)
    held, *process = connection.execute(holder.where(_c.id == cover.id).with_for_update()).one()
    if held and not Process(*process).is_known_dead():
        raise Conflict(
            f"`{cover.judge}` is already judging episode {cover.episode} in another run, whose "
            "verdicts will be stored. If that run died on another machine, try again in "
            f"{LEASE_SECONDS:g} seconds."
        )
    token, me = secrets.token_hex(8), Process.current()
    lease = update(NOTEBOOK).values(
        lease_token=token,
        lease_expires=Clock() + LEASE_SECONDS,
        lease_host=me.host,
        lease_pid=me.pid,
        lease_started=me.started,
    )
    connection.execute(lease.where(_c.id == cover.id))
    return token


def renew(connection: Connection, cover: Cover, token: str) -> None:
    """Every write begins with this, so a run that has lost its lease stores nothing."""
    mine = update(NOTEBOOK).where(_c.id == cover.id, _c.lease_token == token)
    if not connection.execute(mine.values(lease_expires=Clock() + LEASE_SECONDS)).rowcount:
        raise RunError(
            f"Another run of `{cover.judge}` has taken over episode {cover.episode}, so this one "
            "has stopped writing."
        )


def release(connection: Connection, cover: Cover, token: str) -> None:
    mine = update(NOTEBOOK).where(_c.id == cover.id, _c.lease_token == token)
    connection.execute(mine.values(lease_token=None, lease_expires=None))
