"""A task in play: applies actions and round ends, and returns what each changed."""

from collections import defaultdict
from typing import Any, Literal

import msgspec

from engine.errors import did_you_mean
from engine.world.gates import open_timed_gates, settle_gates
from engine.world.goals import Goal, Verifier
from engine.world.house_rules import HouseRules
from engine.world.initial_state import populate
from engine.world.ledger import Link, Walk
from engine.world.names import Refusal
from engine.world.observation import Observation, observe
from engine.world.rng import draw
from engine.world.round_end import run_round_end
from engine.world.scenario import Scenario
from engine.world.sight import SightChanges
from engine.world.state import (
    Achievement,
    Changes,
    Cue,
    Message,
    State,
    Transmission,
    World,
    state_hash,
)
from engine.world.task_rules import with_task_rules
from engine.world.things import Seat, Thing
from engine.world.tiles import Tile
from engine.world.tools import ALL_TOOLS, schemas_under
from engine.world.turn import StillWalking, Turn

Outcome = Literal["done", "walking", "refused"]
TurnOrder = Literal["sequential", "simultaneous"]


class Delta(msgspec.Struct, frozen=True, omit_defaults=True):
    """What an action or a round's end changed: enough to show it without knowing the rules."""

    effects: State = {}
    sight: SightChanges = {}
    # By thing: the tiles that it went through. A portal makes two neighbours lie far apart.
    paths: dict[str, list[Tile]] = {}
    cues: list[Cue] = []
    # How far each checkpoint is, if that changed.
    achieved: list[int] | None = None
    # These two are set only under a limited channel. A message has reached a seat once it is in
    # `delivered`, as `[action, seat]`.
    transmission: Transmission | None = None
    delivered: list[tuple[int, str]] = []


class ActionResult(msgspec.Struct, frozen=True):
    """The outcome of one action. `result` is what the seat is told."""

    number: int
    outcome: Outcome
    result: str
    repairs: list[str]
    message: Message | None
    links: list[Link]
    delta: Delta


class Game:
    """A world with its goal and turns. `verdict` is None until the game is decided.

    Each round: `begin_round`, then `observe` and `act` for each seat, then `end_round`.
    """

    def __init__(
        self,
        scenario: Scenario,
        seed: int,
        budget: int | None = None,
        house: HouseRules | None = None,
        verifier: Verifier | None = None,
    ) -> None:
        self.house = with_task_rules(house or HouseRules(), scenario)
        self.world = World(scenario, seed, self.house)
        self.budget = budget or scenario.task.rounds
        self.tools = schemas_under(self.house)
        self._usable = self._tools_of_round()
        # By seat, in this round: its turns, and those of them that were free.
        self._turns, self._free = defaultdict[str, int](int), defaultdict[str, int](int)
        self._has_terms = self.house.has_extra_turns or self.house.discussion > 0
        self.actions = 0
        self.goal = Goal(self.world, self.budget, verifier)
        self._seeks_things = any(verb == "discovered" for verb, _ in self.world.achievements)
        self._places = [place for verb, place in self.world.achievements if verb == "reached"]
        populate(self.world)
        open_timed_gates(self.world)
        self._note_arrivals(*self.world.seats.values())
        self.opening = self._settle(None, round_over=True)

    @property
    def state_hash(self) -> str:
        return state_hash(self.world.things)

    def begin_round(self, order: TurnOrder) -> list[str]:
        """Start a round. Return the seats that can act, in the order in which they do."""
        world = self.world
        world.round += 1
        if world.round <= self.house.discussion + 1:
            self._usable = self._tools_of_round()
        self._turns.clear()
        self._free.clear()
        seats = list(world.seats.values())
        if order == "simultaneous":
            first = (draw(world.seed, 0, "", "order", len(seats)) + world.round) % len(seats)
            seats = seats[first:] + seats[:first]
        return [seat.id for seat in seats if seat.active]

    def observe(self, seat: str) -> Observation:
        terms = self._left(seat) if self._has_terms else ""
        return observe(self.world, seat, self.budget, self._usable, self._turns[seat], terms)

    def goes_again(self, seat: str) -> bool:
        """Whether a seat that has had a turn in this round has another."""
        spent = self._turns[seat] - self._free[seat]
        return spent < self.house.turns and self.world.seats[seat].active

    def unusable(self, tool: str) -> str | None:
        """Why the tool cannot be called now, or None. Such a call is a lost turn, not an action."""
        if tool in (usable := self._usable):
            return None
        if tool in self.tools:
            return f"`{tool}` cannot be used in this round. The tools are {', '.join(usable)}."
        hint = did_you_mean(tool, usable) or f" The tools are {', '.join(usable)}."
        return f"There is no tool `{tool[:60]}`.{hint}"

    def lose_turn(self, seat: str, reason: str) -> None:
        self._turns[seat] += 1
        self.world.memories[seat].result = f"Turn lost. {reason}"

    def act(self, seat_id: str, tool: str, args: dict[str, Any]) -> ActionResult:
        self._turns[seat_id] += 1
        if tool == "chat" and self._free[seat_id] < self.house.free_messages:
            self._free[seat_id] += 1
        step = self._apply(seat_id, tool, args)
        if self.house.has_oracle:
            shown = None if step.outcome == "refused" else ALL_TOOLS[tool].public_arguments(args)
            self.world.memories[seat_id].last_call = tool, shown, step.outcome
        return step

    def _tools_of_round(self) -> tuple[str, ...]:
        return tuple(tool for tool in self.tools if self.house.allows(tool, self.world.round))

    def _left(self, seat: str) -> str:
        house = self.house
        if house.free_messages:
            return f"Free messages left this round: {house.free_messages - self._free[seat]}."
        if house.turns > 1:
            return f"This is your turn {self._turns[seat] + 1} of {house.turns} in this round."
        if self.world.round <= house.discussion:
            return f"You can only chat or sleep until round {house.discussion} has ended."
        return "The discussion is over: there is no more chat."

    def _apply(self, seat_id: str, tool: str, args: dict[str, Any]) -> ActionResult:
        world, seat, number = self.world, self.world.seats[seat_id], self.actions
        self.actions += 1
        world.ledger.open(number)
        turn, start = Turn(world, seat, world.rules, world.ledger), seat.tile
        world.ledger.link_life_support(seat_id)
        repairs: list[str] = []
        outcome: Outcome = "done"
        try:
            result = ALL_TOOLS[tool].read(args, repairs).run(turn)
        except Refusal as refusal:
            result = world.memories[seat_id].result = f"Refused. {refusal}"
            return ActionResult(number, "refused", result, repairs, None, [], Delta())
        except StillWalking as walking:
            outcome, result, turn.walked_only = "walking", str(walking), True
        world.memories[seat_id].result = result
        if turn.walked_only:
            world.ledger.walks[seat_id].add(Walk(number, start, seat.tile))
        if seat.tile != start:
            turn.remember_what_is_spent()
            if turn.crossed:
                turn.remember_crossings()
            if self._places:
                self._note_arrivals(seat)
        message = world.changes.message
        delta = self._settle(seat, round_over=False, walked_only=turn.walked_only)
        return ActionResult(number, outcome, result, repairs, message, world.ledger.links(), delta)

    def end_round(self) -> Delta:
        self.world.ledger.open(None)
        run_round_end(self.world)
        return self._settle(None, round_over=True)

    def disband(self, reason: str) -> None:
        """End play as if every seat had retired. Rounds go on only if the team must still last."""
        self.goal.given_up = reason
        self.verdict = self.goal.check(round_over=not self.world.round)

    def _note_arrivals(self, *seats: Seat) -> None:
        world = self.world
        for place in self._places:
            for seat in seats:
                if world.layout.is_in(place, seat.tile):
                    arrival = Achievement(seat.id, seat.id, 1, world.ledger.now)
                    world.achievements["reached", place].append(arrival)
                    world.uncounted.add(("reached", place))
                    world.ledger.link(world.walks_to_here(seat), "walk", seat.id)

    def _note_sighting(self, seat: Seat, thing: Thing) -> None:
        world, ledger = self.world, self.world.ledger
        if not world.is_watched("discovered", thing):
            return
        walks = world.walks_to_here(seat)
        # A monster may come into sight by itself, and then it was the walking there that did it.
        world.achieve("discovered", seat, thing, actions=ledger.now or tuple(walks))
        ledger.link(walks, "walk", seat.id)
        ledger.link(ledger.location_clues[seat.id].get(thing.id, ()), "clue", thing.id)

    def _look_around(self) -> SightChanges:
        world = self.world
        changes = world.sight.update(world.changes.moved) if world.changes.moved else {}
        for seat_id, entries in changes.items() if self._seeks_things else ():
            for entry in entries:
                if entry[0] == "+" and (id_ := entry[1:]) not in world.seats:
                    self._note_sighting(world.seats[seat_id], world.things[id_])
        for gate in world.gates:
            for seat_id in world.seats if gate.id in world.changes.effects else changes:
                if gate.id in world.sight.of[seat_id]:
                    shut = world.memories[seat_id].shut_gates
                    (shut.discard if gate.open else shut.add)(gate.id)
        if world.ruined:
            for seat_id, seen in world.sight.of.items():
                world.memories[seat_id].ruined |= seen & world.ruined
        return changes

    def _settle(self, actor: Seat | None, *, round_over: bool, walked_only: bool = False) -> Delta:
        world, goal, changes = self.world, self.goal, self.world.changes
        if (world.plates or world.gates) and (changes.effects or round_over):
            settle_gates(world, actor)
        sight = self._look_around() if changes.effects and not self.house.is_stationary else {}
        before = goal.achieved
        # Waiting and talking decide nothing. Nor does walking, unless it is counted or verified.
        may_decide = changes.effects and (goal.has_verifier or not walked_only)
        if may_decide or round_over or world.uncounted or world.lost:
            self.verdict = goal.check(round_over=round_over)
        achieved = None if goal.achieved == before else goal.achieved
        world.changes = Changes()
        return Delta(
            changes.effects,
            sight,
            changes.paths,
            changes.cues,
            achieved,
            changes.transmission,
            changes.delivered,
        )
