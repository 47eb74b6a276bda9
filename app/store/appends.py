"""Events on their way to the writer, and its answers on their way back.

A commit costs far more than a row, and so does waking a thread. So both go by the batch.
"""

import asyncio
import threading
import time
from collections import defaultdict
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, NamedTuple

from app.store.errors import StoreError

# Busy episodes are soon back with their next events. They are waited for, while one of them comes
# at least this often.
GATHER_SECONDS = 0.004

Done = Future[None] | asyncio.Future[None]
_Answers = list[tuple[Done, Exception | None]]


class Append(NamedTuple):
    token: str
    event: dict[str, Any]
    figures: dict[str, Any]
    # The event is written even if this is cancelled.
    done: Done


class AppendQueue:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._waiting: list[Append] = []
        # The tokens of the last batch that have not come back, and until when the next one may.
        self._expected: set[str] = set()
        self._deadline = 0.0
        self._is_closed = False

    def put(self, append: Append) -> None:
        with self._changed:
            if self._is_closed:
                raise StoreError("The database has been closed.")
            self._waiting.append(append)
            if append.token in self._expected:
                self._expected.remove(append.token)
                self._deadline = time.monotonic() + GATHER_SECONDS
            if not self._expected:
                self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify()

    def take(self) -> list[Append]:
        """Waits for a batch. It is empty only once the queue is closed."""
        with self._changed:
            while self._expected and (patience := self._deadline - time.monotonic()) > 0:
                self._changed.wait(patience)
            self._expected.clear()
            self._changed.wait_for(lambda: self._waiting or self._is_closed)
            batch, self._waiting = self._waiting, []
        return batch

    def answer(self, batch: list[Append], failures: dict[str, Exception]) -> None:
        """`failures` is by token."""
        with self._changed:
            self._expected = {a.token for a in batch} - {a.token for a in self._waiting}
            self._deadline = time.monotonic() + GATHER_SECONDS
        by_loop: dict[asyncio.AbstractEventLoop | None, _Answers] = defaultdict(list)
        for append in batch:
            loop = append.done.get_loop() if isinstance(append.done, asyncio.Future) else None
            by_loop[loop].append((append.done, failures.get(append.token)))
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
