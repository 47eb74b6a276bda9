"""The hook through which caps and rate limits delay or stop a request to a provider."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from engine.agents.providers.errors import FailedAttempt, ModelError
from engine.agents.providers.settings import ModelSettings
from engine.events import Usage

# Awaited before and during waits. It raises to stop the call.
StopCheck = Callable[[], Awaitable[None]]


@dataclass(frozen=True)
class CallAttempt:
    """One request that is about to be sent to a provider."""

    provider: str
    settings: ModelSettings
    request: dict[str, Any]
    # Among the attempts at its call, from 1.
    number: int = 1


@dataclass
class CallPermit:
    """Permission for one provider request. The caller sets `outcome` afterwards."""

    # How many calls the provider had answered, for any episode, when this one was let through.
    answered: int = 0
    outcome: Usage | FailedAttempt | None = None


class CallLimiter:
    """Grants permits. This default grants each at once; `app.spending` has the real one."""

    def permit(
        self, attempt: CallAttempt, check_stop: StopCheck
    ) -> AbstractAsyncContextManager[CallPermit]:
        """Hold a permit during a request. While waiting, await `check_stop`; may raise Halt."""
        return nullcontext(CallPermit())

    def waiting(
        self, model: str, cause: str, attempt: int, seconds: float | None
    ) -> AbstractAsyncContextManager[None]:
        """Held while a call waits for its next `attempt`, so that users can be shown why."""
        return nullcontext()

    def gave_up(self, error: ModelError) -> None:
        """Take note that a client has stopped retrying a call."""


# Set for each episode's task, so that it reaches every client without passing through agents.
CALL_LIMITER: ContextVar[CallLimiter] = ContextVar("traffic", default=CallLimiter())  # noqa: B039  (no state)
