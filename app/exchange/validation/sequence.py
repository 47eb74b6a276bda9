"""Validate each imported event against the events before it."""

import math
from collections import Counter

from app.exchange.validation.calls import CallValidator
from app.exchange.validation.channel import ChannelValidator
from app.exchange.validation.errors import require, require_among, require_within
from app.exchange.validation.start import check_hash
from app.exchange.validation.workflows import WorkflowValidator
from app.exchange.validation.world import WorldValidator
from engine import events as ev
from engine.world.goals import partial_success
from engine.world.rules import RULES_VERSION
from engine.world.state import state_hash
from engine.world.task import MAX_ROUNDS
from engine.world.tools import ALL_TOOLS


class SequenceValidator:
    def __init__(self, start: ev.Start) -> None:
        self._start, self._is_foreign = start, start.is_foreign
        # Other rules may have other tools, and another way to hash or score.
        self._has_our_rules = start.rules_version == RULES_VERSION
        self._world, self._calls = WorldValidator(start), CallValidator()
        self._workflows, self._channel = WorkflowValidator(start), ChannelValidator(start)
        self._round, self._is_round_open, self._actions = 0, False, 0
        self._waiting: list[str] = []
        self._turns = Counter[str]()
        self._check_hash(start.state_hash)

    def validate(self, event: ev.Event) -> None:
        match event:
            case ev.RoundStart():
                self._begin_round(event)
            case ev.ModelCall():
                self._check_round(event.round)
                require(not self._is_foreign, "a log with no rules has no model calls")
                require_among([event.seat], {None, *self._start.seats}, "seat", "seat")
                self._workflows.check_call(event)
                self._calls.add(event)
            case ev.WorkflowEvent():
                self._check_round(event.round)
                self._workflows.validate(event)
            case ev.TurnEvent():
                self._take_turn(event)
            case ev.RoundEnd():
                self._check_round(event.round)
                require(self._is_round_open, f"round {event.round} is not under way")
                may_skip = self._is_foreign or self._start.lead
                require(may_skip or not self._waiting, "a seat has yet to take its turn")
                self._is_round_open = False
                self._world.apply(event)
                self._channel.apply(event)
                self._check_hash(event.state_hash)
            case ev.Injection(message=message):
                self._check_round(message.round)
                require(message.sender not in self._start.seats, "its sender is a seat")
                require_among([message.to], {None, *self._start.seats}, "message.to", "seat")
            case ev.End():
                self._end(event)

    def _begin_round(self, event: ev.RoundStart) -> None:
        require(not self._is_round_open, f"round {self._round} has not ended")
        follows = event.round > self._round if self._is_foreign else event.round == self._round + 1
        require(follows, f"round {event.round} cannot follow round {self._round}")
        require_within(event.round, 1, self._start.rounds or MAX_ROUNDS, "round")
        require_among(event.seats, self._start.seats, "seats", "seat")
        require(len(set(event.seats)) == len(event.seats), "`seats` names a seat twice")
        self._round, self._is_round_open, self._waiting = event.round, True, list(event.seats)
        self._turns.clear()

    def _check_round(self, round_: int) -> None:
        require(round_ == self._round, f"it has round {round_}, but the log is at {self._round}")

    def _take_turn(self, turn: ev.TurnEvent) -> None:
        self._check_round(turn.round)
        require(self._is_round_open, f"round {turn.round} is not under way")
        require_among([turn.seat], self._start.seats, "seat", "seat")
        # Whether the condition gives an extra turn is for `verify` to say.
        is_due = turn.extra == self._turns[turn.seat] if turn.extra else turn.seat in self._waiting
        require(is_due, f"`{turn.seat}` has no turn left in this round")
        self._workflows.check_turn(turn)
        self._turns[turn.seat] += 1
        if not (self._is_foreign or turn.extra):
            self._waiting.remove(turn.seat)
        if isinstance(turn, ev.Action):
            self._act(turn)

    def _act(self, action: ev.Action) -> None:
        due = self._actions
        require(action.number == due, f"it has number {action.number} where {due} is due")
        require(
            (action.outcome == "unknown") == self._is_foreign,
            "an outcome is `unknown` in a log with no rules, and only there",
        )
        require(not (self._is_foreign and action.links), "a log with no rules has no links")
        if self._has_our_rules:
            require_among([action.tool], ALL_TOOLS, "tool", "tool")
        require_among([link.action for link in action.links], range(due), "links", "earlier action")
        if message := action.message:
            is_own = (message.sender, message.round) == (action.seat, action.round)
            require(is_own, "its message has another sender or round")
            require_among([message.to], {None, *self._start.seats}, "message.to", "seat")
        self._world.apply(action)
        self._channel.apply(action)
        self._actions += 1

    def _end(self, end: ev.End) -> None:
        self._check_round(end.round)
        self._check_hash(end.state_hash)
        earlier = range(self._actions)
        for numbers in end.met_by:
            require_among(numbers, earlier, "met_by", "earlier action")
        require_among(end.kept_alive_by, earlier, "kept_alive_by", "earlier action")
        if end.status in ev.FINAL:
            is_whole = len(end.met_by) == len(self._start.checkpoints)
            require(is_whole, "`met_by` needs one list for each checkpoint")
        require(self._is_foreign or end.status != "unverified", "a log with rules has an outcome")
        due = self._partial(end)
        agrees = end.partial == due or (end.partial and due and math.isclose(end.partial, due))
        require(
            agrees, f"`partial` is {end.partial}, but the log gives {due}".replace("None", "null")
        )
        require(end.status != "succeeded" or due == 1, "it succeeded with a checkpoint unmet")

    def _partial(self, end: ev.End) -> float | None:
        if self._is_foreign:
            return 1.0 if end.status == "succeeded" else None
        if end.status not in ev.FINAL:
            return None
        required = [point.required for point in self._start.checkpoints]
        return partial_success(self._world.folded.achieved, required)

    def _check_hash(self, stored: str | None) -> None:
        check_hash(self._start, stored, "state_hash")
        if self._has_our_rules:
            require(
                stored == state_hash(self._world.folded.state),
                "the effects so far do not give its `state_hash`, so a line up to here was changed",
            )
