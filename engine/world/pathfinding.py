"""Shortest walks.

A set of tiles is one big integer with a bit for each tile, so a breadth-first search widens its
whole frontier with three shifts. Each row has one spare, blocked bit, which stops wrap-around.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from engine.world.tiles import TERRAIN, Tile

_BITS = str.maketrans({sign: str(int(terrain.walkable)) for sign, terrain in TERRAIN.items()})
# The search keeps a set of tiles for each step that it gives, so long walks are found in parts.
_STRIDES_AHEAD = 8


class Route(NamedTuple):
    """The next steps of a walk, and how many are left after them."""

    steps: list[Tile]
    left: int


class TileGrid:
    """Searches one map. Parameters named `ground`, `goal` and `tiles` are sets of tiles as bits."""

    def __init__(self, rows: tuple[str, ...]) -> None:
        self._pitch = len(rows[0]) + 1
        self.ground = int("0".join(row.translate(_BITS) for row in rows)[::-1], 2)

    def bits(self, tiles: Iterable[Tile]) -> int:
        found = 0
        for x, y in tiles:
            if x >= 0 and y >= 0:
                found |= 1 << (y * self._pitch + x)
        return found

    def has(self, tiles: int, tile: Tile) -> bool:
        x, y = tile
        return 0 <= x < self._pitch and y >= 0 and bool(tiles >> (y * self._pitch + x) & 1)

    def tiles(self, tiles: int) -> list[Tile]:
        bits = enumerate(reversed(f"{tiles:b}"))
        return [(index % self._pitch, index // self._pitch) for index, bit in bits if bit == "1"]

    def without(self, blocked: Iterable[Tile]) -> int:
        return _minus(self.ground, self.bits(blocked))

    def beside(self, tile: Tile, ground: int) -> int:
        """The tiles from which `tile` is in reach. Nobody reaches through the corner of a wall."""
        centre = self.bits([tile])
        row = centre | centre << 1 | centre >> 1
        around = row | row << self._pitch | row >> self._pitch
        sides = self._widen(centre) & ground
        return (centre | sides | self._widen(sides)) & around & ground

    def route(
        self, start: Tile, goal: int, aim: Tile, ground: int, stride: int, limit: int | None = None
    ) -> Route | None:
        """The first `stride` steps of a shortest walk into `goal`, or None if there is none."""
        here = self.bits([start])
        if here & goal:
            return Route([], 0)
        rings: deque[int] = deque(maxlen=stride)
        for distance, ring in enumerate(self._rings(goal & ground, ground | here)):
            if ring & here:
                steps = list(self._descend(start, aim, reversed(rings)))
                return Route(steps, distance - len(steps))
            if distance == limit:
                break
            rings.append(ring)
        return None

    def distances(self, origin: Tile, tiles: Iterable[Tile], ground: int) -> dict[Tile, int]:
        """Steps from `origin` to each of the tiles that can be reached."""
        wanted = self.bits(tiles)
        found = {}
        for distance, ring in enumerate(self._rings(self.bits([origin]), ground)):
            while met := ring & wanted:
                index = met.bit_length() - 1
                found[index % self._pitch, index // self._pitch] = distance
                wanted ^= 1 << index
            if not wanted:
                break
        return found

    def region(self, origin: Tile, ground: int) -> int:
        return sum(self._rings(self.bits([origin]), ground))

    def _widen(self, tiles: int) -> int:
        """Two diagonal steps make a diamond of four tiles, which is then moved up a row."""
        pair = tiles | tiles << self._pitch - 1
        return (pair | pair << self._pitch + 1) >> self._pitch

    def _rings(self, ring: int, ground: int) -> Iterator[int]:
        unseen = _minus(ground, ring)
        while ring:
            yield ring
            ring = self._widen(ring) & unseen
            unseen ^= ring

    def _descend(self, start: Tile, aim: Tile, rings: Iterable[int]) -> Iterator[Tile]:
        """Among equally short walks, take the one that heads straightest for `aim`."""
        (x, y), (aim_x, aim_y), pitch = start, aim, self._pitch
        for ring in rings:
            dx, dy = (1 if aim_x >= x else -1), (1 if aim_y >= y else -1)
            if (aim_y - y) * dy > (aim_x - x) * dx:
                moves = (0, dy), (dx, 0), (-dx, 0), (0, -dy)
            else:
                moves = (dx, 0), (0, dy), (0, -dy), (-dx, 0)
            for across, down in moves:
                if (index := (y + down) * pitch + x + across) >= 0 and ring >> index & 1:
                    break
            x, y = x + across, y + down
            yield x, y


def _minus(tiles: int, others: int) -> int:
    """Quicker than `& ~others`, since Python has to convert a negative number first."""
    return tiles ^ (tiles & others) if others else tiles


class Walker:
    """Finds one seat's routes. A walk of several turns is searched for once, not on each."""

    def __init__(self, grid: TileGrid) -> None:
        self._grid = grid
        # What it will be asked if the seat goes straight on, and the answer.
        self._expected: tuple[Tile, int, Tile, int] | None = None
        self._rest = Route([], 0)

    def route(self, start: Tile, goal: int, aim: Tile, ground: int, stride: int) -> Route | None:
        """Like `TileGrid.route`, but reuses the last search if the seat is still following it."""
        steps, left = self._rest
        if (start, goal, aim, ground) != self._expected or (left and len(steps) < stride):
            found = self._grid.route(start, goal, aim, ground, _STRIDES_AHEAD * stride)
            if found is None:
                return None
            steps, left = found
        now, later = steps[:stride], steps[stride:]
        self._expected = now[-1] if now else start, goal, aim, ground
        self._rest = Route(later, left)
        return Route(now, left + len(later))


@lru_cache(maxsize=8)
def grid_of(rows: tuple[str, ...]) -> TileGrid:
    return TileGrid(rows)
