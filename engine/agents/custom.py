"""A user's own Python class as an agent. It gets and returns plain dicts.

The user's code runs off the episode's event loop, which it could otherwise block or cancel. The
threads are daemons: unlike an executor's, they let the program exit while that code hangs.
"""

import asyncio
import inspect
import threading
import traceback
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from contextvars import copy_context
from queue import SimpleQueue
from typing import Any, ClassVar

from engine.agents.dict_views import briefing_dict, observation_dict, parse_choice, plain
from engine.agents.protocol import Call, Choice, Halt
from engine.agents.providers.redaction import redact
from engine.agents.sanitize import fix_surrogates
from engine.errors import InputError
from engine.usercode import UserCode
from engine.world.briefing import Briefing
from engine.world.observation import Observation

DEFAULT_TIMEOUT = 600.0

# An error travels as a result, because futures cannot hold StopIteration or CancelledError.
_Outcome = tuple[Any, BaseException | None]
_Job = tuple[Future[_Outcome], Callable[..., Any], tuple[Any, ...]]


def load_agent_class(reference: str) -> UserCode:
    """Load a new private copy of `file.py:Class`, and check that it has `act`."""
    code = UserCode(reference)
    if not callable(getattr(code.value, "act", None)):
        raise InputError(f"{reference} must be a class with `act(self, observation)`.")
    return code


class CustomAgent:
    """Adapts a user's class to `Agent`. It first runs in `act`, where an error halts cleanly."""

    def __init__(self, reference: str, briefing: Briefing, timeout: float | None) -> None:
        self._reference, self._briefing = reference, briefing
        self._timeout = timeout or DEFAULT_TIMEOUT
        self._agent: Any = None
        self._thread = _SeatThread()
        self._loop: _AgentLoop | None = None
        self._is_async = False
        self._to_recall: list[tuple[dict[str, Any], dict[str, Any] | None]] = []

    def recall(self, observation: Observation, choice: Choice) -> None:
        call = {"tool": choice.tool, "args": choice.args} if isinstance(choice, Call) else None
        self._to_recall.append((observation_dict(observation), plain(call)))

    async def act(self, observation: Observation) -> Choice:
        try:
            if self._agent is None:
                self._code = await self._run(load_agent_class, self._reference)
                # It is made where it will act: a connection may belong to a thread, or to a loop.
                self._is_async = inspect.iscoroutinefunction(self._code.value.act)
                self._agent = await self._run(self._code, briefing_dict(self._briefing))
            while self._to_recall:
                told, call = self._to_recall.pop(0)
                if hasattr(self._agent, "recall"):
                    await self._run(self._agent.recall, told, call)
            returned = await self._run(self._agent.act, observation_dict(observation))
            return parse_choice(returned, "`act`")
        except _UserError as raised:
            raise Halt("error", self._describe_error(raised.error)) from raised.error
        except TimeoutError:
            if self._loop:
                self._loop.retire()
            raise Halt(
                "error",
                f"The agent in seat {self._briefing.seat} ({self._reference}) gave no answer "
                f"within {self._timeout:g} s. If it needs longer, give `timeout` in a team file.",
            ) from None
        except Exception as error:
            raise Halt("error", self._describe_error(error)) from error

    async def _run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        async with asyncio.timeout(self._timeout):
            if self._is_async:
                return await self._on_loop(function, *arguments)
            result = await self._thread.run(function, *arguments)
            return await self._on_loop(lambda: result) if inspect.isawaitable(result) else result

    async def _on_loop(self, function: Callable[..., Any], *arguments: Any) -> Any:
        self._loop = self._loop or _AgentLoop.shared()
        return await self._loop.run(function, *arguments)

    def _describe_error(self, error: BaseException) -> str:
        if isinstance(error, InputError):
            return redact(str(error))
        file = self._reference.rpartition(":")[0]
        if isinstance(error.__cause__, StopIteration):
            error = error.__cause__
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
        where = f"{file}, line {lines[-1]}" if lines else self._reference
        what = redact(fix_surrogates(f"{type(error).__name__}: {error}")).replace("\0", "")
        return f"The agent in seat {self._briefing.seat} failed at {where}: {what[:500]}"


class _UserError(Exception):
    """Wraps whatever the user's code raised, SystemExit and CancelledError included."""

    def __init__(self, error: BaseException) -> None:
        self.error = error


class _SeatThread:
    """A thread that runs one seat's functions that are not async."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        threading.Thread(target=_work, args=(self._jobs,), daemon=True).start()
        weakref.finalize(self, self._jobs.put, None)

    async def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        future: Future[_Outcome] = Future()
        self._jobs.put((future, copy_context().run, (function, *arguments)))
        return await _result(future)


class _AgentLoop:
    """The event loop of async agents. They share one, as libraries' connection pools expect."""

    _current: ClassVar["_AgentLoop | None"] = None

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=_run_forever, args=(self._loop,), daemon=True).start()

    @classmethod
    def shared(cls) -> "_AgentLoop":
        cls._current = cls._current or cls()
        return cls._current

    def retire(self) -> None:
        """Give later agents a new loop, since a hanging agent may have blocked this one."""
        if _AgentLoop._current is self:
            _AgentLoop._current = None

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
        raise _UserError(error)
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
