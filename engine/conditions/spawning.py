"""`random-spawn`: each seat starts on a tile that it could have walked to from its own start."""

from engine.world.chance import pick
from engine.world.layout import Layout
from engine.world.rules import SIGHT
from engine.world.scenario import Scenario
from engine.world.tiles import Tile, within


def with_random_starts(scenario: Scenario, seed: int) -> Scenario:
    """A seat that starts knocked out is part of the task's setting, and stays where it lies."""
    layout = Layout(scenario, seed)
    ground = layout.all_shut & ~layout.grid.bits(_unfair_tiles(scenario, layout))
    seats, tiles = dict(scenario.seats), dict[int, list[Tile]]()
    for seat, spec in scenario.seats.items():
        area = layout.grid.region(layout.stand(seat, spec.at), layout.all_shut) & ground
        if area not in tiles:
            tiles[area] = layout.grid.tiles(area)
        stays = spec.knocked_out or not area
        at = spec.at if stays else pick(seed, 0, seat, "spawn", tiles[area])
        seats[seat] = spec.model_copy(update={"at": at, "count": 1})
    return scenario.rewritten(seats=seats)


def _unfair_tiles(scenario: Scenario, layout: Layout) -> list[Tile]:
    """Where a start would meet a checkpoint, hold a plate, uncover a secret or begin a fight."""
    goal = scenario.task.goal
    tiles = [t for point in goal if point.kind == "reached" for t in layout.tiles_of(point.subject)]
    sought = {i for p in goal if p.kind == "discovered" for i in scenario.things_called(p.subject)}
    for id_, spec in scenario.things.items():
        x, y = middle = layout.spots[id_].tile
        radius = SIGHT if spec.hidden or spec.kind == "monster" or id_ in sought else 0
        span = range(-radius, radius + 1)
        square = ((x + dx, y + dy) for dx in span for dy in span)
        tiles += [t for t in square if within(middle, t, radius) and scenario.map.walkable(*t)]
    return tiles
