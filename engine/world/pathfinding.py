"""Shortest walks.

Most walks meet nothing on their way, and need no search. For the others, a set of tiles is one big
integer with a bit for each tile, so a breadth-first search widens its whole frontier with three
shifts. Each row has one spare, blocked bit, which stops wrap-around.
"""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

import msgspec

from engine.world.tiles import TERRAIN, Tile, steps_between

_BITS = str.maketrans({sign: str(int(terrain.walkable)) for sign, terrain in TERRAIN.items()})
# The search keeps a set of tiles for each step that it gives, so long walks are found in parts.
_STRIDES_AHEAD = 8
# The four steps, best first. By whether the aim lies east, lies south, and is further up or down
# than across.
_MOVES = [
    [
        (((dx, 0), (0, dy), (0, -dy), (-dx, 0)), ((0, dy), (dx, 0), (-dx, 0), (0, -dy)))
        for dy in (-1, 1)
    ]
    for dx in (-1, 1)
]


class Route(msgspec.Struct):
    """The next steps of a walk, and how many are left after them."""

    steps: list[Tile]
    left: int


class TileGrid:
    """One map. Parameters named `ground` and `tiles` are sets of tiles as bits."""

    def __init__(self, rows: tuple[str, ...]) -> None:
        self.pitch = len(rows[0]) + 1
        self.size = self.pitch * len(rows)
        self.ground = int("0".join(row.translate(_BITS) for row in rows)[::-1], 2)
        self.rows = [int(row.translate(_BITS)[::-1], 2) for row in rows]

    def bits(self, tiles: Iterable[Tile]) -> int:
        found = 0
        for x, y in tiles:
            if x >= 0 and y >= 0:
                found |= 1 << (y * self.pitch + x)
        return found

    def has(self, tiles: int, tile: Tile) -> bool:
        x, y = tile
        return 0 <= x < self.pitch and y >= 0 and bool(tiles >> (y * self.pitch + x) & 1)

    def tiles(self, tiles: int) -> list[Tile]:
        bits = enumerate(reversed(f"{tiles:b}"))
        return [(index % self.pitch, index // self.pitch) for index, bit in bits if bit == "1"]

    def without(self, blocked: Iterable[Tile]) -> int:
        return _minus(self.ground, self.bits(blocked))

    def beside(self, tile: Tile, ground: int) -> int:
        """The tiles from which `tile` is in reach. Nobody reaches through the corner of a wall."""
        centre = self.bits([tile])
        row = centre | centre << 1 | centre >> 1
        around = row | row << self.pitch | row >> self.pitch
        return sum(islice(self.rings(centre, ground & around), 3)) & ground

    def region(self, origin: Tile, ground: int) -> int:
        return sum(self.rings(self.bits([origin]), ground))

    def rings(self, tiles: int, ground: int) -> Iterator[int]:
        """The tiles, then those that are one step from them, then two, and so on."""
        ring, unseen, pitch = tiles, _minus(ground, tiles), self.pitch
        while ring:
            yield ring
            # Two diagonal steps make a diamond of four tiles, which is then moved up a row.
            pair = ring | ring << pitch - 1
            ring = (pair | pair << pitch + 1) >> pitch & unseen
            unseen ^= ring


def _minus(tiles: int, others: int) -> int:
    """Quicker than `& ~others`, since Python has to convert a negative number first."""
    return tiles ^ (tiles & others) if others else tiles


class Pathfinder:
    """Finds walks on a map while some of its tiles are blocked. Tiles must be on the map."""

    def __init__(self, grid: TileGrid, blocked: Collection[Tile]) -> None:
        self._grid, self._pitch = grid, grid.pitch
        self._ground = grid.without(blocked)
        # A byte a tile, since to read one bit of a big integer copies the rest.
        self._is_open = f"{self._ground:0{grid.size}b}".encode()[::-1].replace(b"0", b"\0")
        self._rows = [*grid.rows]
        for x, y in blocked:
            self._rows[y] &= ~(1 << x)
        # The regions that a search went through in vain. Each is listed once, and none overlap.
        self._regions: list[int] = []

    def route(
        self, start: Tile, aim: Tile, stride: int, *, beside: bool, limit: int | None = None
    ) -> Route | None:
        """The first `stride` steps of a shortest walk, or None if none has at most `limit` steps.

        It ends in reach of `aim` if that is blocked or with `beside`, and otherwise on it.
        """
        beside = beside or not self._is_open[aim[1] * self._pitch + aim[0]]
        if (steps := self._direct_route(start, aim, beside)) is None:
            return self._search(start, aim, stride, beside, limit)
        if limit is not None and len(steps) > limit:
            return None
        return Route(steps[:stride], max(len(steps) - stride, 0))

    def distances(self, origin: Tile, tiles: Iterable[Tile]) -> dict[Tile, int]:
        """Steps from `origin` to each of the tiles that can be reached."""
        found, hidden, last, behind = {}, [], origin, 0
        for least, tile in sorted([(steps_between(origin, tile), tile) for tile in set(tiles)]):
            # They mostly lie along one walk, so the way to one is the start of the way to the next.
            via = last if behind + steps_between(last, tile) == least else origin
            if tile == origin or self._is_direct(tile, via):
                found[tile], last, behind = least, tile, least
            else:
                hidden.append(tile)
        return found | self._searched_distances(origin, hidden) if hidden else found

    def _is_direct(self, a: Tile, b: Tile) -> bool:
        """Whether some walk between the two tiles is as short as on open ground."""
        (x, y), (last_x, last_y) = (a, b) if a < b else (b, a)
        reached = 1 << x
        for row in self._rows[y : last_y + 1] if y < last_y else self._rows[last_y : y + 1][::-1]:
            reached &= row
            # The carry of the sum runs east from each tile, up to the next that is blocked.
            reached |= (reached + row ^ row) & row
        return bool(reached >> last_x & 1)

    def _direct_route(self, start: Tile, aim: Tile, beside: bool) -> list[Tile] | None:
        """The walk that `_search` would find, if it is as short as on open ground."""
        if start == aim and not beside:
            return []
        if (tiles := self._approach(start, aim)) is None:
            return None
        if not beside:
            return [*tiles[1:], aim]
        if start[0] == aim[0] or start[1] == aim[1]:
            return tiles[1:]
        # From any other side, the nearest tile in reach is the one at the aim's corner.
        x, y = tiles[-2]
        return tiles[1:-1] if x != aim[0] and y != aim[1] else None

    def _approach(self, start: Tile, aim: Tile) -> list[Tile] | None:
        """The tiles from `start` to one step before `aim`, or None at a dead end.

        Each step comes closer, and shortens the longer side of the way if it can.
        """
        (x, y), is_open = start, self._is_open
        across, down = abs(aim[0] - x), abs(aim[1] - y)
        dx, dy = (1 if aim[0] >= x else -1), (1 if aim[1] >= y else -1)
        index, row, tiles = y * self._pitch + x, dy * self._pitch, [start]
        if not is_open[index]:
            return None
        for _ in range(across + down - 1):
            if across and is_open[index + dx] and (across >= down or not is_open[index + row]):
                x, across, index = x + dx, across - 1, index + dx
            elif down and is_open[index + row]:
                y, down, index = y + dy, down - 1, index + row
            else:
                return None
            tiles.append((x, y))
        return tiles

    def _search(
        self, start: Tile, aim: Tile, stride: int, beside: bool, limit: int | None
    ) -> Route | None:
        grid = self._grid
        here = grid.bits([start])
        goal = grid.beside(aim, self._ground) if beside else grid.bits([aim])
        rings: deque[int] = deque(maxlen=stride)
        least = steps_between(start, aim) - 2
        for distance, ring in enumerate(grid.rings(goal, self._ground | here)):
            if distance >= least and ring & here:
                steps = self._descend(start, aim, reversed(rings))
                return Route(steps, distance - len(steps))
            if distance == limit:
                break
            rings.append(ring)
        return None

    def _searched_distances(self, origin: Tile, tiles: list[Tile]) -> dict[Tile, int]:
        grid, found = self._grid, {}
        here, wanted = grid.bits([origin]), grid.bits(tiles)
        for region in self._regions:
            if region & here:
                wanted &= region
        least = min([steps_between(origin, tile) for tile in tiles])
        for distance, ring in enumerate(grid.rings(here, self._ground)):
            while distance >= least and (met := ring & wanted):
                index = met.bit_length() - 1
                found[index % self._pitch, index // self._pitch] = distance
                wanted ^= 1 << index
            if not wanted:
                return found
        if here & self._ground:
            self._regions.append(grid.region(origin, self._ground))
        return found

    def _descend(self, start: Tile, aim: Tile, rings: Iterable[int]) -> list[Tile]:
        """Among equally short walks, take the one that heads straightest for `aim`."""
        (x, y), (aim_x, aim_y), pitch, steps = start, aim, self._pitch, []
        for ring in rings:
            for across, down in _MOVES[aim_x >= x][aim_y >= y][abs(aim_y - y) > abs(aim_x - x)]:
                if (index := (y + down) * pitch + x + across) >= 0 and ring >> index & 1:
                    break
            x, y = x + across, y + down
            steps.append((x, y))
        return steps


class Walker:
    """Finds one seat's routes. A walk of several turns is searched for once, not on each."""

    def __init__(self, grid: TileGrid) -> None:
        self._grid = grid
        # What it will be asked if the seat goes straight on, and the answer.
        self._expected: tuple[Tile, Tile, bool, Sequence[Tile]] | None = None
        self._steps: list[Tile] = []
        self._left = 0

    def route(
        self, start: Tile, aim: Tile, stride: int, *, beside: bool, blocked: Sequence[Tile] = ()
    ) -> Route | None:
        """Like `Pathfinder.route`, but reuses the last search if the seat is still following it."""
        steps, left = self._steps, self._left
        if (start, aim, beside, blocked) != self._expected or (left and len(steps) < stride):
            paths = pathfinder(self._grid, *blocked)
            if (found := paths.route(start, aim, _STRIDES_AHEAD * stride, beside=beside)) is None:
                return None
            steps, left = found.steps, found.left
        now, self._steps, self._left = steps[:stride], steps[stride:], left
        self._expected = now[-1] if now else start, aim, beside, blocked
        return Route(now, left + len(self._steps))


@lru_cache(maxsize=8)
def grid_of(rows: tuple[str, ...]) -> TileGrid:
    return TileGrid(rows)


@lru_cache(maxsize=64)
def pathfinder(grid: TileGrid, *blocked: Tile) -> Pathfinder:
    return Pathfinder(grid, blocked)
