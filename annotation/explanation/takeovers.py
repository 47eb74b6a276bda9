"""Lets the reference team take over an episode at any turn, and finds whether it wins."""

import io
import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median_low
from typing import Any

from annotation.explanation.facts import Facts
from annotation.record import Record
from engine import events as ev
from engine.agents.protocol import Call, Choice, choice_in
from engine.agents.scripted import ScriptedAgent
from engine.agents.scripted.messages import is_event_notice
from engine.agents.scripted.takeover import plan_from_state
from engine.agents.scripted.win_check import finish_round
from engine.families import FAMILIES, ReferenceAgent
from engine.runtime import Setup
from engine.world.briefing import Areas, briefings
from engine.world.game import Game
from engine.world.rng import draw

# Under a lossy channel: the draws of the losses that are played. Most must be won.
DRAWS = 5
# After so many rounds with no progress the team plans again, and after so many it gives up.
_STUCK, _STALLED = 3, 30


@dataclass
class Position:
    """A game in progress, with a member of the reference team watching from each seat."""

    game: Game
    team: dict[str, Any]
    # Those that began this round, in order.
    seats: list[str]

    def take_turn(self, seat: str, choice: Choice) -> None:
        self.team[seat].watch(self.game.observe(seat), choice)
        if isinstance(choice, Call):
            self.game.act(seat, choice.tool, choice.args)
        else:
            self.game.lose_turn(seat, choice.reason)


class Takeovers:
    """Follows an episode's log. `save` keeps a position, from which `spare_rounds` plays on."""

    def __init__(self, setup: Setup, record: Record) -> None:
        self._order, game = setup.order, setup.new_game()
        self.facts = Facts(record, game)
        self._briefings, world = briefings(game, setup.order), game.world
        self.guide = next(iter(self._briefings.values())).guide
        self._areas = Areas(world.layout, self.guide)
        self._family = FAMILIES.get(self.guide.family or "")
        self._has_plan = bool(world.scenario.task.plan)
        # Whether the plans that are tried hurry.
        self._manners = [False, True] if world.rules.monsters or self.guide.hunger else [False]
        member = self._family.agent if self._family else ScriptedAgent
        team = {seat: member(told, setup.team_seed) for seat, told in self._briefings.items()}
        self.position = Position(game, team, [])
        # What never changes, and so is not copied.
        shared = [world.scenario, world.rules, world.layout, world.grid, game.house, game.tools]
        shared += [self.guide, setup.verifier, world.scenario.task.constraints]
        shared += [world.scenario.task.goal, *(told.script for told in self._briefings.values())]
        self._shared = {id(each): each for each in shared if each is not None}

    def follow(self, event: ev.Event, position: Position | None = None) -> None:
        """Apply an event of the log to the present position, or to one that was restored."""
        position = position or self.position
        game = position.game
        match event:
            case ev.RoundStart():
                position.seats = game.begin_round(self._order)
            case ev.TurnEvent():
                position.take_turn(event.seat, choice_in(event))
            case ev.RoundEnd():
                game.end_round()
            case ev.Injection():
                game.world.deliver(event.message)
            case ev.LeadEnd():
                game.disband(event.reason)

    def save(self, position: Position | None = None) -> bytes:
        # Several times as fast as `deepcopy`. The bytes never leave this object's user.
        pickler = pickle.Pickler(file := io.BytesIO())
        shared = self._shared
        pickler.persistent_id = lambda each: id(each) if id(each) in shared else None  # type: ignore[method-assign]
        pickler.dump(position or self.position)
        return file.getvalue()

    def restore(self, saved: bytes) -> Position:
        unpickler = pickle.Unpickler(io.BytesIO(saved))
        unpickler.persistent_load = self._shared.__getitem__  # type: ignore[method-assign]
        position: Position = unpickler.load()
        return position

    def why_unable(self) -> str | None:
        """Why the reference team cannot take over under the episode's rules, or None."""
        game = self.position.game
        if self._family or len(game.world.seats) == 1:
            return None
        if "chat" not in game.tools or game.house.discussion or self.guide.channel:
            return "The reference team needs unlimited chat in order to agree on a plan midway."
        return None

    def untold(self) -> Iterator[tuple[str, int, str]]:
        """On the ladder: what the protocol had to say and was never said, by seat and round."""
        for seat, member in self.position.team.items() if self.can_read_the_talk else ():
            if isinstance(member, ReferenceAgent):
                yield from ((seat, round_, item) for item, round_ in member.untold.items())

    @property
    def can_read_the_talk(self) -> bool:
        """On the ladder: whether every message so far was one of the reference protocol's."""
        members = self.position.team.values()
        return all(m.has_kept_to_protocol for m in members if isinstance(m, ReferenceAgent))

    def spare_rounds(self, saved: bytes, seq: int) -> int | None:
        """The rounds that the reference team has left when it wins, or None if it loses.

        `seq` is the event before which the position was saved.
        """
        if self._family:
            results = [self._play_protocol(self.restore(saved), number) for number in range(DRAWS)]
            spare = median_low(-1 if result is None else result for result in results)
            return None if spare < 0 else spare
        if self._has_plan and (spare_by_plan := self._play(self._told(saved, seq))) is not None:
            return spare_by_plan
        results = [self._play(self._told(saved, seq), hurries) for hurries in self._manners]
        return max((result for result in results if result is not None), default=None)

    def _told(self, saved: bytes, seq: int) -> Position:
        """The position, with the clues that seats had been told in any words."""
        position = self.restore(saved)
        for seat, sentence in self.facts.known_before(seq):
            position.team[seat].know.learn(sentence)
        return position

    def _play_protocol(self, position: Position, number: int) -> int | None:
        world = position.game.world
        if number:
            world.seed = draw(world.seed, number, "", "takeover", 2**53)
        return self._play(position)

    def _make_plan(self, position: Position, hurries: bool) -> None:
        game, plan = position.game, []
        able = [position.team[id_].know for id_, seat in game.world.seats.items() if seat.active]
        for know in able:
            know.observe(game.observe(know.seat))
        if able:
            plan = plan_from_state(game, self._areas, able, hurries=hurries)
        for member in position.team.values():
            member.take_over(plan)

    def _play(self, position: Position, hurries: bool | None = None) -> int | None:
        """Play to the end, and return the rounds to spare before the budget or a deadline.

        Unless `hurries` is None, the team plans at once, after an event, and when it is stuck.
        """
        game, world, seats = position.game, position.game.world, position.seats
        # By checkpoint that is still to be met: its deadline.
        due = {n: point.by_round for n, point in enumerate(self.guide.goal) if point.by_round}
        due = {n: round_ for n, round_ in due.items() if not _is_met(game, n)}
        spare, quiet, before, needs_plan = game.budget, 0, None, True
        while game.verdict is None and (quiet < _STALLED or world.round <= self.guide.until):
            if needs_plan and hurries is not None:
                self._make_plan(position, hurries)
            finish_round(game, self._order, position.team, seats)
            for number in [number for number in due if _is_met(game, number)]:
                spare = min(spare, max(due.pop(number) - world.round, 0))
            now = _progress(game)
            quiet, before = quiet + 1 if now == before else 0, now
            notices = (notice for seat in seats for notice in world.memories[seat].notices)
            needs_plan = quiet == _STUCK or any(map(is_event_notice, notices))
            if game.verdict is None:
                seats = game.begin_round(self._order)
        return min(spare, game.budget - world.round) if game.verdict and game.verdict.won else None


def _is_met(game: Game, checkpoint: int) -> bool:
    return game.goal.achieved[checkpoint] == game.goal.required[checkpoint]


def _progress(game: Game) -> list[object]:
    """Changes whenever a seat has moved, talked on a metered channel, or worked on something."""
    return [
        [getattr(thing, field, None) for field in ("x", "y", "bag", "allowance", "stage", "work")]
        if thing.kind in ("seat", "site")
        else getattr(thing, "hp", thing.on)
        for thing in game.world.things.values()
    ]
