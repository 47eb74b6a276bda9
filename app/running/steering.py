"""Decides when the next turn may begin: pause, play, step, stop and pace."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from app.store import Lease
from engine.agents.protocol import Halt
from engine.events import Control


class Steering:
    def __init__(self, lease: Lease, pace: float) -> None:
        self._lease, self._pace = lease, pace
        self._paused = False
        self._last_turn = -math.inf
        self._stop_reason: str | None = None
        self._news = asyncio.Event()
        self._loop: asyncio.AbstractEventLoop | None = None
        lease.on_news = self._wake

    def stop(self, reason: str) -> None:
        self._stop_reason = self._stop_reason or reason
        self._wake()

    def check(self) -> None:
        """A stop goes ahead of the commands that are queued before it."""
        if failure := self._lease.failure:
            raise failure
        if self._stop_reason or "stop" in self._lease.commands.copy():
            raise Halt("stopped", self._stop_reason or "Stopped on request.")

    async def wait_for_turn(self, log: Callable[[Control], Awaitable[None]]) -> None:
        """Commands are obeyed here alone, so no turn follows a logged pause without a step."""
        self._loop = asyncio.get_running_loop()
        while True:
            self._news.clear()
            self.check()
            wait = None if self._paused else self._last_turn + self._pace - time.monotonic()
            if self._lease.commands:
                if await self._obey(self._lease.commands.popleft(), log):
                    break
            elif wait is not None and wait <= 0:
                break
            else:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._news.wait(), wait)
        self._last_turn = time.monotonic()

    async def _obey(self, command: str, log: Callable[[Control], Awaitable[None]]) -> bool:
        """True if the command grants a turn."""
        if command == "stop":
            self.stop("Stopped on request.")
        elif self._paused != (command != "play"):
            self._paused = not self._paused
            await log(Control(command="pause" if self._paused else "play"))
        if command == "step":
            await log(Control(command="step"))
        return command == "step"

    def _wake(self) -> None:
        """Safe on any thread, in a signal handler, and after the loop has closed."""
        if self._loop:
            with suppress(RuntimeError):
                self._loop.call_soon_threadsafe(self._news.set)
