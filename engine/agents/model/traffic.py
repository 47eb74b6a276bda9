"""How a call waits its turn when many episodes share a provider. Alone, it never waits."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from engine.agents.model.faults import Failure, ModelError
from engine.agents.model.settings import ModelSettings
from engine.events import Usage

Gate = Callable[[], Awaitable[None]]


@dataclass(frozen=True)
class Attempt:
    """One request that is about to be sent to a provider."""

    provider: str
    settings: ModelSettings
    request: dict[str, Any]


@dataclass
class Slot:
    """Leave to make one attempt. Whoever makes it notes here how it went."""

    # How many calls the provider had answered, for any episode, when this one was let through.
    answered: int = 0
    outcome: Usage | Failure | None = None


class Traffic:
    def slot(self, attempt: Attempt, gate: Gate) -> AbstractAsyncContextManager[Slot]:
        """Awaits `gate` while it waits. It may raise Halt."""
        return nullcontext(Slot())

    def gave_up(self, error: ModelError) -> None:
        """Hears of a call that no further attempt will be made at."""


# Set for each episode's task, so that it reaches every client without passing through agents.
TRAFFIC: ContextVar[Traffic] = ContextVar("traffic", default=Traffic())  # noqa: B039  (no state)
