"""A task's `events`: things that happen in mid-episode, and that no briefing foretells."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from pydantic import model_validator

from engine.world.rules import Count, Name
from engine.world.things import Gate, Node, Seat, Thing
from engine.yamlfile import Data

if TYPE_CHECKING:
    from engine.world.scenario import Scenario
    from engine.world.state import World

# How a notice heads each list of names.
RUINED, KNOCKED_OUT, SPOILED = "Ruined for good", "Knocked out", "Lost from every bag"

_CAN_BE_RUINED = ("node", "station", "merchant", "gate", "lever", "portal", "chest", "pile")


class Surprise(Data):
    """Happens as a round ends. Only the seats in `told`, or by default all, get a notice."""

    after_round: Count
    says: str = ""
    ruins: list[Name] = []
    knocks_out: list[Name] = []
    spoils: list[Name] = []
    told: list[Name] = []

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not (self.ruins or self.knocks_out or self.spoils):
            raise ValueError("An event needs `ruins`, `knocks_out` or `spoils`")
        return self

    def problems(self, scenario: "Scenario") -> Iterator[str]:
        for name in self.ruins:
            yield from scenario.missing_things(name, _CAN_BE_RUINED)
        yield from scenario.missing_owners(*self.knocks_out, *self.told)
        yield from scenario.rules.unknown("items", *self.spoils)
        if self.after_round >= scenario.task.rounds:
            yield f"the task has only {scenario.task.rounds} rounds, so nobody would notice it."


def run_scheduled_events(world: "World") -> None:
    for surprise in world.scenario.task.events:
        if surprise.after_round == world.round:
            _happen(world, surprise)


def _happen(world: "World", surprise: Surprise) -> None:
    scenario = world.scenario
    called = [id_ for name in surprise.ruins for id_ in scenario.things_called(name)]
    ruined = [id_ for id_ in called if scenario.things[id_].kind in _CAN_BE_RUINED]
    fallen = [seat for owner in surprise.knocks_out for seat in scenario.owners(owner)]
    for id_ in ruined:
        _ruin(world, world.things[id_])
    for seat in world.seats.values():
        _spoil(world, seat, surprise.spoils)
        if seat.id in fallen:
            world.hurt(seat, seat.hp)
    told = {seat for owner in surprise.told for seat in scenario.owners(owner)}
    for seat in world.seats.values():
        if not told or seat.id in told:
            # An isolated seat hears nothing of its teammates.
            known = [id_ for id_ in fallen if world.house.sees_teammates or id_ == seat.id]
            if notice := _notice(world, surprise, ruined, known):
                world.tell(seat, notice)
            world.minds[seat.id].ruined.update(ruined)


def _notice(world: "World", surprise: Surprise, ruined: list[str], fallen: list[str]) -> str:
    facts = {RUINED: ruined, KNOCKED_OUT: fallen, SPOILED: surprise.spoils}
    sentences = [f"{what}: {', '.join(names)}." for what, names in facts.items() if names]
    sentences += [f"{seat} is at {world.seats[seat].tile}." for seat in fallen]
    return " ".join([surprise.says, *sentences]).strip() if sentences else ""


def _ruin(world: "World", thing: Thing) -> None:
    world.set(thing, ruined=True)
    if isinstance(thing, Node):
        world.set(thing, stock=0, regrows_in_round=0)
    elif isinstance(thing, Gate):
        world.set(thing, open=False, closes_after_round=0)


def _spoil(world: "World", seat: Seat, items: list[str]) -> None:
    for item in items:
        if count := seat.has(item):
            world.spend(seat, item, count)
            world.tell(seat, f"You lost {count} {item}.")
