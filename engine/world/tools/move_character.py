from typing import Annotated, Any

from msgspec import UNSET, UnsetType

from engine.errors import did_you_mean
from engine.world.names import Refusal, match_name
from engine.world.things import Thing
from engine.world.tiles import Tile
from engine.world.tools.tool import Tool, about
from engine.world.turn import StillWalking, Turn


class MoveCharacter(Tool, frozen=True):
    """Walk to a named place, to a seat in sight or a thing, or to the tile x, y."""

    call_templates = {"target": "go to {target}", "": "go to ({x}, {y})"}

    target: Annotated[str, about("A place, seat or thing. Leave out if you give x and y.")] = ""
    x: int | UnsetType = UNSET
    y: int | UnsetType = UNSET

    def run(self, turn: Turn) -> str:
        seat, start = turn.seat, turn.seat.tile
        aim, label, beside = self._by_name(turn) if self.target else self._by_tile(turn)
        left = turn.walk(aim, label, beside=beside)
        if seat.tile == start:
            raise Refusal(f"You are already {'beside' if beside else 'at'} {label}.")
        turn.walked_only = True
        is_place = label in turn.world.scenario.map.places
        if left and is_place and turn.world.layout.is_in(label, seat.tile):
            raise StillWalking(
                f"You are at {seat.tile}, already inside {label}; steps left to its middle: {left}."
            )
        if left:
            raise turn.on_the_way(label, left)
        if not beside and seat.tile != aim:
            return f"You arrived at the shut gate of {label}, and stand outside it."
        return f"You arrived at {label}."

    @classmethod
    def public_arguments(cls, given: dict[str, Any]) -> dict[str, Any]:
        """With a target, `x` and `y` are ignored."""
        shown = super().public_arguments(given)
        return {"target": shown["target"]} if shown.get("target") else shown

    def _by_name(self, turn: Turn) -> tuple[Tile, str, bool]:
        world = turn.world
        places = world.scenario.map.places
        if place := match_name(self.target, places):
            return world.layout.stand(turn.seat.id, place), place, False
        if match_name(self.target, [*world.seats, *world.scenario.roles.values()]):
            other = turn.teammate(self.target)
            turn.need_in_sight(other)
            return other.tile, other.id, True
        if not turn.known(Thing, called=self.target):
            known = [name for thing in turn.known(Thing) for name in (thing.id, thing.type)]
            hint = did_you_mean(self.target, [*places, *known])
            raise Refusal(
                f"`{self.target[:60]}` is no place, and nothing that you can name from here.{hint} "
                "If you were told its tile, give `x` and `y`."
            )
        thing = turn.find(self.target, Thing, what="a target")
        return thing.tile, thing.id, True

    def _by_tile(self, turn: Turn) -> tuple[Tile, str, bool]:
        if self.x is UNSET or self.y is UNSET:
            raise Refusal("Give either `target`, or both `x` and `y`.")
        map_, label = turn.world.scenario.map, f"({self.x}, {self.y})"
        terrain = map_.terrain(self.x, self.y)
        if terrain is None:
            width, height = len(map_.rows[0]), len(map_.rows)
            raise Refusal(f"That is off the map: x is 0 to {width - 1}, y is 0 to {height - 1}.")
        if not terrain.walkable:
            raise Refusal(f"{label} is {terrain.name}; nobody can stand there.")
        return (self.x, self.y), label, False
