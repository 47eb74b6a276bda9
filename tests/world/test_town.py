"""The maps of generated tasks."""

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.families import FAMILIES
from engine.families.family import Rng
from engine.families.town import lay_out
from engine.families.tree_drawing import MAX_DEGREE, draw_tree


@settings(max_examples=40)
@given(picks=st.lists(st.integers(0, 1000), min_size=1, max_size=40))
def test_a_trees_edges_are_straight_and_meet_only_at_their_ends(picks):
    edges, room = [], ["0"] * MAX_DEGREE
    for node, pick in enumerate(picks, 1):
        edges.append((room.pop(pick % len(room)), str(node)))
        room += [str(node)] * (MAX_DEGREE - 1)
    cells = draw_tree(tuple(edges))
    used = list(cells.values())
    for a, b in edges:
        (x, y), (to_x, to_y) = sorted([cells[a], cells[b]])
        assert x == to_x or y == to_y
        used += [(i, y) for i in range(x + 1, to_x)] + [(x, i) for i in range(y + 1, to_y)]
    assert len(cells) == len(picks) + 1
    assert len(used) == len(set(used))


@pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)
def test_everything_has_its_own_tile_and_the_map_tells_only_the_level(family):
    for level in (family.min_level, family.levels[-2]):
        shown = []
        for seed in "ab":
            puzzle = family.generate(level, Rng(seed))
            map_, tiles = lay_out(puzzle, family.title)
            assert set(tiles) == {*puzzle.bags, *puzzle.things}
            assert all(a != b for a, b in combinations(tiles.values(), 2))
            assert {map_.rows[y][x] for x, y in tiles.values()} <= set("._=")
            shown.append((map_.rows, sorted(tiles[seat] for seat in puzzle.bags)))
        assert shown[0] == shown[1]
