"""Proves that some seats cannot meet a goal, by finding all they could get, open and do at best.

The other seats stand idle. Counts, time, danger and passwords (which can be guessed) are ignored,
so whatever is unreachable here is unreachable in any play.
"""

from collections.abc import Iterator, Sequence

from engine.world import checkpoints as c
from engine.world import placements as p
from engine.world.game import Game
from engine.world.layout import WorldLayout
from engine.world.names import skill_list
from engine.world.round_end import station_named
from engine.world.rules import COIN, Skills, has_skills
from engine.world.scenario import Scenario
from engine.world.tiles import Tile


def obstacles(scenario: Scenario, seed: int, parties: list[list[str]]) -> list[str | None]:
    """For each party of seats: why it certainly cannot meet the goal, or None."""
    game = Game(scenario, seed)
    counts = zip(scenario.task.goal, game.goal.achieved, game.goal.required, strict=True)
    unmet = [point for point, achieved, required in counts if achieved < required]
    return [_Reach(game.world.layout, scenario, seats).obstacle(unmet) for seats in parties]


class _Reach:
    """The tiles, items and things that one party can reach."""

    def __init__(self, layout: WorldLayout, scenario: Scenario, seats: list[str]) -> None:
        self._layout, self._grid = layout, layout.grid
        self._scenario, self._rules, self._seats = scenario, scenario.rules, seats
        specs = [scenario.seats[seat] for seat in seats]
        self._items = {item for spec in specs for item in [*spec.bag, *spec.gear]}
        # By tile, not by the briefing's areas: a place or a thing can straddle a gate.
        self._ground = 0
        # The things that can be used, opened, built or defeated.
        self._things: set[str] = set()
        size = -1
        while size < (size := len(self._items) + len(self._things)):
            self._find_ground()
            self._find_items_and_things()

    def obstacle(self, unmet: Sequence[c.Checkpoint]) -> str | None:
        if all(self._scenario.seats[seat].knocked_out for seat in self._seats):
            return "it starts knocked out"
        for point in unmet:
            if reason := self._why_unmet(point):
                return f"`{point.describe()}` {reason}"
        return None

    def _why_unmet(self, point: c.Checkpoint) -> str | None:
        owners = self._scenario.owners(point.owner)
        own = [seat for seat in owners if seat in self._seats]
        match point:
            case c.Holds():
                return self._lacks(point.holds)
            case c.Discovered():
                return None
            case c.Reached():
                can_go = self._ground & self._grid.bits(self._layout.tiles_of(point.reached))
                there = [s for s in owners if self._starts_in(s, point.reached)]
                able = {*there, *(own if can_go else [])}
                return None if len(able) >= point.count else "needs more seats to get there"
            case _ if not own:
                return "is another seat's to do"
            case c.Crafted() if recipe := self._rules.recipes.get(point.crafted):
                if not any(self._has(recipe.skill, [seat]) for seat in own):
                    return f"needs {skill_list(recipe.skill)}"
                return self._lacks(*recipe.uses) or self._no_station(recipe.at)
            case c.Crafted():
                return "needs a skill, a station or inputs that the task does not have"
            case c.Traded():
                if not any(point.traded in wares for wares in self._offers(point.side, own)):
                    return "needs a merchant within reach who makes that trade with this role"
                return self._lacks(COIN if point.side == "buy" else point.traded)
        ids = self._scenario.things_called(point.subject)
        missing = [id_ for id_ in ids if id_ not in self._things]
        return self._why_unusable(missing[0]) if len(ids) - len(missing) < point.count else None

    def _find_ground(self) -> None:
        """Finds where the seats can walk, with every gate and portal that they can use."""
        things, spots = self._scenario.things, self._layout.spots
        gates = [id_ for id_, spec in things.items() if spec.kind == "gate"]
        ground = self._grid.without(spots[id_].tile for id_ in gates if id_ not in self._things)
        exits = [spec.to for id_ in self._things if isinstance(spec := things[id_], p.PortalSpec)]
        self._ground = 0
        for seat in self._seats:
            for where in (self._scenario.seats[seat].at, *exits):
                if not self._grid.has(self._ground, tile := self._layout.stand(seat, where)):
                    self._ground |= self._grid.region(tile, ground)

    def _is_near(self, tile: Tile) -> bool:
        return bool(self._ground & self._grid.beside(tile, self._grid.ground))

    def _find_items_and_things(self) -> None:
        for id_, spec in self._scenario.things.items():
            if id_ in self._things or self._why_unusable(id_):
                continue
            self._things.add(id_)
            match spec:
                case p.NodeSpec():
                    self._items.add(self._rules.resources[spec.node].gives)
                case p.MonsterSpec():
                    self._items |= set(self._rules.monsters[spec.monster].drops)
                case p.ChestSpec() | p.PileSpec():
                    self._items |= set(spec.holds)
        for item, recipe in self._rules.recipes.items():
            has_means = not (self._lacks(*recipe.uses) or self._no_station(recipe.at))
            self._items |= {item} if has_means and self._has(recipe.skill) else set()
        if any(self._items.intersection(wares) for wares in self._offers("sell", self._seats)):
            self._items.add(COIN)
        if COIN in self._items:
            self._items.update(*self._offers("buy", self._seats))

    def _why_unusable(self, id_: str) -> str | None:
        """Why a thing cannot be used, opened, built or defeated."""
        spec = self._scenario.things[id_]
        if isinstance(spec, p.GateSpec) and not spec.by_hand:
            return self._switches(id_, spec)
        if isinstance(spec, p.PlateSpec) and self._may_start_held(id_):
            return None
        if not self._is_near(self._layout.spots[id_].tile):
            return f"needs a way to {id_}"
        match spec:
            case p.Locked():
                return self._unskilled(spec.skill) or self._lacks(spec.key)
            case p.NodeSpec():
                resource = self._rules.resources[spec.node]
                return self._unskilled(resource.skill) or self._lacks(resource.tool)
            case p.MonsterSpec():
                beast = self._rules.monsters[spec.monster]
                if beast.boss and len(self._seats) == 1:
                    return f"needs several fighters, as {id_} heals faster than one can hurt it"
                return self._lacks(beast.only_hurt_by)
            case p.SiteSpec():
                for stage in self._rules.structures[spec.site].stages:
                    skill = stage.skill if stage.work else {}
                    if reason := self._lacks(*stage.uses) or self._unskilled(skill):
                        return reason
        return None

    def _switches(self, gate: str, spec: p.GateSpec) -> str | None:
        switches = {id_: self._scenario.things[id_] for id_ in spec.opened_by}
        plates = [id_ for id_, switch in switches.items() if switch.kind == "plate"]
        plates = [id_ for id_ in plates if not self._may_start_held(id_)]
        levers = [switch for switch in switches.values() if isinstance(switch, p.LeverSpec)]
        timers = sorted(lever.on_for for lever in levers if lever.on_for)
        seats = len(self._seats)
        too_quick = any(rounds * seats < n for n, rounds in enumerate(timers, 1))
        if too_quick or len({self._layout.spots[id_].tile for id_ in plates}) > seats:
            return f"needs more seats at the switches of {gate} at one time"
        missing = [id_ for id_ in switches if id_ not in self._things]
        return self._why_unusable(missing[0]) or f"needs {missing[0]}" if missing else None

    def _may_start_held(self, plate: str) -> bool:
        idle = {s: spec.at for s, spec in self._scenario.seats.items() if s not in self._seats}
        tile = self._layout.spots[plate].tile
        return any(self._layout.stand(seat, at) == tile for seat, at in idle.items())

    def _starts_in(self, seat: str, place: str) -> bool:
        return self._layout.is_in(place, self._layout.stand(seat, self._scenario.seats[seat].at))

    def _offers(self, side: str, seats: list[str]) -> Iterator[dict[str, int]]:
        for id_ in self._things:
            if isinstance(spec := self._scenario.things[id_], p.MerchantSpec):
                for prices in (spec.prices(self._scenario.roles[seat]) for seat in seats):
                    yield prices.sells if side == "buy" else prices.buys

    def _has(self, skills: Skills, seats: list[str] | None = None) -> bool:
        return any(has_skills(self._scenario.seats[s].skills, skills) for s in seats or self._seats)

    def _unskilled(self, skills: Skills) -> str | None:
        return None if self._has(skills) else f"needs {skill_list(skills)}"

    def _lacks(self, *items: str | None) -> str | None:
        missing = [item for item in items if item and item not in self._items]
        return f"needs {missing[0]}, which is out of reach" if missing else None

    def _no_station(self, name: str | None) -> str | None:
        specs = (self._scenario.things[id_] for id_ in self._things)
        is_there = name is None or any(station_named(self._rules, spec) == name for spec in specs)
        return None if is_there else f"needs a {name} within reach"
