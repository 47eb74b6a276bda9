"""Lets the judges' calls through: fewer at once after a 429, and none once the cap is reached."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from app.analysis.watch import Watch
from app.experiments.playing.budget import reaches
from app.experiments.playing.throttle import Throttle, asks_for_fewer
from engine.agents.model.faults import Failure
from engine.agents.model.traffic import Attempt, Gate, Slot, Traffic
from engine.events import Usage

_POLL_SECONDS = 0.05


class Meter(Traffic):
    def __init__(
        self, watch: Watch, cap: float | None, spent: float, warn: Callable[[str], None]
    ) -> None:
        """`spent` is what earlier runs count against the cap."""
        self._watch, self._cap, self._before, self._warn = watch, cap, spent, warn
        self._throttles = defaultdict[tuple[str, str | None], Throttle](lambda: Throttle(None))
        self._known = 0.0
        self._is_unknown = False
        self.calls = 0

    @property
    def cost(self) -> float | None:
        """Of this run."""
        return None if self._is_unknown else self._known

    @asynccontextmanager
    async def slot(self, attempt: Attempt, gate: Gate) -> AsyncIterator[Slot]:
        throttle = self._throttles[attempt.provider, attempt.settings.endpoint]
        while not throttle.has_room(time.monotonic()):
            await asyncio.sleep(_POLL_SECONDS)
            await gate()
        # Only now, so that a cap which the last call reaches does not stop finished work.
        self._hold_to_cap()
        slot, mark = Slot(throttle.answered), throttle.enter()
        try:
            yield slot
        finally:
            if isinstance(slot.outcome, Usage):
                throttle.note_answer()
                self._add(slot.outcome)
            elif isinstance(slot.outcome, Failure) and asks_for_fewer(slot.outcome):
                throttle.slow_down(mark, slot.outcome.retry_after, time.monotonic())
            throttle.leave()

    def _hold_to_cap(self) -> None:
        if reaches(self._before + self._known, self._cap):
            self._watch.stop(f"The cost cap of ${self._cap:g} is reached. Raise --max-cost.")
        self._watch.check()

    def _add(self, usage: Usage) -> None:
        if usage.cost is None and self._cap is not None and not self._is_unknown:
            self._warn(
                "The cost cap cannot be enforced: a judge's cost is unknown. Only known costs "
                "count towards it. A team file can give a model's price."
            )
        self.calls += 1
        self._known += usage.cost or 0.0
        self._is_unknown |= usage.cost is None
