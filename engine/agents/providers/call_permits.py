"""How a call waits its turn when many episodes share a provider. Alone, it never waits."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from engine.agents.providers.errors import FailedAttempt, ModelError
from engine.agents.providers.settings import ModelSettings
from engine.events import Usage

StopCheck = Callable[[], Awaitable[None]]


@dataclass(frozen=True)
class CallAttempt:
    """One request that is about to be sent to a provider."""

    provider: str
    settings: ModelSettings
    request: dict[str, Any]


@dataclass
class CallPermit:
    """Leave to make one attempt. Whoever makes it notes here how it went."""

    # How many calls the provider had answered, for any episode, when this one was let through.
    answered: int = 0
    outcome: Usage | FailedAttempt | None = None


class CallLimiter:
    def permit(
        self, attempt: CallAttempt, gate: StopCheck
    ) -> AbstractAsyncContextManager[CallPermit]:
        """Awaits `gate` while it waits. It may raise Halt."""
        return nullcontext(CallPermit())

    def gave_up(self, error: ModelError) -> None:
        """Hears of a call that no further attempt will be made at."""


# Set for each episode's task, so that it reaches every client without passing through agents.
CALL_LIMITER: ContextVar[CallLimiter] = ContextVar("traffic", default=CallLimiter())  # noqa: B039  (no state)
