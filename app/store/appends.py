"""Events on their way to the writer, and its answers on their way back.

A commit costs far more than a row, and so does waking a thread. So both go by the batch.
"""

import asyncio
import threading
from collections import defaultdict
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, NamedTuple

from app.store.errors import StoreError

# An agent may block the loop, and what was queued before it must not wait for that.
LONGEST_HOLD_SECONDS = 0.1

Done = Future[None] | asyncio.Future[None]
_Answers = list[tuple[Done, Exception | None]]


class Append(NamedTuple):
    token: str
    event: dict[str, Any]
    figures: dict[str, Any]
    # The event is written even if this is cancelled.
    done: Done

    @property
    def loop(self) -> asyncio.AbstractEventLoop | None:
        return self.done.get_loop() if isinstance(self.done, asyncio.Future) else None


class AppendQueue:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._waiting: list[Append] = []
        self._is_due = self._is_closed = False
        # The loop that is about to release what is waiting.
        self._releaser: asyncio.AbstractEventLoop | None = None

    def put(self, append: Append) -> None:
        with self._changed:
            if self._is_closed:
                raise StoreError("The database has been closed.")
            self._waiting.append(append)
            loop = append.loop
            is_first, self._releaser = loop is not self._releaser, loop
        if loop is None:
            self._release()
        elif is_first:
            # The other episodes that are ready to run add their events first.
            loop.call_soon(self._release)

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify()

    def take(self) -> list[Append]:
        """Waits for a batch. It is empty only once the queue is closed."""
        with self._changed:
            while True:
                self._changed.wait_for(
                    lambda: self._is_due or self._is_closed, LONGEST_HOLD_SECONDS
                )
                batch, self._waiting, self._is_due = self._waiting, [], False
                if batch or self._is_closed:
                    return batch

    def _release(self) -> None:
        with self._changed:
            self._is_due, self._releaser = True, None
            self._changed.notify()


def answer(batch: list[Append], failures: dict[str, Exception]) -> None:
    """`failures` is by token."""
    by_loop: dict[asyncio.AbstractEventLoop | None, _Answers] = defaultdict(list)
    for append in batch:
        by_loop[append.loop].append((append.done, failures.get(append.token)))
    for loop, answers in by_loop.items():
        if loop is None:
            _give(answers)
            continue
        # On a loop that has closed, nobody is waiting.
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(_give, answers)


def _give(answers: _Answers) -> None:
    for done, failure in answers:
        if done.cancelled():
            continue
        if failure:
            done.set_exception(failure)
        else:
            done.set_result(None)
