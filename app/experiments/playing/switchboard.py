"""Lets the model calls of all workers through, within each provider's limit and the cost cap."""

import time
from collections import OrderedDict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from app.experiments.playing import messages as m
from app.experiments.playing.budget import Budget
from app.experiments.playing.throttle import Throttle

# A worker, and its number for the call.
Ticket = tuple[str, int]


@dataclass
class _Lane:
    provider: str
    throttle: Throttle
    waiting: OrderedDict[Ticket, "Call"] = field(default_factory=OrderedDict)


@dataclass
class Call:
    job: int
    team: str
    lane: _Lane
    # None until it is let through.
    mark: int | None = None
    expected_cost: float = 0.0


class Switchboard:
    def __init__(
        self, limits: Mapping[str, int], budget: Budget, send: Callable[[str, m.Order], None]
    ) -> None:
        self._limits, self._budget, self._send = limits, budget, send
        self._lanes: dict[tuple[str, str | None], _Lane] = {}
        self._calls: dict[Ticket, Call] = {}
        self._promised = 0.0
        # The providers that have asked us to slow down.
        self.slowed: set[str] = set()

    def want(self, worker: str, want: m.Want, team: str) -> None:
        # Two servers that speak one provider's protocol are busy apart.
        if (key := (want.provider, want.endpoint)) not in self._lanes:
            self._lanes[key] = _Lane(want.provider, Throttle(self._limits.get(want.provider)))
        lane, ticket = self._lanes[key], (worker, want.ticket)
        lane.waiting[ticket] = self._calls[ticket] = Call(want.job, team, lane)

    def used(self, worker: str, used: m.Used) -> Call:
        call = self._calls.pop((worker, used.ticket))
        call.lane.waiting.pop((worker, used.ticket), None)
        if call.mark is not None:
            throttle = call.lane.throttle
            if used.outcome == "answered":
                throttle.note_answer()
            elif used.outcome == "limited":
                throttle.slow_down(call.mark, used.retry_after, time.monotonic())
                self.slowed.add(call.lane.provider)
            throttle.leave()
            self._promised -= call.expected_cost
        if used.cost is not None:
            self._budget.charge(call.team, used.cost)
        return call

    def forget(self, worker: str) -> None:
        for holder, ticket in list(self._calls):
            if holder == worker:
                self.used(worker, m.Used(ticket, "none"))

    def let_through(self) -> None:
        """In order of asking. Near the cap a call waits to see what those in flight will cost."""
        budget, now = self._budget, time.monotonic()
        for lane in self._lanes.values():
            while lane.waiting:
                if budget.is_reached():
                    (worker, ticket), _ = lane.waiting.popitem(last=False)
                    self._send(worker, m.Deny(ticket, budget.reason))
                    continue
                if not lane.throttle.has_room(now) or budget.is_reached(self._promised):
                    break
                (worker, ticket), call = lane.waiting.popitem(last=False)
                call.mark, call.expected_cost = lane.throttle.enter(), budget.call_cost(call.team)
                self._promised += call.expected_cost
                self._send(worker, m.Grant(ticket, lane.throttle.answered))
