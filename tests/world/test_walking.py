import random
from collections import deque

from hypothesis import given
from hypothesis import strategies as st

from engine.world.pathfinding import Pathfinder, TileGrid, Walker
from engine.world.tiles import steps_between
from tests.worlds import Table

GATE = {"gate": "door", "at": "Door"}


def plain_distances(rows, start):
    found, queue = {start: 0}, deque([start])
    while queue:
        x, y = queue.popleft()
        for nx, ny in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            inside = 0 <= ny < len(rows) and 0 <= nx < len(rows[0])
            if inside and rows[ny][nx] == "." and (nx, ny) not in found:
                found[nx, ny] = found[x, y] + 1
                queue.append((nx, ny))
    return found


@given(st.lists(st.text("...#", min_size=7, max_size=7), min_size=1, max_size=7), st.data())
def test_routes_are_as_short_as_a_plain_search_finds(rows, data):
    rows = ("." + rows[0][1:], *rows[1:])
    tiles = [(x, y) for y, row in enumerate(rows) for x, sign in enumerate(row) if sign == "."]
    start, goal = (data.draw(st.sampled_from(tiles)) for _ in range(2))
    paths, expected = Pathfinder(TileGrid(rows), ()), plain_distances(rows, start)
    assert paths.distances(start, tiles) == expected
    route = paths.route(start, goal, stride=4, beside=False)
    if goal not in expected:
        assert route is None
        return
    assert len(route.steps) == min(4, expected[goal])
    assert len(route.steps) + route.left == expected[goal]
    walk = [start, *route.steps]
    assert all(
        steps_between(a, b) == 1 and b in tiles for a, b in zip(walk, route.steps, strict=False)
    )
    assert plain_distances(rows, walk[-1])[goal] == route.left


@given(st.lists(st.text(".....#", min_size=12, max_size=12), min_size=1, max_size=12), st.data())
def test_a_walk_that_is_kept_between_turns_is_the_one_that_a_new_search_finds(rows, data):
    grid = TileGrid(("." + rows[0][1:], *rows[1:]))
    any_tile = st.sampled_from(grid.tiles(grid.ground))
    walker, here = Walker(grid), data.draw(any_tile)
    for aim, shut, stride, turns in data.draw(
        st.lists(st.tuples(any_tile, any_tile, st.integers(1, 3), st.integers(1, 12)), max_size=4)
    ):
        for turn in range(turns):
            # A gate shuts in mid-walk.
            blocked = [shut] * (turn >= turns - 2)
            route = walker.route(here, aim, stride, beside=False, blocked=blocked)
            assert route == Pathfinder(grid, blocked).route(here, aim, stride, beside=False)
            here = route.steps[-1] if route and route.steps else here


def test_a_walk_that_needs_no_search_is_the_one_that_a_search_finds():
    chance = random.Random(0)
    for _ in range(30):
        grid = TileGrid(tuple("".join(chance.choices("......#", k=8)) for _ in range(8)))
        paths = Pathfinder(grid, ())
        for _ in range(100):
            start, aim = chance.choice(grid.tiles(grid.ground)), divmod(chance.randrange(64), 8)
            beside = chance.random() < 0.5 or not grid.has(grid.ground, aim)
            stride, limit = chance.randint(1, 9), chance.choice((None, 0, 3, 6))
            searched = paths._search(start, aim, stride, beside, limit)
            assert paths.route(start, aim, stride, beside=beside, limit=limit) == searched


def test_distances_do_not_depend_on_what_was_asked_before():
    chance = random.Random(0)
    for _ in range(20):
        rows = tuple("".join(chance.choices("..#", k=7)) for _ in range(7))
        grid = TileGrid(("." * 7,) * 7)
        tiles = [(x, y) for x, y in grid.tiles(grid.ground) if rows[y][x] == "."]
        paths = Pathfinder(grid, {*grid.tiles(grid.ground)} - {*tiles})
        for origin in tiles:
            assert paths.distances(origin, tiles) == plain_distances(rows, origin)


def test_nobody_reaches_through_the_corner_of_a_wall():
    grid = TileGrid((".#", "#."))
    assert not grid.has(grid.beside((1, 1), grid.ground), (0, 0))


def test_a_far_target_gives_progress_and_says_how_far_is_left():
    table = Table({"a": {"at": [0, 0]}})
    step = table.act("a", "move_character", x=25, y=0)
    assert (step.outcome, table.things["a"].tile) == ("walking", (10, 0))
    assert "steps left to (25, 0): 15" in step.result
    assert step.delta.paths == {"a": [(x, 0) for x in range(1, 11)]}


def test_names_ignore_case_and_spacing():
    table = Table({"a": {}}, [{"node": "iron_vein", "at": "Grove"}])
    assert table.do("a", "move_character", target="  gROVE").result == "You arrived at Grove."
    table.do("a", "move_character", target="Camp")
    assert "iron_vein-1" in table.do("a", "move_character", target="Iron Vein 1").result


def test_a_move_that_cannot_be_made_says_why():
    table = Table({"a": {}, "b": {"at": "Grove"}})
    assert "Did you mean `Grove`?" in table.refusal("a", "move_character", target="Groove")
    assert "b is not in sight" in table.refusal("a", "move_character", target="b")
    assert "is water" in table.refusal("a", "move_character", x=0, y=19)
    assert "off the map" in table.refusal("a", "move_character", x=-1, y=10**30)
    assert "no way on foot" in table.refusal("a", "move_character", target="Island")
    assert "both `x` and `y`" in table.refusal("a", "move_character", x=3)
    assert "already at Camp" in table.refusal("a", "move_character", target="Camp")


def test_a_seat_learns_of_a_shut_gate_only_by_seeing_it():
    table = Table({"a": {}}, [GATE])
    while (step := table.act("a", "move_character", target="Yard")).outcome == "walking":
        assert table.things["a"].x < 45
    assert step.result == "Refused. door is shut and bars the way to Yard."
    assert "door" in table.world.sight.of["a"]
    table.do("a", "interact", target="door")
    table.do("a", "move_character", target="Yard")


def test_a_hidden_thing_cannot_be_named_until_it_is_seen():
    pile = {"pile": "cache", "at": "Grove", "hidden": True, "holds": {"coin": 2}}
    table = Table({"a": {}}, [pile])
    unseen = table.refusal("a", "interact", target="cache")
    assert unseen == table.refusal("a", "interact", target="xxxxx").replace("xxxxx", "cache")
    table.do("a", "move_character", target="Grove")
    table.do("a", "move_character", target="Camp")
    assert table.do("a", "interact", target="cache").result == "You took 2 coin from cache."


def test_a_clue_of_its_own_lets_a_seat_name_a_hidden_thing():
    pile = {"pile": "cache", "at": "Grove", "hidden": True, "holds": {"coin": 2}}
    table = Table({"a": {"knows": [{"location": "cache"}]}, "b": {}}, [pile])
    assert "give `x` and `y`" in table.refusal("b", "move_character", target="cache")
    assert table.do("a", "interact", target="cache").result == "You took 2 coin from cache."


def test_a_portal_crosses_water():
    table = Table({"a": {}}, [{"portal": "arch", "at": "Camp", "to": "Island"}])
    table.do("a", "interact", target="arch")
    assert table.game.observe("a").place == "Island"


def test_a_seat_that_has_found_every_way_shut_is_told_so_and_does_not_swing_between_them():
    rows = ["." * 20 + ("_" if y in (2, 38) else "#") + "." * 10 for y in range(41)]
    places = {"Camp": {"x": 4, "y": 15, "radius": 2}, "Yard": {"x": 26, "y": 15, "radius": 2}}
    gates = [{"gate": "north", "at": [20, 2]}, {"gate": "south", "at": [20, 38]}]
    world = {"title": "Two doors", "places": places, "rows": rows}
    table = Table({"ann": {}}, gates, map=world)
    results = [table.act("ann", "move_character", target="Yard").result for _ in range(15)]
    assert results[-3:] == ["Refused. south is shut and bars the way to Yard."] * 3
