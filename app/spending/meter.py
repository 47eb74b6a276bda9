"""The meter, which counts every model call and enforces its caps."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from typing import Self

from app.spending.caps import Cap, CapReached
from app.spending.estimate import PlannedCalls, estimate_cost
from app.spending.scheduler import Charge, Ticket, scheduler_of
from app.store import CallWait, Store, StoreError
from engine.agents.providers.call_permits import (
    CALL_LIMITER,
    CallAttempt,
    CallLimiter,
    CallPermit,
    StopCheck,
)
from engine.agents.providers.error_table import FailureKind
from engine.agents.providers.errors import FailedAttempt, ModelError
from engine.agents.providers.settings import resolved_endpoint
from engine.events import Usage

HOW_TO_PRICE = (
    "Give it a price in a team file, in dollars for a million tokens: "
    "`price: {input: 0.25, output: 2}`, or 0 for both if it is free. Or use no cap."
)

_GATE_SECONDS = 0.5
# A shorter wait is over before anybody could read of it.
_NOTICED_SECONDS = 0.5
_QUEUED = "held back by a rate limit, or until the calls in flight are answered"
# The provider may bill these, whether or not it says how much.
_MAY_BE_BILLED = (FailureKind.TIMED_OUT, FailureKind.BROKEN_CALL)


class Meter(CallLimiter):
    """Meters every model call that is made inside `async with`, including by tasks started there.

    A call that a cap forbids raises CapReached before it is sent. So does the call after a reply
    whose cost or tokens a cap needs and does not get. Rate limits are obeyed with or without caps.

    Args:
        store: Where processes share what they have spent, and the providers' rate limits.
        caps: All of them are enforced.
        limits: By provider, the most calls in flight to each of its servers.
        on_waits: Gets the calls that are held up, whenever they change. It may block.
    """

    def __init__(
        self,
        store: Store,
        *caps: Cap,
        limits: Mapping[str, int] | None = None,
        on_waits: Callable[[list[CallWait]], None] | None = None,
    ) -> None:
        self._on_waits, self._waits, self._reporting = on_waits, list[CallWait](), asyncio.Lock()
        self._scheduler, self._caps, self._limits = scheduler_of(store.database), caps, limits or {}
        self._limited = [cap for cap in caps if cap.limit is not None]
        self._must_flush = False
        # By model: what its last reply used.
        self._latest: dict[str | None, Usage] = {}
        # By a model and its `endpoint` setting: the address that its requests go to.
        self._endpoints: dict[tuple[str | None, str | None], str] = {}
        self._unmeasured: str | None = None
        # The calls that were answered, and what they are known to have cost.
        self.calls, self.known_cost, self._is_cost_known = 0, 0.0, True
        # Why calls are no longer made, if a cap is the cause.
        self.refusal: str | None = None
        # The last error that a client gave up on, and the providers that asked for fewer calls.
        self.error: ModelError | None = None
        self.slowed: set[str] = set()

    @property
    def cost(self) -> float | None:
        """The cost of this meter's own calls, or None if the cost of any is unknown."""
        return self.known_cost if self._is_cost_known else None

    @property
    def waits(self) -> list[CallWait]:
        """The calls that are held up now."""
        return [*self._waits]

    @property
    def is_unmeasured(self) -> bool:
        """Whether a reply lacked the figure that a cap needs."""
        return self._unmeasured is not None

    async def __aenter__(self) -> Self:
        self._outer = CALL_LIMITER.set(self)
        return self

    async def __aexit__(self, *_: object) -> None:
        CALL_LIMITER.reset(self._outer)
        if self._must_flush:
            await asyncio.wrap_future(self._scheduler.flush())

    def gave_up(self, error: ModelError) -> None:
        self.error = error

    @asynccontextmanager
    async def waiting(
        self, model: str, cause: str, attempt: int, seconds: float | None
    ) -> AsyncIterator[None]:
        if seconds is not None and seconds < _NOTICED_SECONDS:
            yield
            return
        until = None if seconds is None else datetime.now(UTC) + timedelta(seconds=seconds)
        self._waits.append(wait := CallWait(model, cause, attempt, until))
        try:
            await self._report_waits()
            yield
        finally:
            self._waits.remove(wait)
            await self._report_waits()

    async def _report_waits(self) -> None:
        if self._on_waits:
            async with self._reporting:
                # The work itself finds out if the database is lost.
                with suppress(StoreError):
                    await asyncio.to_thread(self._on_waits, self.waits)

    @asynccontextmanager
    async def permit(self, attempt: CallAttempt, gate: StopCheck) -> AsyncIterator[CallPermit]:
        ticket, permit, is_cut_off = self._ticket(attempt), CallPermit(), False
        try:
            permit.answered = await self._wait(ticket, attempt, gate)
            try:
                yield permit
            except asyncio.CancelledError:
                is_cut_off = True
                raise
        finally:
            charges = self._count(attempt, permit.outcome, is_cut_off)
            self._must_flush |= bool(charges or ticket.reserves or self.slowed)
            self._scheduler.end(ticket, permit.outcome, charges)

    def _ticket(self, attempt: CallAttempt) -> Ticket:
        # Two servers that speak one provider's protocol have separate rate limits.
        if (key := (attempt.settings.model, attempt.settings.endpoint)) not in self._endpoints:
            self._endpoints[key] = resolved_endpoint(attempt.settings) or ""
        server = f"{attempt.provider} {self._endpoints[key]}"
        caps = self._limited
        if most := self._limits.get(attempt.provider):
            caps = [*caps, Cap(most, server, unit="call")]
        expected = self._expected(attempt) if self._limited else Usage()
        return Ticket(server, [(cap, cap.amount(expected) or 0.0) for cap in caps])

    async def _wait(self, ticket: Ticket, attempt: CallAttempt, gate: StopCheck) -> int:
        try:
            self._check_measured()
            self._scheduler.ask(ticket)
            if not ticket.granted.done():
                queued = self.waiting(str(attempt.settings.model), _QUEUED, attempt.number, None)
                await _wait_for_answer(ticket, gate, queued)
                self._check_measured()
            return ticket.granted.result()
        except CapReached as refusal:
            self.refusal = refusal.reason
            raise

    def _check_measured(self) -> None:
        if self._unmeasured:
            raise CapReached(self._unmeasured)

    def _expected(self, attempt: CallAttempt) -> Usage:
        """Estimate an attempt's usage from the model's last reply, or else from the request."""
        if latest := self._latest.get(attempt.settings.model):
            return latest
        size = len(json.dumps(attempt.request, default=str))
        one = estimate_cost([PlannedCalls(attempt.settings, 1, size)])
        return Usage(one.input_tokens, one.output_tokens, one.cost)

    def _count(
        self, attempt: CallAttempt, outcome: Usage | FailedAttempt | None, is_cut_off: bool
    ) -> list[Charge]:
        """Record how an attempt ended, and return its charge to each account."""
        usage = outcome.usage if isinstance(outcome, FailedAttempt) else outcome
        kind = outcome.kind if isinstance(outcome, FailedAttempt) else None
        if kind is FailureKind.RATE_LIMITED:
            self.slowed.add(attempt.provider)
        if usage is None and not (is_cut_off or kind in _MAY_BE_BILLED):
            return []
        if usage:
            self.known_cost += usage.cost or 0.0
            self._is_cost_known &= usage.cost is not None
        charges = []
        for cap in self._caps:
            if usage and (amount := cap.amount(usage)) is not None:
                # With no limit, the stored calls are record enough.
                charges += [Charge(cap.key, logged=amount)] if cap.limit else []
                continue
            if usage and not cap.limit:
                continue
            guess = cap.amount(self._expected(attempt))
            charges += [Charge(cap.key, estimated=guess)] if guess else []
            if cap.limit and (guess is None or isinstance(outcome, Usage)):
                self._unmeasured = self._unmeasured or _unenforceable(cap, attempt, usage)
        if isinstance(outcome, Usage):
            self.calls += 1
            self._latest[attempt.settings.model] = outcome
        return charges


async def _wait_for_answer(
    ticket: Ticket, gate: StopCheck, if_slow: AbstractAsyncContextManager[None]
) -> None:
    """Wait until the ticket is granted or refused. `gate` raises if the work is stopped."""
    granted = asyncio.wrap_future(ticket.granted)
    # The ticket itself gives the error, if anyone still waits for it.
    granted.add_done_callback(asyncio.Future.exception)
    await asyncio.wait([granted], timeout=_NOTICED_SECONDS)
    if not granted.done():
        async with if_slow:
            while not granted.done():
                await gate()
                await asyncio.wait([granted], timeout=_GATE_SECONDS)
    # Also once it is granted: a stop may have come meanwhile.
    await gate()


def _unenforceable(cap: Cap, attempt: CallAttempt, usage: Usage | None) -> str:
    start = f"{cap.name} {cap.unit} cap cannot be held: {attempt.settings.model}"
    if usage and None in (usage.input_tokens, usage.output_tokens):
        return f"{start} answered with no token counts. Have its server report them, or use no cap."
    if attempt.settings.price:
        return f"{start} was billed for writing to a cache. Give `cache_write` in its `price`."
    return f"{start} has no known price. {HOW_TO_PRICE}"
