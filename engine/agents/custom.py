"""A user's own class in a seat. It gets and gives plain dicts, and needs no import from us."""

import asyncio
import inspect
import threading
import traceback
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any

from engine.agents.model.keys import scrub
from engine.agents.plain import briefing_dict, observation_dict, plain, read_choice
from engine.agents.protocol import Call, Choice, Halt
from engine.agents.storable import whole_characters
from engine.errors import InputError
from engine.usercode import load_object
from engine.world.briefing import Briefing
from engine.world.observation import Observation


class AgentClass:
    """`file.py:Class`, loaded once for all the seats that it fills."""

    def __init__(self, reference: str) -> None:
        self.reference = reference
        self._loaded: Any = None
        self._loading = threading.Lock()

    def load(self) -> Any:
        with self._loading:
            self._loaded = self._loaded or load_object(self.reference)
        if not callable(getattr(self._loaded, "act", None)):
            raise InputError(f"{self.reference} must be a class with `act(self, observation)`.")
        return self._loaded


class CustomAgent:
    """The user's code first runs within `act`, where a fault in it can halt the episode cleanly."""

    def __init__(self, source: AgentClass, briefing: Briefing) -> None:
        self._source, self._briefing = source, briefing
        self._agent: Any = None
        self._thread = _OwnThread()
        self._to_recall: list[tuple[dict[str, Any], dict[str, Any] | None]] = []

    def recall(self, observation: Observation, choice: Choice) -> None:
        call = {"tool": choice.tool, "args": choice.args} if isinstance(choice, Call) else None
        self._to_recall.append((observation_dict(observation), plain(call)))

    async def act(self, observation: Observation) -> Choice:
        try:
            if self._agent is None:
                await self._make()
            while self._to_recall:
                told, call = self._to_recall.pop(0)
                if hasattr(self._agent, "recall"):
                    await self._run(self._agent.recall, told, call)
            returned = await self._run(self._agent.act, observation_dict(observation))
            return read_choice(returned, "`act`")
        except InputError as error:
            raise Halt("error", scrub(str(error))) from error
        except (Exception, SystemExit) as error:
            raise Halt("error", self._blame(error)) from error

    async def _make(self) -> None:
        class_, briefing = await self._thread.run(self._source.load), briefing_dict(self._briefing)
        # It is made where it will act: a connection may belong to its thread, or to its loop.
        on_loop = inspect.iscoroutinefunction(class_.act)
        self._agent = class_(briefing) if on_loop else await self._thread.run(class_, briefing)

    async def _run(self, method: Callable[..., Any], *arguments: Any) -> Any:
        on_loop = inspect.iscoroutinefunction(self._agent.act)
        result = method(*arguments) if on_loop else await self._thread.run(method, *arguments)
        return await result if inspect.isawaitable(result) else result

    def _blame(self, error: BaseException) -> str:
        file = self._source.reference.rpartition(":")[0]
        if isinstance(error.__cause__, StopIteration):
            error = error.__cause__
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
        where = f"{file}, line {lines[-1]}" if lines else self._source.reference
        what = scrub(whole_characters(f"{type(error).__name__}: {error}")).replace("\0", "")
        return f"The agent in seat {self._briefing.seat} failed at {where}: {what[:500]}"


_Job = tuple[Future[Any], Callable[..., Any], tuple[Any, ...]]


class _OwnThread:
    """One thread for a seat. Unlike an executor's, it lets the program exit while `act` hangs."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        threading.Thread(target=_work, args=(self._jobs,), daemon=True).start()
        weakref.finalize(self, self._jobs.put, None)

    async def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        future: Future[Any] = Future()
        self._jobs.put((future, function, arguments))
        result, error = await asyncio.wrap_future(future)
        if error:
            raise error
        return result


def _work(jobs: SimpleQueue[_Job | None]) -> None:
    for future, function, arguments in iter(jobs.get, None):
        if future.set_running_or_notify_cancel():
            # An error travels as a result, because asyncio's futures cannot hold StopIteration.
            try:
                future.set_result((function(*arguments), None))
            except BaseException as error:
                future.set_result((None, error))
        del future, function, arguments
