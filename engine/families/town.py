"""Lays out an instance's map. Nobody walks on it, so it has no effect on play.

The terrain and the seats' places follow from the level alone, because a player is shown them.
"""

import math
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from engine.families.family import Puzzle
from engine.families.tree_drawing import MAX_DEGREE, draw_tree
from engine.world.placements import PoolSpec, TentSpec, WorkshopSpec
from engine.world.rng import draw
from engine.world.tiles import MAX_SIDE, Map, Tile

# Lengths are in tiles.
_MARGIN = 12
# The map is this much wider than high, so that it fills the widest stage.
_ASPECT = 3
_PIPE, _BENCH_PITCH = 4, 5
_CAMP_PITCH = 9, 7
_NOISE_CELL = 7


class _Plan(NamedTuple):
    """What is built, in a box from (0, 0) to `size`."""

    tiles: dict[str, Tile]
    size: Tile
    # The radius of the paved square at the west end, or 0 for none.
    square: int = 0
    roads: frozenset[Tile] = frozenset()


def lay_out(puzzle: Puzzle, title: str) -> tuple[Map, dict[str, Tile]]:
    """Return the map, and the tile of each seat and thing."""
    if len(puzzle.all(TentSpec)) == len(puzzle.bags):
        plan = _camp(puzzle)
    else:
        plan = _waterworks(puzzle) or _street(puzzle)
    map_, (left, top) = _countryside(title, plan.size, plan.square, plan.roads)
    return map_, {id_: (x + left, y + top) for id_, (x, y) in plan.tiles.items()}


def _beside_square(puzzle: Puzzle, field: Tile) -> tuple[_Plan, Tile]:
    """The seats round a square, and the corner of a field of this size to the east of it."""
    seats = len(puzzle.bags)
    radius = min(20, max(7, seats // 2, field[1] * 3 // 8))
    height = max(field[1], 2 * radius)
    angles = (math.tau * number / seats for number in range(seats))
    tiles = {
        # The small shift keeps an exact half from rounding either way.
        seat: (
            radius + round(radius * math.sin(angle) * 1.001),
            height // 2 - round(radius * math.cos(angle) * 1.001),
        )
        for seat, angle in zip(puzzle.bags, angles, strict=True)
    }
    corner = 2 * radius + 8, (height - field[1]) // 2
    return _Plan(tiles, (corner[0] + field[0], height), radius), corner


def _waterworks(puzzle: Puzzle) -> _Plan | None:
    """Workshops joined by straight pipes that never cross. None unless they form a tree."""
    shops, pools = puzzle.all(WorkshopSpec), puzzle.all(PoolSpec)
    if len(puzzle.things) != len(shops) + len(pools) or len(pools) != len(shops) - 1:
        return None
    if any(len(shop.pools) > MAX_DEGREE for shop in shops.values()):
        return None
    cells = draw_tree(tuple(pool.ends for pool in pools.values()))
    if len(cells) != len(shops):
        return None
    rows = max(1, round(len(shops) ** 0.55 - 0.7))
    field = (rows * 3 // 2) * _PIPE + 2, rows * _PIPE
    plan, corner = _beside_square(puzzle, field)

    def place(axis: int) -> dict[str, int]:
        span = max(cell[axis] for cell in cells.values())
        length = min(field[axis], span * (_PIPE + 2))
        start = corner[axis] + (field[axis] - length) // 2
        return {id_: start + cell[axis] * length // (span or 1) for id_, cell in cells.items()}

    xs, ys = place(0), place(1)
    plan.tiles.update({id_: (xs[id_], ys[id_]) for id_ in cells})
    for id_, pool in pools.items():
        plan.tiles[id_] = _middle([plan.tiles[end] for end in pool.ends])
    return plan


def _street(puzzle: Puzzle) -> _Plan:
    """Every thing in order, along a road that winds to and fro."""
    things = len(puzzle.things)
    rows = max(1, round(math.sqrt(things / 2)))
    columns = max(1, math.ceil(things / rows))
    field = (columns - 1) * _BENCH_PITCH, (rows - 1) * _BENCH_PITCH
    plan, (left, top) = _beside_square(puzzle, field)
    roads: set[Tile] = set()
    last = left, top
    for number, id_ in enumerate(puzzle.things):
        row, column = divmod(number, columns)
        column = columns - 1 - column if row % 2 else column
        x, y = plan.tiles[id_] = left + column * _BENCH_PITCH, top + row * _BENCH_PITCH
        roads.update((at, y) for at in range(min(x, last[0]), max(x, last[0]) + 1))
        roads.update((x, at) for at in range(last[1], y))
        last = x, y
    return plan._replace(roads=frozenset(roads))


def _camp(puzzle: Puzzle) -> _Plan:
    """Seats on a grid. An open post lies between its two seats, and a closed one beside its own."""
    numbers = {seat: number for number, seat in enumerate(puzzle.grid or puzzle.bags)}
    links = [] if isinstance(puzzle.links, str) else puzzle.links
    # On a grid, the longest link joins one row to the next.
    spans = (abs(numbers[a] - numbers[b]) for a, b in links)
    columns = max(spans, default=math.isqrt(2 * len(numbers)))
    across, down = _CAMP_PITCH
    tiles = {
        seat: (3 + number % columns * across, 2 + number // columns * down)
        for seat, number in numbers.items()
    }
    size = 3 + max(x for x, _ in tiles.values()), 2 + max(y for _, y in tiles.values())
    tents = puzzle.all(TentSpec)
    holders = defaultdict[str, list[Tile]](list)
    for tent in tents.values():
        for post in tent.posts:
            holders[post].append(tiles[tent.owner])
    for id_, tent in tents.items():
        x, y = tiles[tent.owner]
        tiles[id_] = x - 2, y - 2
        corners = [(x + 2, y - 2), (x - 2, y + 2), (x + 2, y + 2)]
        for post in tent.posts:
            is_own = len(holders[post]) == 1 and corners
            tiles[post] = corners.pop() if is_own else _middle(holders[post])
    return _Plan(dict.fromkeys(puzzle.things, (0, 0)) | tiles, size)


def _middle(tiles: list[Tile]) -> Tile:
    return sum(x for x, _ in tiles) // len(tiles), sum(y for _, y in tiles) // len(tiles)


@lru_cache(maxsize=32)
def _countryside(title: str, size: Tile, square: int, roads: frozenset[Tile]) -> tuple[Map, Tile]:
    """A clearing of this size among woods, fields and ponds, and the clearing's corner."""
    height = size[1] + 2 * _MARGIN + 1
    width = min(MAX_SIDE, max(size[0] + 3 * _MARGIN, (size[1] + _MARGIN) * _ASPECT))
    left, top = (width - size[0]) // 2, _MARGIN
    edges, kinds = (_noise(f"{title} {name}", width, height) for name in ("edge", "kind"))

    def sign(column: int, row: int) -> str:
        x, y = column - left, row - top
        from_square = (x - square) ** 2 + (y - size[1] // 2) ** 2
        if square and from_square <= (square + 2) * (square + 3):
            return "~" if square > 8 and from_square * 14 <= square**2 else "_"
        if (x, y) in roads:
            return "="
        outside = max(0, -x, x - size[0]) ** 2 + max(0, -y, y - size[1]) ** 2
        depth = math.isqrt(outside) - 2 - edges[row][column] // 25
        if depth <= 0:
            return "."
        if (kind := kinds[row][column]) < 24:
            return "~" if depth > 1 else "."
        if kind > 74:
            return '"'
        return "T" if depth > 1 and 30 < kind < 66 and (column * 7 + row * 13) % 5 else ","

    rows = tuple("".join(sign(column, row) for column in range(width)) for row in range(height))
    return Map(title=title, places={}, rows=rows), (left, top)


def _noise(key: str, width: int, height: int) -> list[list[int]]:
    """Smooth values from 0 to 99, by row and column. Whole numbers are alike on every machine."""
    side = _NOISE_CELL
    corners = [
        [draw(x, y, key, "terrain", 100) for x in range(width // side + 2)]
        for y in range(height // side + 2)
    ]

    def blend(values: list[int], at: int) -> int:
        cell, part = divmod(at, side)
        return (values[cell] * (side - part) + values[cell + 1] * part) // side

    columns = [list(column) for column in zip(*corners, strict=True)]
    lines = [[blend(column, y) for column in columns] for y in range(height)]
    return [[blend(line, x) for x in range(width)] for line in lines]
