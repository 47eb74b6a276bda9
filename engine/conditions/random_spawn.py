"""`random-spawn`: each seat starts on a drawn tile, and only where the task can still be won.

A task's budget, deadlines and dangers are set for its own starts, so many far starts lose it
before anyone acts.
"""

from engine.conditions.part import WinCheck
from engine.world.layout import WorldLayout
from engine.world.rng import pick
from engine.world.rules import SIGHT
from engine.world.scenario import Scenario
from engine.world.tiles import Tile, within

# For each attempt: how far from its own start a seat may be put, in tiles. None is anywhere.
_RADII = (None, None, None, 40, 40, 40, 20, 20, 20, 10, 10, 10, 5, 5, 5)
# For a task that is not known to be winnable at all: about one turn's walk.
_UNPROVEN_RADIUS = 10


def with_random_starts(scenario: Scenario, seed: int, can_be_won: WinCheck) -> Scenario:
    """The task with the first drawn starts that can be won, or its own starts if none can."""
    ground = _Ground(scenario, seed)
    for attempt, radius in enumerate(_RADII):
        if can_be_won(drawn := ground.draw(attempt, radius), seed):
            return drawn
        if not attempt and not can_be_won(scenario, seed):
            return ground.draw(attempt, _UNPROVEN_RADIUS)
    return scenario.rewritten()


class _Ground:
    """The tiles on which each seat may start: those that it could walk to from its own start."""

    def __init__(self, scenario: Scenario, seed: int) -> None:
        self._scenario, self._seed = scenario, seed
        layout = WorldLayout(scenario, seed)
        fair = layout.all_shut & ~layout.grid.bits(_unfair_tiles(scenario, layout))
        self._own = {seat: layout.stand(seat, spec.at) for seat, spec in scenario.seats.items()}
        areas = {s: layout.grid.region(own, layout.all_shut) & fair for s, own in self._own.items()}
        tiles = {area: layout.grid.tiles(area) for area in set(areas.values())}
        self._tiles = {seat: tiles[area] for seat, area in areas.items()}

    def draw(self, attempt: int, radius: int | None) -> Scenario:
        """Draw a start for each seat. A knocked-out seat is part of the setting, and stays."""
        scenario, seats = self._scenario, {}
        # With the task in the key, two tasks on one map get independent starts.
        purpose = f"spawn {attempt} in {scenario.written_hash}"
        for seat, spec in scenario.seats.items():
            own = self._own[seat]
            tiles = [t for t in self._tiles[seat] if radius is None or within(own, t, radius)]
            stays = spec.knocked_out or not tiles
            at = spec.at if stays else pick(self._seed, 0, seat, purpose, tiles)
            seats[seat] = spec.model_copy(update={"at": at, "count": 1})
        return scenario.rewritten(seats=seats)


def _unfair_tiles(scenario: Scenario, layout: WorldLayout) -> list[Tile]:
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
