"""Explains episodes for the server's pages and routes, in child processes."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TypeVar

from annotation.explanation import Explanation
from app.analysis import (
    ExplainingProcess,
    briefs_of,
    explaining_process,
    finished_episode,
    stored_explanation,
    try_to_explain,
)
from app.store import Store
from app.web.errors import Busy
from engine.errors import RunError

T = TypeVar("T")

_POLL_SECONDS = 0.1
# A process that has had no work for this long ends, and gives back its memory.
_IDLE_SECONDS = 300.0


class Explainer:
    """One process explains the episodes that a reader waits for, and another a sweep's losses."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._now = _Queue(explaining_process(store))
        self._later = _Queue(explaining_process(store, low_priority=True))
        self._queued: dict[str, Future[Explanation | None]] = {}
        self._lock = threading.Lock()

    async def explanation(self, id_or_prefix: str) -> Explanation:
        """Do as `explain_episode`. No thread of the server's own pool waits for it."""
        store = self._store
        id_ = (await asyncio.to_thread(finished_episode, store, id_or_prefix)).id
        if (stored := await asyncio.to_thread(stored_explanation, store, id_)) and stored.is_final:
            return stored.explanation
        attempt = partial(try_to_explain, store, id_, retry=True)
        while not (found := await asyncio.wrap_future(self._now.submit(attempt))):
            await asyncio.sleep(_POLL_SECONDS)
        return found

    def start(self, ids: Sequence[str]) -> list[Future[Explanation | None]]:
        """Queue those of these finished episodes that are not explained, and return their jobs.

        A job gives None if another process has its episode.
        """
        briefs = briefs_of(self._store, ids)
        missing = [id_ for id_ in ids if id_ not in briefs]
        with self._lock:
            self._queued = {id_: job for id_, job in self._queued.items() if not job.done()}
            for id_ in missing:
                if id_ not in self._queued:
                    self._queued[id_] = self._later.submit(partial(self._attempt, id_))
            return [self._queued[id_] for id_ in missing]

    async def finish(self, ids: Sequence[str], seconds: float) -> None:
        """Do as `start`, and wait until all are explained, or for `seconds` at most."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while jobs := await asyncio.to_thread(self.start, ids):
                    while jobs:
                        await asyncio.sleep(_POLL_SECONDS)
                        while jobs and jobs[-1].done():
                            jobs.pop()

    def close(self) -> None:
        self._now.close()
        self._later.close()

    def _attempt(self, id_: str, process: ExplainingProcess) -> Explanation | None:
        # The report's next request meets the same failure of the database, and reports it.
        with suppress(RunError):
            return try_to_explain(self._store, id_, process, retry=False)
        return None


class _Queue:
    """Runs jobs one after another, and gives each the same child process."""

    def __init__(self, process: ExplainingProcess) -> None:
        self._process = process
        self._thread = ThreadPoolExecutor(1, "explainer")
        self._idle: threading.Timer | None = None

    def submit(self, job: Callable[[ExplainingProcess], T]) -> Future[T]:
        try:
            return self._thread.submit(self._run, job)
        except RuntimeError:
            raise Busy("The server is shutting down.") from None

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
        self._process.close()
        self._thread.shutdown()
        self._cancel_timer()

    def _run(self, job: Callable[[ExplainingProcess], T]) -> T:
        self._cancel_timer()
        try:
            return job(self._process)
        finally:
            self._idle = threading.Timer(_IDLE_SECONDS, self._process.release)
            self._idle.daemon = True
            self._idle.start()

    def _cancel_timer(self) -> None:
        if self._idle:
            self._idle.cancel()
            self._idle.join()
