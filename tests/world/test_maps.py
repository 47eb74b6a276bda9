"""What task authors rely on in every shipped map."""

from itertools import combinations

import pytest

from engine.world.pathfinding import grid_of
from engine.world.tiles import map_names, shipped_map, within

pytestmark = pytest.mark.parametrize("name", map_names())

# Only a portal leads to these.
OFFSHORE = {"saltreach": {"Ash Beach", "Smoking Peak", "Wild Grove", "Lonely Rock"}}


def gaps_of(name):
    return {title: (p.x, p.y) for title, p in shipped_map(name).places.items() if not p.radius}


def reached(name, shut=()):
    """The places, gaps aside, that a seat can walk to from the map's first place."""
    world = shipped_map(name)
    grid = grid_of(world.rows)
    middles = {title: (p.x, p.y) for title, p in world.places.items() if p.radius}
    region = grid.region(next(iter(middles.values())), grid.without(shut))
    return {title for title, middle in middles.items() if grid.has(region, middle)}


def test_every_place_can_be_walked_to_unless_it_is_offshore(name):
    places = shipped_map(name).places.keys() - gaps_of(name).keys()
    assert places - reached(name) == OFFSHORE.get(name, set())


def test_no_places_overlap(name):
    for (one, a), (other, b) in combinations(shipped_map(name).places.items(), 2):
        assert not within((a.x, a.y), (b.x, b.y), a.radius + b.radius), f"{one} meets {other}"


def test_no_wall_splits_a_place(name):
    world = shipped_map(name)
    grid = grid_of(world.rows)
    for title, place in world.places.items():
        span = range(-place.radius, place.radius + 1)
        square = [(place.x + dx, place.y + dy) for dx in span for dy in span]
        ground = grid.ground & grid.bits(tile for tile in square if place.holds(*tile))
        assert grid.region((place.x, place.y), ground) == ground, title


def test_nobody_can_walk_round_a_gate_without_using_another_gap(name):
    grid, gaps = grid_of(shipped_map(name).rows), gaps_of(name)
    all_shut = grid.without(gaps.values())
    assert len(gaps) >= 2
    for title, (x, y) in gaps.items():
        sides = [
            t for t in [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)] if grid.has(all_shut, t)
        ]
        assert len(sides) == 2, f"{title} is not one tile wide"
        assert not grid.has(grid.region(sides[0], all_shut), sides[1]), f"{title} shuts nothing off"
