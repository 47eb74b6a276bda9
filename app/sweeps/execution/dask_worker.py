"""What runs on a Dask worker: one task that plays for as long as the command keeps asking."""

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

from app.episodes.runner import describe_error
from app.store import Store, sweeps
from app.store.db.address import database_url
from app.store.db.process import ProcessIdentity
from app.sweeps.execution import messages as m
from app.sweeps.execution.worker import work
from engine.errors import RunError

POLL_SECONDS = 1.0
# Each fetch costs the scheduler a connection, and one piece of news is soon followed by more.
_GATHER_SECONDS = 0.015
# With no word from the command for this long, it is taken to be dead.
SILENCE_SECONDS = 10.0


@dataclass(frozen=True)
class Posting:
    sweep: str
    created_at: datetime
    # The command's own database and machine.
    url: str = field(repr=False)
    host: str


@dataclass
class _Mailbox:
    orders: SimpleQueue[m.Order | None] = field(default_factory=SimpleQueue)
    news: SimpleQueue[m.News] = field(default_factory=SimpleQueue)
    heard: float = field(default_factory=time.monotonic)


_mailboxes: dict[str, _Mailbox] = {}


def _is_not_mail(record: logging.LogRecord) -> bool:
    return not any(repr(call.__name__) in record.getMessage() for call in (sweep_post, sweep_fetch))


def open_mailbox(shift: str) -> None:
    # Dask logs each call from outside a task, and there are several for each model call.
    logging.getLogger("distributed.worker").addFilter(_is_not_mail)
    _mailboxes[shift] = _Mailbox()


def sweep_post(shift: str, orders: bytes) -> None:
    if box := _mailboxes.get(shift):
        for order in pickle.loads(orders):
            box.orders.put(order)


async def sweep_fetch(shift: str) -> bytes:
    """Waits a while for news."""
    news: list[m.News] = []
    if (box := _mailboxes.get(shift)) is None:
        return pickle.dumps([m.WorkerLost("A Dask worker had lost touch with this command.")])
    box.heard = time.monotonic()
    with suppress(Empty):
        news.append(await asyncio.to_thread(box.news.get, timeout=POLL_SECONDS))
        await asyncio.sleep(_GATHER_SECONDS)
        while True:
            news.append(box.news.get_nowait())
    return pickle.dumps(news)


def play_shift(shift: str, posting: Posting) -> None:
    # A task that Dask has moved from a dead worker finds no mailbox.
    if (box := _mailboxes.get(shift)) is None:
        return
    from distributed import secede

    # It lasts as long as the sweep, and must not keep others' tasks from the worker's threads.
    secede()  # type: ignore[no-untyped-call]
    try:
        with _open(posting) as store:
            work(store, _orders(shift, box), box.news.put)
    except Exception as error:
        box.news.put(m.FatalError(f"A Dask worker cannot play. {describe_error(error)}"))
        for _ in _orders(shift, box):
            pass


def _orders(shift: str, box: _Mailbox) -> Iterator[m.Order]:
    while time.monotonic() - box.heard < SILENCE_SECONDS:
        with suppress(Empty):
            if (order := box.orders.get(timeout=POLL_SECONDS)) is None:
                break
            yield order
    # Before the episodes stop: a command that was only asleep must find them lost, not ended.
    _mailboxes.pop(shift, None)


def _open(posting: Posting) -> Store:
    """A worker's own AGENTWORLD_DB comes first: it may know the server by another name."""
    text = os.environ.get("AGENTWORLD_DB", "").strip() or posting.url
    if (url := database_url(text)).drivername == "sqlite":
        if ProcessIdentity.current().host != posting.host:
            raise RunError(
                "It is on another machine, and a SQLite file is for one. Point AGENTWORLD_DB at "
                "PostgreSQL."
            )
        if not Path(str(url.database)).is_file():
            raise _another_database(str(url.database))
    store = Store.open(text)
    with store.database.reading() as connection:
        if sweeps.created_at(connection, posting.sweep) == posting.created_at:
            return store
    store.close()
    raise _another_database(store.database.name)


def _another_database(name: str) -> RunError:
    return RunError(
        f"Its AGENTWORLD_DB names {name}, which is not this command's database. Start it with "
        "the same one, or with none."
    )
