"""Lays out an instance's map. Nobody walks on it, so it has no effect on play."""

import math
from collections import defaultdict

from engine.families.family import Puzzle
from engine.world.placements import OwnedSpec, PoolSpec, TentSpec, WorkshopSpec
from engine.world.tiles import Map, Tile

_MARGIN = 5
Point = tuple[float, float]


def lay_out(puzzle: Puzzle, title: str) -> tuple[Map, dict[str, Tile]]:
    """Return the map, and the tile of each seat and thing."""
    if puzzle.all(WorkshopSpec):
        points = _ring(puzzle)
    elif puzzle.all(TentSpec):
        points = _grid(puzzle)
    else:
        points = _rows(puzzle)
    left, top = (min(point[axis] for point in points.values()) - _MARGIN for axis in (0, 1))
    tiles = {id_: (round(x - left), round(y - top)) for id_, (x, y) in points.items()}
    width, height = (max(tile[axis] for tile in tiles.values()) + _MARGIN + 1 for axis in (0, 1))
    return Map(title=title, places={}, rows=("." * width,) * height), tiles


def _ring(puzzle: Puzzle) -> dict[str, Point]:
    """Seats in a ring, each with its workshops behind it."""
    points: dict[str, Point] = {}
    step = math.tau / len(puzzle.bags)
    for number, seat in enumerate(puzzle.bags):
        angle = number * step - math.pi / 2
        points[seat] = 7 * math.cos(angle), 7 * math.sin(angle)
        own = [id_ for id_, spec in puzzle.all(WorkshopSpec).items() if spec.owner == seat]
        radius = 12
        while own:
            room = int(radius * step * 0.75 / 4)
            row, own = own[:room], own[room:]
            for place, id_ in enumerate(row):
                turned = angle + (place - (len(row) - 1) / 2) * 4 / radius
                points[id_] = radius * math.cos(turned), radius * math.sin(turned)
            radius += 4
    for id_, pool in puzzle.all(PoolSpec).items():
        points[id_] = _middle([points[end] for end in pool.ends])
    return points


def _grid(puzzle: Puzzle) -> dict[str, Point]:
    """Seats on a grid. An open post lies between its two seats, and a closed one beside its own."""
    width = math.isqrt(len(puzzle.bags) - 1) + 1
    points: dict[str, Point] = {
        seat: (number % width * 10, number // width * 10) for number, seat in enumerate(puzzle.bags)
    }
    holders = defaultdict[str, list[Point]](list)
    for id_, tent in puzzle.all(TentSpec).items():
        x, y = points[tent.owner]
        points[id_] = x - 2, y - 2
        for post in tent.posts:
            holders[post].append((x, y))
    for tent in puzzle.all(TentSpec).values():
        x, y = points[tent.owner]
        corners = [(x + 3, y - 3), (x + 3, y + 3), (x - 3, y + 3)]
        for post in tent.posts:
            points[post] = _middle(holders[post]) if len(holders[post]) > 1 else corners.pop()
    return points


def _rows(puzzle: Puzzle) -> dict[str, Point]:
    """Seats in a ring, and below them what they own, in rows that wind to and fro."""
    step = math.tau / len(puzzle.bags)
    own = puzzle.all(OwnedSpec)
    width = max(4, math.isqrt(2 * len(own)))
    points: dict[str, Point] = {
        seat: ((width - 1) * 2.5 + 7 * math.sin(number * step), -10 - 7 * math.cos(number * step))
        for number, seat in enumerate(puzzle.bags)
    }
    for number, id_ in enumerate(puzzle.things):
        row, column = divmod(number, width)
        points[id_] = 5 * (width - 1 - column if row % 2 else column), 5 * row
    return points


def _middle(points: list[Point]) -> Point:
    return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)
