"""The right to append to one episode."""

import asyncio
import secrets
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from app.store import log
from app.store.appends import Append
from app.store.figures import Figures
from app.store.inbox import Command
from app.store.writer import Writer
from engine.events import Event
from engine.fold import Tally


class Lease:
    """One thread at a time may append. The store renews it for as long as someone holds it."""

    def __init__(self, episode: str, figures: Figures, writer: Writer) -> None:
        self.episode = episode
        self.token = secrets.token_hex(12)
        self._figures, self._writer = figures, writer
        # The inbox rows that have arrived and are not yet obeyed, and the newest one's number.
        self.commands: deque[Command] = deque()
        self.last_inbox = 0
        # Called, on another thread, when a command arrives or the lease is lost.
        self.on_news: Callable[[], None] = lambda: None

    @property
    def tally(self) -> Tally:
        """Counts an event as soon as it is appended, which is what a cap needs."""
        return self._figures.tally

    @property
    def failure(self) -> Exception | None:
        """Why nothing more can be appended, if so."""
        return self._writer.failures.get(self.token)

    def append(self, event: Event) -> Future[None]:
        """Sets the event's `seq`. The future is done once the event is committed."""
        done: Future[None] = Future()
        # Marked as running, it cannot be cancelled while the writer's thread is finishing it.
        done.set_running_or_notify_cancel()
        self._writer.submit(Append(self.token, *self.number(event), done))
        return done

    def append_from_loop(self, event: Event) -> asyncio.Future[None]:
        """The same, to be awaited. The loop is woken once for all the events of a commit."""
        done = asyncio.get_running_loop().create_future()
        self._writer.submit(Append(self.token, *self.number(event), done))
        return done

    def number(self, event: Event) -> tuple[dict[str, Any], dict[str, Any]]:
        """Gives the event the next place in the log. Returns its row and the episode's figures."""
        event.seq = self._figures.last_seq + 1
        # Packed first: an event that cannot be encoded must not use up its number.
        row = log.pack(self.episode, event)
        return row, self._figures.add(event)
