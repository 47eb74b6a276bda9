"""A user's own class in a seat. It gets and gives plain dicts, and needs no import from us."""

import asyncio
import inspect
import traceback
from collections.abc import Callable
from typing import Any

from engine.agents.plain import briefing_dict, observation_dict, plain, read_choice
from engine.agents.protocol import Call, Choice, Halt
from engine.agents.providers.redaction import redact
from engine.agents.storable import whole_characters
from engine.agents.user_threads import AgentLoop, SeatThread, UserError
from engine.errors import InputError
from engine.usercode import UserCode
from engine.world.briefing import Briefing
from engine.world.observation import Observation

DEFAULT_TIMEOUT = 600.0


def load_agent_class(reference: str) -> UserCode:
    """A new private copy of `file.py:Class`."""
    code = UserCode(reference)
    if not callable(getattr(code.value, "act", None)):
        raise InputError(f"{reference} must be a class with `act(self, observation)`.")
    return code


class CustomAgent:
    """The user's code first runs within `act`, where a fault in it can halt the episode cleanly."""

    def __init__(self, reference: str, briefing: Briefing, timeout: float | None) -> None:
        self._reference, self._briefing = reference, briefing
        self._timeout = timeout or DEFAULT_TIMEOUT
        self._agent: Any = None
        self._thread = SeatThread()
        self._loop: AgentLoop | None = None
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
            return read_choice(returned, "`act`")
        except UserError as raised:
            raise Halt("error", self._blame(raised.error)) from raised.error
        except TimeoutError:
            if self._loop:
                self._loop.retire()
            raise Halt(
                "error",
                f"The agent in seat {self._briefing.seat} ({self._reference}) gave no answer "
                f"within {self._timeout:g} s. If it needs longer, give `timeout` in a team file.",
            ) from None
        except Exception as error:
            raise Halt("error", self._blame(error)) from error

    async def _run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        async with asyncio.timeout(self._timeout):
            if self._is_async:
                return await self._on_loop(function, *arguments)
            result = await self._thread.run(function, *arguments)
            return await self._on_loop(lambda: result) if inspect.isawaitable(result) else result

    async def _on_loop(self, function: Callable[..., Any], *arguments: Any) -> Any:
        self._loop = self._loop or AgentLoop.shared()
        return await self._loop.run(function, *arguments)

    def _blame(self, error: BaseException) -> str:
        if isinstance(error, InputError):
            return redact(str(error))
        file = self._reference.rpartition(":")[0]
        if isinstance(error.__cause__, StopIteration):
            error = error.__cause__
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
        where = f"{file}, line {lines[-1]}" if lines else self._reference
        what = redact(whole_characters(f"{type(error).__name__}: {error}")).replace("\0", "")
        return f"The agent in seat {self._briefing.seat} failed at {where}: {what[:500]}"
