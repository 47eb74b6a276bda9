"""What a seed decides: where everything starts, and the passwords."""

from functools import cached_property, lru_cache
from itertools import filterfalse
from typing import NamedTuple

from engine.world.pathfinding import TileGrid, grid_of
from engine.world.placements import Clue, GateSpec, Placement, Where
from engine.world.rng import pick
from engine.world.scenario import Scenario
from engine.world.tiles import Tile, within

_WORDS = """
acorn amber anchor aspen badger beacon birch bramble candle cedar cinder clover comet copper
cricket dusk ember falcon fennel fern flint frost garnet harbor hazel heron ivory juniper
kestrel lantern lichen linen maple marble meadow moth nettle onyx otter pebble pepper quartz
quill raven reed ripple saffron sorrel sparrow spruce tallow thistle thorn tide timber topaz
umber velvet violet walnut willow wren yarrow zephyr
"""
PASSWORD_WORDS = _WORDS.split()


class Spot(NamedTuple):
    place: str | None
    tile: Tile


class _Area(NamedTuple):
    tiles: tuple[Tile, ...]
    members: frozenset[Tile]
    # Every other tile, which leaves room for things between the seats.
    standing_room: tuple[Tile, ...]
    between: tuple[Tile, ...]


# Tasks share their maps, so most episodes find their places worked out.
@lru_cache(maxsize=1024)
def _area_of(grid: TileGrid, middle: Tile, radius: int, gates: tuple[Tile, ...]) -> _Area:
    span = range(-radius, radius + 1)
    offsets = sorted((dx * dx + dy * dy, dy, dx) for dx in span for dy in span)
    disc = [(middle[0] + dx, middle[1] + dy) for _, dy, dx in offsets]
    disc = [tile for tile in disc if within(middle, tile, radius) and grid.has(grid.ground, tile)]
    joined = grid.region(disc[0], grid.without(gates) & grid.bits(disc))
    tiles = tuple(tile for tile in disc if grid.has(joined, tile))
    standing_room = tuple(tile for tile in tiles if sum(tile) % 2 == sum(tiles[0]) % 2)
    between = tuple(tile for tile in tiles if sum(tile) % 2 != sum(tiles[0]) % 2)
    return _Area(tiles, frozenset(tiles), standing_room, between)


class WorldLayout:
    """The positions, passwords and clues of one scenario with one seed."""

    def __init__(self, scenario: Scenario, seed: int) -> None:
        self._scenario, self._seed = scenario, seed
        self.grid = grid_of(scenario.map.rows)
        gates = [spec for spec in scenario.things.values() if isinstance(spec, GateSpec)]
        self._gates = [self.middle(gate.at) for gate in gates if gate.at is not None]
        self.all_shut = self.grid.without(self._gates)
        self._seat_numbers = {seat: number for number, seat in enumerate(scenario.seats)}
        self._places_by_row = scenario.map.places_by_row
        self._areas: dict[str, _Area] = {}

    def middle(self, where: Where) -> Tile:
        if isinstance(where, str):
            place = self._scenario.map.places[where]
            return place.x, place.y
        return where

    def tiles_of(self, name: str) -> tuple[Tile, ...]:
        """A place's tiles, from its middle outwards, without those that a wall or gate cuts off."""
        return self._area(name).tiles

    def is_in(self, name: str, tile: Tile) -> bool:
        return tile in self._area(name).members

    def place_of(self, tile: Tile) -> str | None:
        x, y = tile
        for name, first, last in self._places_by_row.get(y, ()):
            if first <= x <= last and tile in self._area(name).members:
                return name
        return None

    def stand(self, seat: str, where: Where) -> Tile:
        """The tile where a seat stands in a place. Each has its own, so that seats spread out."""
        if not isinstance(where, str):
            return where
        tiles = self._area(where).standing_room
        return tiles[self._seat_numbers[seat] % len(tiles)]

    @cached_property
    def spots(self) -> dict[str, Spot]:
        spots: dict[str, Spot] = {}
        taken: set[Tile] = set()
        for id_, spec in self._scenario.things.items():
            spots[id_] = self._spot(id_, spec, taken)
            taken.add(spots[id_].tile)
        return spots

    def password(self, thing: str, length: int) -> list[str]:
        return [self._word(thing, number) for number in range(1, length + 1)]

    def clue_text(self, clue: Clue) -> str:
        if clue.location:
            place, (x, y) = self.spots[clue.location]
            return f"{clue.location} is at ({x}, {y})" + (f" in {place}." if place else ".")
        word = self._word(str(clue.password), clue.word)
        return f'Word {clue.word} of the password of {clue.password} is "{word}".'

    def _word(self, thing: str, number: int) -> str:
        return pick(self._seed, 0, thing, f"word {number}", PASSWORD_WORDS)

    def _area(self, name: str) -> _Area:
        if name not in self._areas:
            place = self._scenario.map.places[name]
            middle, radius = (place.x, place.y), place.radius
            gates = tuple([tile for tile in self._gates if within(middle, tile, radius)])
            self._areas[name] = _area_of(self.grid, middle, radius, gates)
        return self._areas[name]

    def _spot(self, id_: str, spec: Placement, taken: set[Tile]) -> Spot:
        where = spec.at or pick(self._seed, 0, spec.name, "place", spec.at_one_of)
        if not isinstance(where, str):
            return Spot(None, where)
        if isinstance(spec, GateSpec):
            return Spot(where, self.middle(where))
        area = self._area(where)
        free = list(filterfalse(taken.__contains__, area.between))
        free = free or [tile for tile in area.tiles if tile not in taken]
        return Spot(where, pick(self._seed, 0, id_, "tile", free or area.tiles))
