"""Runs a user's code off the episode's event loop, which it could otherwise block or cancel.

The threads are daemons. Unlike an executor's, they let the program exit while that code hangs.
"""

import asyncio
import inspect
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from contextvars import copy_context
from queue import SimpleQueue
from typing import Any, ClassVar

# An error travels as a result, because futures cannot hold StopIteration or CancelledError.
_Outcome = tuple[Any, BaseException | None]
_Job = tuple[Future[_Outcome], Callable[..., Any], tuple[Any, ...]]


class UserError(Exception):
    """Whatever the user's code raised, SystemExit and CancelledError included."""

    def __init__(self, error: BaseException) -> None:
        self.error = error


class SeatThread:
    """One seat's thread, for plain functions."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        threading.Thread(target=_work, args=(self._jobs,), daemon=True).start()
        weakref.finalize(self, self._jobs.put, None)

    async def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        future: Future[_Outcome] = Future()
        self._jobs.put((future, copy_context().run, (function, *arguments)))
        return await _result(future)


class AgentLoop:
    """The event loop of async agents. They share one, as libraries' connection pools expect."""

    _current: ClassVar["AgentLoop | None"] = None

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=_run_forever, args=(self._loop,), daemon=True).start()

    @classmethod
    def shared(cls) -> "AgentLoop":
        cls._current = cls._current or cls()
        return cls._current

    def retire(self) -> None:
        """Later agents get a new loop, since a hanging agent may have blocked this one."""
        if AgentLoop._current is self:
            AgentLoop._current = None

    async def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        async def call() -> _Outcome:
            try:
                result = function(*arguments)
                return await result if inspect.isawaitable(result) else result, None
            except BaseException as error:
                return None, error

        return await _result(asyncio.run_coroutine_threadsafe(call(), self._loop))


async def _result(future: Future[_Outcome]) -> Any:
    result, error = await asyncio.wrap_future(future)
    if error is not None:
        raise UserError(error)
    return result


def _work(jobs: SimpleQueue[_Job | None]) -> None:
    for future, function, arguments in iter(jobs.get, None):
        if future.set_running_or_notify_cancel():
            try:
                future.set_result((function(*arguments), None))
            except BaseException as error:
                future.set_result((None, error))
        del future, function, arguments


def _run_forever(loop: asyncio.AbstractEventLoop) -> None:
    while True:
        # A task that raises one of these ends `run_forever`. Whoever awaits the task gets it too.
        with suppress(SystemExit, KeyboardInterrupt):
            loop.run_forever()
