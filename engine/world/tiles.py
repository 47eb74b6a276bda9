"""Maps: rows of terrain, and named places. The shipped ones are in maps/."""

from collections import defaultdict
from functools import cache, cached_property
from math import isqrt
from pathlib import Path
from typing import Annotated, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from engine.world.rules import Amount
from engine.yamlfile import Data, read_yaml

MAX_SIDE = 512
MAPS = Path(__file__).with_name("maps")

Tile = tuple[int, int]


class Terrain(NamedTuple):
    name: str
    walkable: bool


TERRAIN = {
    ".": Terrain("grass", True),
    ",": Terrain("forest", True),
    '"': Terrain("field", True),
    ":": Terrain("sand", True),
    ";": Terrain("marsh", True),
    "'": Terrain("gravel", True),
    "*": Terrain("snow", True),
    "=": Terrain("road", True),
    "+": Terrain("bridge", True),
    "_": Terrain("floor", True),
    "~": Terrain("water", False),
    "#": Terrain("wall", False),
    "^": Terrain("mountain", False),
    "T": Terrain("thicket", False),
}


class Place(Data):
    """A named circle of tiles around `x`, `y`."""

    x: Amount
    y: Amount
    radius: Annotated[Amount, Field(le=20)] = 4

    def holds(self, x: int, y: int) -> bool:
        return within((self.x, self.y), (x, y), self.radius)


def _split_rows(rows: object) -> object:
    return rows.split() if isinstance(rows, str) else rows


class Map(Data):
    """A map of up to 512x512 tiles. x runs east and y south."""

    title: str
    places: dict[str, Place] = Field(max_length=500)
    # One sign a tile. Walkable: `.` grass, `,` forest, `"` field, `:` sand, `;` marsh, `'` gravel,
    # `*` snow, `=` road, `+` bridge, `_` floor. Blocked: `~` water, `#` wall, `^` mountain, `T`
    # thicket.
    rows: Annotated[tuple[str, ...], BeforeValidator(_split_rows), Field(min_length=1)]

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        if max(len(self.rows), len(self.rows[0])) > MAX_SIDE:
            raise ValueError(f"A map is at most {MAX_SIDE}x{MAX_SIDE} tiles")
        for y, row in enumerate(self.rows):
            if len(row) != len(self.rows[0]):
                raise ValueError(f"Row {y} has {len(row)} tiles, but row 0 has {len(self.rows[0])}")
            if unknown := set(row) - TERRAIN.keys():
                raise ValueError(f"Row {y} holds `{min(unknown)}`, which is no terrain")
        for name, place in self.places.items():
            if not self.walkable(place.x, place.y):
                raise ValueError(f"The middle of {name} is not a tile that seats can stand on")
        return self

    @cached_property
    def places_by_row(self) -> dict[int, list[tuple[str, int, int]]]:
        """The places that reach into each row, with their first and last columns there."""
        rows = defaultdict(list)
        for name, p in self.places.items():
            for y in range(p.y - p.radius, p.y + p.radius + 1):
                half = isqrt(p.radius**2 - (y - p.y) ** 2)
                rows[y].append((name, p.x - half, p.x + half))
        return dict(rows)

    def terrain(self, x: int, y: int) -> Terrain | None:
        inside = 0 <= y < len(self.rows) and 0 <= x < len(self.rows[0])
        return TERRAIN[self.rows[y][x]] if inside else None

    def walkable(self, x: int, y: int) -> bool:
        terrain = self.terrain(x, y)
        return terrain is not None and terrain.walkable


def within(a: Tile, b: Tile, radius: int) -> bool:
    """Whether two tiles are at most `radius` apart in a straight line."""
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 <= radius * radius


def steps_between(a: Tile, b: Tile) -> int:
    """Steps between two tiles on open ground."""
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def map_names() -> list[str]:
    return sorted(path.stem for path in MAPS.glob("*.yaml"))


@cache
def shipped_map(name: str) -> Map:
    """Load one of `map_names()`."""
    return read_yaml(MAPS / f"{name}.yaml").parse(Map)
