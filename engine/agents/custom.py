"""A user's own Python class as an agent. It gets and returns plain dicts.

The user's code runs off the episode's event loop, which it could otherwise block or cancel. The
threads are daemons: unlike an executor's, they let the program exit while that code hangs.
"""

import asyncio
import inspect
import threading
import traceback
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from contextvars import copy_context
from queue import SimpleQueue
from typing import Any, ClassVar

from engine.agents.agent_names import agent_label
from engine.agents.base import Agent, ModelLink, prepare
from engine.agents.dict_views import briefing_dict, observation_dict, parse_choice, plain
from engine.agents.params import Signature, params_for
from engine.agents.protocol import Call, Choice, Halt
from engine.agents.providers.redaction import redact
from engine.agents.sanitize import fix_surrogates
from engine.agents.spec import AgentSpec
from engine.errors import InputError
from engine.usercode import UserCode
from engine.world.briefing import Briefing
from engine.world.observation import Observation

DEFAULT_TIMEOUT = 600.0

# An error travels as a result, because futures cannot hold StopIteration or CancelledError.
_Outcome = tuple[Any, BaseException | None]
_Job = tuple[Future[_Outcome], Callable[..., Any], tuple[Any, ...]]


def load_agent_class(spec: AgentSpec) -> UserCode:
    """Load a new private copy of the agent's class, and check that it suits these settings."""
    code, label = UserCode(reference := str(spec.user_class)), agent_label(reference)
    if not callable(getattr(code.value, "act", None)):
        raise InputError(f"{reference} must be a class with `act(self, observation)`.")
    if _extends_agent(code):
        return code
    if spec.agent:
        raise InputError(
            f"{label} must extend `agentworld.Agent` to use a model. A class that uses none of "
            "ours is given as `model`, not as `agent`."
        )
    if spec.params:
        raise InputError(f"{label} must extend `agentworld.Agent` to take `params`.")
    return code


def signature_of(spec: AgentSpec) -> Signature | None:
    """Return what the agent's class takes, or None if it does not extend `Agent`."""
    code = load_agent_class(spec)
    return Signature.of(code.value) if _extends_agent(code) else None


def check_agent_class(spec: AgentSpec) -> None:
    """Raise InputError unless the agent's class loads, and has the model and `params` it needs."""
    if signature := signature_of(spec):
        label = agent_label(str(spec.user_class))
        if signature.uses_model and not spec.agent:
            raise InputError(
                f"{label} calls a model, and has none. Write a team file with `agent: {label}` "
                "and a `model`."
            )
        signature.check(spec.params or {}, label)


def _extends_agent(code: UserCode) -> bool:
    return isinstance(code.value, type) and issubclass(code.value, Agent)


def call_dict(choice: Choice) -> dict[str, Any] | None:
    """Return a copy of a choice as users' code gets it, or None for a lost turn."""
    return plain({"tool": choice.tool, "args": choice.args}) if isinstance(choice, Call) else None


class CustomAgent:
    """Plays a seat with a user's class that has no model of ours."""

    def __init__(self, spec: AgentSpec, briefing: Briefing) -> None:
        self._user = UserObject(spec, briefing)
        self._to_recall: list[tuple[dict[str, Any], dict[str, Any] | None]] = []

    def recall(self, observation: Observation, choice: Choice) -> None:
        self._to_recall.append((observation_dict(observation), call_dict(choice)))

    async def act(self, observation: Observation) -> Choice:
        await self._user.load()
        while self._to_recall:
            told, call = self._to_recall.pop(0)
            if self._user.has("recall"):
                await self._user.call("recall", told, call)
        returned = await self._user.call("act", observation_dict(observation))
        with self._user.halting():
            return parse_choice(returned, "`act`")


class AgentRaised(Halt):
    """The user's code raised an exception."""


class UserObject:
    """One seat's instance of a user's class. Whatever goes wrong in it is raised as Halt."""

    def __init__(self, spec: AgentSpec, briefing: Briefing, link: ModelLink | None = None) -> None:
        self._spec, self._briefing, self._link = spec, briefing, link
        self._reference = str(spec.user_class)
        self.name = f"The agent in seat {briefing.seat} ({agent_label(self._reference)})"
        self._timeout = spec.timeout or DEFAULT_TIMEOUT
        # Of the method that is running: its deadline, and while that is paused, the seconds left.
        self._deadline: asyncio.Timeout | None = None
        self._left: float | None = None
        self._agent: Any = None
        self._thread = _SeatThread()
        self._loop: _AgentLoop | None = None
        self._is_async = False

    async def load(self) -> None:
        """Make the instance, once. That waits for the first turn, where an error halts cleanly."""
        if self._agent is None:
            with self.halting():
                self._code = await self._run(load_agent_class, self._spec)
                # It is made where it will act: a connection may belong to a thread, or to a loop.
                self._is_async = inspect.iscoroutinefunction(self._code.value.act)
                self._agent = await self._run(self._create)

    def has(self, method: str) -> bool:
        with self.halting():
            return hasattr(self._agent, method)

    async def call(self, method: str, *arguments: Any) -> Any:
        with self.halting():
            return await self._run(getattr(self._agent, method), *arguments)

    def pause_timeout(self) -> None:
        """Stop counting the running method's time, while it waits for a provider."""
        if self._deadline and (when := self._deadline.when()) and not self._deadline.expired():
            self._left = when - asyncio.get_running_loop().time()
            self._deadline.reschedule(None)

    def resume_timeout(self) -> None:
        if self._deadline and self._left is not None:
            self._deadline.reschedule(asyncio.get_running_loop().time() + self._left)
        self._left = None

    @contextmanager
    def halting(self) -> Iterator[None]:
        """Turn an error or a timeout into Halt, with a message that says where it was."""
        try:
            yield
        except _UserError as raised:
            raise AgentRaised("error", self._describe_error(raised.error)) from raised.error
        except TimeoutError:
            if self._loop:
                self._loop.retire()
            raise Halt(
                "error",
                f"The agent in seat {self._briefing.seat} ({self._reference}) gave no answer "
                f"within {self._timeout:g} s. If it needs longer, give `timeout` in a team file.",
            ) from None
        except Exception as error:
            raise AgentRaised("error", self._describe_error(error)) from error

    def _create(self) -> Any:
        class_, briefing = self._code.value, briefing_dict(self._briefing)
        if not _extends_agent(self._code):
            return class_(briefing)
        agent = class_.__new__(class_)
        prepare(agent, briefing, params_for(class_, self._spec.params or {}), self._link)
        takes_briefing = bool(inspect.signature(agent.__init__).parameters)
        agent.__init__(*[briefing] * takes_briefing)
        return agent

    async def _run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        async with asyncio.timeout(self._timeout) as self._deadline:
            try:
                run = self._on_loop if self._is_async else self._thread.run
                result = await run(function, *arguments)
                # Also what an async `act` returns without `await`, which would lose every turn.
                if inspect.isawaitable(result):
                    return await self._on_loop(lambda: result)
                return result
            finally:
                self._deadline = None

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
