"""Parses a condition's name, and applies its parts together."""

from dataclasses import dataclass
from itertools import permutations
from typing import TYPE_CHECKING, NamedTuple

from engine.conditions.kinds import KINDS
from engine.conditions.part import Part, WinCheck
from engine.errors import InputError, did_you_mean
from engine.world.house_rules import HouseRules

if TYPE_CHECKING:
    from engine.world.scenario import Scenario

# Each way to write a part, with what it does.
CONDITIONS = {form: summary for kind in KINDS.values() for form, summary in kind.forms.items()}


class EpisodeSize(NamedTuple):
    """The size of an episode that uses its whole round budget."""

    seats: int
    rounds: int
    turns: int
    # With every free message used.
    most_turns: int
    # Model calls that belong to no seat.
    other_calls: int


@dataclass(frozen=True)
class Condition:
    """One or more parts, such as `no-chat+rounds=20`. Get one from `find_condition`."""

    parts: tuple[Part, ...]

    @property
    def name(self) -> str:
        """The canonical spelling, which episodes store."""
        return "+".join(part.name for part in self.parts)

    @property
    def sets_rounds(self) -> bool:
        return any(part.sets_rounds for part in self.parts)

    @property
    def has_one_seat(self) -> bool:
        return any(part.word == "single-agent" for part in self.parts)

    def prepare(self, scenario: "Scenario", seed: int, can_be_won: WinCheck) -> "Scenario":
        """Rewrite the task for play. One from a stored start is already rewritten, and is kept."""
        return scenario if scenario.written else self.apply(scenario, seed, can_be_won)

    def apply(self, scenario: "Scenario", seed: int, can_be_won: WinCheck) -> "Scenario":
        """Rewrite the task by each part. Raises InputError if one cannot apply to it."""
        for part in self.parts:
            if part.needs_walking and scenario.task.stationary:
                raise InputError(
                    f"`{part.name}` cannot apply to `{scenario.id}`, where nobody walks."
                )
            scenario = part.draw(part.rewrite(scenario), seed, can_be_won)
        for part in self.parts:
            if part.bypasses_channel and scenario.task.channel:
                raise InputError(f"`{part.name}` would get round the limits on chat.")
        return scenario

    def sample(self, scenario: "Scenario") -> "Scenario":
        """An example of the rewritten task. It skips the slow check that a draw can be won."""
        return self.prepare(scenario, 0, lambda scenario, seed: True)

    def house_rules(self, seats: int) -> HouseRules:
        """The rules of play. `seats` is the number of seats in the task as written."""
        house = HouseRules()
        for part in self.parts:
            house = part.rules(house, seats)
        return house

    def size(self, scenario: "Scenario") -> EpisodeSize:
        played, house = self.sample(scenario), self.house_rules(len(scenario.written_roles))
        seats, rounds = len(played.seats), played.task.rounds
        turns = seats * rounds * house.turns
        most = turns + seats * rounds * house.free_messages
        return EpisodeSize(seats, rounds, turns, most, int(house.has_plan))


def find_condition(text: str) -> Condition:
    """Parse a condition's name. Case, spaces and the order of the parts make no difference."""
    parts = [_read(piece) for piece in text.lower().split("+", len(KINDS))]
    for one, other in permutations(parts, 2):
        if one.word == other.word:
            raise InputError(f"The condition names `{one.word}` twice.")
        reason = "that is the task as written" if other.word == "full" else None
        if reason := reason or one.clashes.get(other.word):
            raise InputError(f"`{one.name}` cannot be joined with `{other.name}`: {reason}.")
    return Condition(tuple(sorted(parts, key=lambda part: [*KINDS].index(part.word))))


def _read(piece: str) -> Part:
    word, equals, value = (side.strip() for side in piece.partition("="))
    if word not in KINDS:
        hint = did_you_mean(word, KINDS) or f" Choose from {', '.join(CONDITIONS)}."
        if not word:
            raise InputError(f"A condition is missing, or a `+` has nothing beside it.{hint}")
        raise InputError(f"There is no condition `{word[:60]}`.{hint}")
    return KINDS[word].read(value if equals else None)
