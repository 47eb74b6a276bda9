"""A worker's side of the limits: each model call asks the dispatcher's leave first."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from itertools import count
from typing import Literal

from app.experiments.playing import messages as m
from app.experiments.playing.throttle import asks_for_fewer
from engine.agents.model.faults import Barred, Failure, ModelError
from engine.agents.model.traffic import Attempt, Gate, Slot, Traffic
from engine.agents.protocol import Halt
from engine.events import Usage


class Permits:
    def __init__(self, tell: Callable[[m.News], None]) -> None:
        self._tell, self._tickets = tell, count()
        self._waiting: dict[int, asyncio.Future[m.Grant | m.Deny]] = {}

    def settle(self, answer: m.Grant | m.Deny) -> None:
        if waiting := self._waiting.pop(answer.ticket, None):
            waiting.set_result(answer)

    @asynccontextmanager
    async def slot(self, job: int, attempt: Attempt, gate: Gate) -> AsyncIterator[Slot]:
        ticket, slot = next(self._tickets), Slot()
        leave = self._waiting[ticket] = asyncio.get_running_loop().create_future()
        self._tell(m.Want(ticket, job, attempt.provider, attempt.settings.endpoint))
        try:
            while not leave.done():
                await asyncio.wait([leave], timeout=0.5)
                await gate()
            if isinstance(answer := leave.result(), m.Deny):
                raise Halt("stopped", answer.reason)
            slot.answered = answer.answered
            yield slot
        finally:
            self._waiting.pop(ticket, None)
            self._tell(_used(ticket, slot.outcome))


class EpisodeTraffic(Traffic):
    def __init__(self, permits: Permits, job: int) -> None:
        self._permits, self._job = permits, job
        self.fault: Literal["barred", "outage"] | None = None

    def slot(self, attempt: Attempt, gate: Gate) -> AbstractAsyncContextManager[Slot]:
        return self._permits.slot(self._job, attempt, gate)

    def gave_up(self, error: ModelError) -> None:
        self.fault = "barred" if isinstance(error, Barred) else "outage"


def _used(ticket: int, outcome: Usage | Failure | None) -> m.Used:
    if isinstance(outcome, Usage):
        return m.Used(ticket, "answered", outcome.cost)
    if outcome and asks_for_fewer(outcome):
        return m.Used(ticket, "limited", retry_after=outcome.retry_after)
    return m.Used(ticket, "none")
