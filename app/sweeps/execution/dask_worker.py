"""What runs on a Dask worker: a session, which is one long task that plays episodes.

The sweep's own process posts commands to the session's mailbox, and polls it for messages. The
session ends when the polling stops. Dask finds these functions by their module and name, so a
worker needs the same version of the project.
"""

import asyncio
import logging
import os
import pickle
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from queue import Empty, SimpleQueue

from app.episodes import describe_error
from app.store import Store, sweeps
from app.store.db.address import database_url
from app.store.db.process import ProcessIdentity
from app.sweeps.execution import messages as m
from app.sweeps.execution.worker import run_worker
from engine.errors import RunError

POLL_SECONDS = 1.0
# Each fetch costs the scheduler a connection, and one message is soon followed by more.
_GATHER_SECONDS = 0.015
# If the sweep's process has not polled for this long, it is taken to be dead.
SILENCE_SECONDS = 10.0


@dataclass(frozen=True)
class SweepAddress:
    """What a worker needs to find the sweep's database, and to check that it is the right one."""

    sweep: str
    created_at: datetime
    # The database and the machine of the sweep's own process.
    url: str = field(repr=False)
    host: str


@dataclass
class _Mailbox:
    commands: SimpleQueue[m.Command | None] = field(default_factory=SimpleQueue)
    messages: SimpleQueue[m.Message] = field(default_factory=SimpleQueue)
    last_poll: float = field(default_factory=time.monotonic)


_mailboxes: dict[str, _Mailbox] = {}


def _is_not_mail(record: logging.LogRecord) -> bool:
    return not any(
        repr(call.__name__) in record.getMessage() for call in (post_commands, fetch_messages)
    )


def open_mailbox(session: str) -> None:
    """Create a session's mailbox, before its task is submitted."""
    # Dask logs each call from outside a task, and there are several for each model call.
    logging.getLogger("distributed.worker").addFilter(_is_not_mail)
    _mailboxes[session] = _Mailbox()


def post_commands(session: str, commands: bytes) -> None:
    """Put a pickled list of commands into a session's mailbox. None ends the session."""
    if box := _mailboxes.get(session):
        for command in pickle.loads(commands):
            box.commands.put(command)


async def fetch_messages(session: str) -> bytes:
    """Return a session's messages as a pickled list, after a short wait for the first."""
    messages: list[m.Message] = []
    if (box := _mailboxes.get(session)) is None:
        return pickle.dumps([m.WorkerLost("A Dask worker had lost touch with this command.")])
    box.last_poll = time.monotonic()
    with suppress(Empty):
        messages.append(await asyncio.to_thread(box.messages.get, timeout=POLL_SECONDS))
        await asyncio.sleep(_GATHER_SECONDS)
        while True:
            messages.append(box.messages.get_nowait())
    return pickle.dumps(messages)


def run_session(session: str, address: SweepAddress) -> None:
    """Run a worker on the commands in the session's mailbox."""
    # A task that Dask has moved from a dead worker finds no mailbox.
    if (box := _mailboxes.get(session)) is None:
        return
    from distributed import secede

    # It lasts as long as the sweep, and must not keep others' tasks from the worker's threads.
    secede()  # type: ignore[no-untyped-call]
    try:
        with _open(address) as store:
            run_worker(store, _read_commands(session, box), box.messages.put)
    except Exception as error:
        box.messages.put(m.FatalError(f"A Dask worker cannot play. {describe_error(error)}"))
        for _ in _read_commands(session, box):
            pass


def _read_commands(session: str, box: _Mailbox) -> Iterator[m.Command]:
    while time.monotonic() - box.last_poll < SILENCE_SECONDS:
        with suppress(Empty):
            if (command := box.commands.get(timeout=POLL_SECONDS)) is None:
                break
            yield command
    # Before the episodes stop: a sweep that was only suspended must find them lost, not ended.
    _mailboxes.pop(session, None)


def _open(address: SweepAddress) -> Store:
    """A worker's own AGENTWORLD_DB comes first, since it may know the server by another name."""
    text = os.environ.get("AGENTWORLD_DB", "").strip() or address.url
    if (url := database_url(text)).drivername == "sqlite":
        if ProcessIdentity.current().host != address.host:
            raise RunError(
                "It is on another machine, and a SQLite file is for one. Point AGENTWORLD_DB at "
                "PostgreSQL."
            )
        if not Path(str(url.database)).is_file():
            raise _another_database(str(url.database))
    store = Store.open(text)
    with store.database.reading() as connection:
        if sweeps.created_at(connection, address.sweep) == address.created_at:
            return store
    store.close()
    raise _another_database(store.database.name)


def _another_database(name: str) -> RunError:
    return RunError(
        f"Its AGENTWORLD_DB names {name}, which is not this command's database. Start it with "
        "the same one, or with none."
    )
