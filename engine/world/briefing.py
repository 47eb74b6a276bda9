"""What a seat is told before the first round, as data. `briefing_text` puts it into words."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from engine.world.channel import ChannelInfo
from engine.world.checkpoints import Checkpoint
from engine.world.game import Game, TurnOrder
from engine.world.goals import describe_constraints, must_stay_alive
from engine.world.house_rules import HouseRules
from engine.world.layout import WorldLayout
from engine.world.own_things import own_things
from engine.world.placements import GateSpec, Placement, SignSpec, Where
from engine.world.plan import PlanStep
from engine.world.rules import Rules, Skills
from engine.world.things import Fields
from engine.world.tiles import Tile


class MapPoint(NamedTuple):
    """A named place or a bare tile. Seats can walk within an area; gates and portals join areas."""

    place: str | None
    tile: Tile
    area: int


class ListedSeat(NamedTuple):
    """What every seat is told about one seat."""

    role: str
    skills: Skills
    start: MapPoint
    knocked_out: bool
    hp: int


class ListedThing(NamedTuple):
    """What every seat is told about a thing. It is at one of `points`, or hidden if none."""

    spec: Placement
    points: list[MapPoint]
    joins: list[int]


# Compared by identity, so that its words can be cached.
@dataclass(frozen=True, eq=False)
class Guide:
    """The public part of the briefing, which is the same for every seat."""

    title: str
    story: str
    rounds: int
    order: TurnOrder
    goal: list[Checkpoint]
    constraints: list[str]
    alive: list[str]
    until: int
    in_order: bool
    hunger: int
    cold: int
    # Whether the task has events. What they are is told to nobody.
    has_surprises: bool
    rules: Rules
    members: dict[str, ListedSeat]
    places: dict[str, MapPoint]
    things: dict[str, ListedThing]
    tools: list[dict[str, Any]]
    house: HouseRules = field(default_factory=HouseRules)
    channel: ChannelInfo | None = None
    # Of a generated task. Only the scripted team reads it.
    family: str | None = None


@dataclass(frozen=True)
class Briefing:
    """One seat's briefing. `seat`, `role` and `brief` are its own, and `guide` is public."""

    seat: str
    role: str
    brief: str
    guide: Guide
    # The task's reference plan, by seat. Only the scripted team reads it.
    script: dict[str, list[PlanStep]] = field(default_factory=dict)
    # The seats of the task as written that this one stands for, with their roles. It is how a
    # team's settings find the seat, and no agent is told it.
    stands_for: dict[str, str] = field(default_factory=dict)
    # For a worker in a workflow team: its instruction and the results that it is given, in words.
    step: str = ""
    # In a stationary task, the things that it owns.
    own: list[Fields] = field(default_factory=list)


def briefings(game: Game, order: TurnOrder) -> dict[str, Briefing]:
    scenario = game.world.scenario
    task, areas = scenario.task, Areas(game.world.layout)
    roles = scenario.roles
    members = {
        seat: ListedSeat(roles[seat], spec.skills, areas.point(spec.at), spec.knocked_out, spec.hp)
        for seat, spec in scenario.seats.items()
    }
    # In a stationary task, seats are told only of their own things.
    listed = {} if task.stationary else scenario.things
    guide = Guide(
        title=task.title,
        story=task.story,
        rounds=game.budget,
        order=order,
        goal=list(task.goal),
        constraints=describe_constraints(scenario),
        alive=must_stay_alive(scenario),
        until=task.constraints.until,
        in_order=task.constraints.in_order,
        hunger=task.hunger,
        cold=task.cold,
        has_surprises=bool(task.events),
        rules=Rules() if task.stationary else scenario.rules,
        members=members,
        places={name: areas.point(name) for name in scenario.map.places},
        things={id_: areas.listing(spec) for id_, spec in listed.items()},
        tools=list(game.tools.values()),
        house=game.house,
        channel=scenario.channel,
        family=task.ladder.family if task.ladder else None,
    )
    script: dict[str, list[PlanStep]] = {
        seat: [*task.plan.get(seat, task.plan.get(role, []))]
        for seat, role in scenario.roles.items()
        if task.plan
    }
    return {
        seat: Briefing(
            seat,
            roles[seat],
            spec.brief,
            guide,
            script,
            scenario.stands_for(seat),
            own=own_things(game.world, seat),
        )
        for seat, spec in scenario.seats.items()
    }


class Areas:
    """Numbers the regions that are cut off from each other while every gate is shut.

    With `guide`, the numbers are that guide's.
    """

    def __init__(self, layout: WorldLayout, guide: Guide | None = None) -> None:
        self._layout, self._grid = layout, layout.grid
        self._regions: list[int] = []
        if guide:
            for point in (
                *(member.start for member in guide.members.values()),
                *guide.places.values(),
            ):
                self.point(point.tile)
            for listing in guide.things.values():
                for point in listing.points:
                    self.point(point.tile)

    def at(self, tile: Tile) -> MapPoint:
        """The place that a tile is in, or the bare tile."""
        return self.point(self._layout.place_of(tile) or tile)._replace(area=self._around(tile)[0])

    def point(self, where: Where) -> MapPoint:
        tile = self._layout.middle(where)
        return MapPoint(where if isinstance(where, str) else None, tile, self._around(tile)[0])

    def listing(self, spec: Placement) -> ListedThing:
        wheres: list[Where] = [*spec.at_one_of] if spec.at is None else [spec.at]
        points = [] if spec.hidden else [self.point(where) for where in wheres]
        joins = self._around(points[0].tile) if isinstance(spec, GateSpec) and points else []
        secrets: dict[str, Any] = {"at": None, "at_one_of": []}
        if isinstance(spec, SignSpec):
            secrets["text"] = ""
        return ListedThing(spec.model_copy(update=secrets), points, joins)

    def _around(self, tile: Tile) -> list[int]:
        """The area of a tile, or for a gate's tile the areas on its sides."""
        x, y = tile
        ground = self._layout.all_shut
        sides = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
        tiles = [tile] if self._grid.has(ground, tile) else sides
        return sorted({self._area(t) for t in tiles if self._grid.has(ground, t)}) or [0]

    def _area(self, tile: Tile) -> int:
        for number, region in enumerate(self._regions, 1):
            if self._grid.has(region, tile):
                return number
        self._regions.append(self._grid.region(tile, self._layout.all_shut))
        return len(self._regions)
