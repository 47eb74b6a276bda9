"""Finds all that some seats could get, open and do at best, from the present state of a game.

The other seats stand idle. Counts, time, danger, events to come and passwords (which can be
guessed) are ignored, so whatever is unreachable here is unreachable in any play.
"""

from collections.abc import Iterator

from engine.world import checkpoints as c
from engine.world import placements as p
from engine.world import things as t
from engine.world.game import Game
from engine.world.goals import counted_subjects
from engine.world.names import skill_list
from engine.world.round_end import station_named
from engine.world.rules import COIN, Items, Recipe, Skills, has_skills
from engine.world.tiles import Tile


class Reach:
    """The tiles, items and things that one party can reach. `without` is a thing left alone."""

    def __init__(self, game: Game, party: list[str], without: str | None = None) -> None:
        self.game, self.party, self._without = game, party, without
        self._world = world = game.world
        self._grid, self._scenario, self._rules = world.grid, world.scenario, world.rules
        # Those of the party that are on their feet, or can be revived.
        self.seats = [seat for seat in party if world.seats[seat].hp]
        self._items: set[str] = set()
        # By tile, not by the briefing's areas: a place or a thing can straddle a gate.
        self._ground = 0
        # The things that can be used, opened, built or defeated.
        self.things: set[str] = set()
        size = -1
        while size < (size := len(self._items) + len(self.things) + len(self.seats)):
            self._find_ground()
            self._find_items_and_things()

    def obstacle(self) -> str | None:
        """Why the party certainly cannot meet the goal, or None."""
        for point, lacking in self.unmet():
            if reason := self._why_unmet(point, lacking):
                return f"`{point.describe()}` {reason}"
        return None

    def unmet(self) -> Iterator[tuple[c.Checkpoint, int]]:
        """Each checkpoint that is not met, and how much it lacks."""
        goal = self.game.goal
        rows = zip(self._scenario.task.goal, goal.achieved, goal.required, strict=True)
        return ((point, required - done) for point, done, required in rows if done < required)

    def can_craft(self, recipe: Recipe) -> bool:
        has_means = not (self._lacks(*recipe.uses) or self._no_station(recipe.at))
        return has_means and self._has(recipe.skill)

    def offers(self, side: str, seats: list[str] | None = None) -> Iterator[tuple[str, Items]]:
        """Each merchant within reach, with the prices at which one of the seats buys or sells."""
        for id_ in self.things:
            if isinstance(spec := self._scenario.things[id_], p.MerchantSpec):
                stock = self._world.thing(id_, t.Merchant).stock
                for prices in (spec.prices(self._scenario.roles[s]) for s in seats or self.seats):
                    for_sale = {item: n for item, n in prices.sells.items() if stock.get(item, 1)}
                    yield id_, for_sale if side == "buy" else prices.buys

    def contents(self, id_: str) -> Items:
        """What a chest, pile or monster can still give."""
        spec, thing = self._scenario.things[id_], self._world.things.get(id_)
        if isinstance(thing, t.Chest | t.Pile):
            return thing.items
        is_alive = spec.kind == "monster" and not (thing and thing.on)
        return self._rules.monsters[spec.name].drops if is_alive else {}

    def _why_unmet(self, point: c.Checkpoint, lacking: int) -> str | None:
        owners = self._scenario.owners(point.owner)
        own = [seat for seat in owners if seat in self.seats]
        done = counted_subjects(point, self._world)
        match point:
            case c.Holds():
                return self._lacks(point.holds)
            case c.Discovered():
                return None
            case c.Reached():
                tiles = self._grid.bits(self._world.layout.tiles_of(point.reached))
                able = set(own) - done if self._ground & tiles else set()
                return None if len(able) >= lacking else "needs more seats to get there"
            case _ if not own:
                return "needs a seat that cannot act"
            case c.Crafted() if recipe := self._rules.recipes.get(point.crafted):
                if not self._has(recipe.skill, own):
                    return f"needs {skill_list(recipe.skill)}, which no seat that can act has"
                return self._lacks(*recipe.uses) or self._no_station(recipe.at)
            case c.Crafted():
                return "needs a skill, a station or inputs that the task does not have"
            case c.Traded():
                if not any(point.traded in wares for _, wares in self.offers(point.side, own)):
                    return "needs a merchant within reach who makes that trade with this role"
                return self._lacks(COIN if point.side == "buy" else point.traded)
        ids = self._scenario.things_called(point.subject)
        reasons = [why for id_ in ids if id_ not in done and (why := self._why_not_now(id_))]
        return reasons[0] if len(ids) - len(reasons) < point.count else None

    def _why_not_now(self, id_: str) -> str | None:
        """Why a thing can no longer count towards a checkpoint."""
        thing = self._world.things.get(id_)
        if self._is_on_for_good(id_) or (isinstance(thing, t.Chest) and thing.open):
            return f"needs {id_}, and another seat got to it first"
        return None if id_ in self.things else self._why_unusable(id_)

    def _find_ground(self) -> None:
        """Finds where the seats can walk, with every gate and portal that they can use."""
        world, specs = self._world, self._scenario.things
        tiles = [world.seats[seat].tile for seat in self.seats]
        shut = (g.tile for g in world.gates if g.id not in self.things and g.tile not in tiles)
        ground = self._grid.without(shut)
        exits = [spec.to for id_ in self.things if isinstance(spec := specs[id_], p.PortalSpec)]
        tiles += [world.layout.stand(seat, where) for seat in self.seats for where in exits]
        self._ground = 0
        for tile in tiles:
            if not self._grid.has(self._ground, tile):
                self._ground |= self._grid.region(tile, ground)

    def _is_near(self, tile: Tile) -> bool:
        return bool(self._ground & self._grid.beside(tile, self._grid.ground))

    def _find_items_and_things(self) -> None:
        for seat in (self._world.seats[id_] for id_ in self.seats):
            self._items.update(seat.bag, seat.gear.values())
        for id_, spec in self._scenario.things.items():
            if id_ in self.things or self._why_unusable(id_):
                continue
            self.things.add(id_)
            self._items.update(self.contents(id_))
            if isinstance(spec, p.NodeSpec):
                self._items.add(self._rules.resources[spec.node].gives)
        self._items |= {item for item, how in self._rules.recipes.items() if self.can_craft(how)}
        if any(self._items.intersection(wares) for _, wares in self.offers("sell")):
            self._items.add(COIN)
        if COIN in self._items:
            self._items.update(*(wares for _, wares in self.offers("buy")))
        items = self._rules.items
        if any(items[item].revives and self._has(items[item].skill) for item in self._items):
            self.seats = self.party

    def _why_unusable(self, id_: str) -> str | None:
        """Why a thing cannot be used, opened, built or defeated."""
        # A monster that has yet to arrive is not in the state.
        spec, thing = self._scenario.things[id_], self._world.things.get(id_)
        if id_ == self._without or (thing and thing.ruined):
            return f"needs {id_}, which is ruined"
        if isinstance(thing, t.Gate) and isinstance(spec, p.GateSpec):
            if thing.open or spec.opens_in_round > self._world.round:
                return None
            if not spec.by_hand:
                return self._switches(id_, spec)
        if not self._is_near(thing.tile if thing else self._world.layout.spots[id_].tile):
            return f"needs a way to {id_}"
        match spec, thing:
            case p.Locked() as lock, _:
                return self._unskilled(lock.skill) or self._lacks(lock.key)
            case _, t.Node() as node:
                resource = self._rules.resources[node.type]
                if not (node.stock or resource.regrows):
                    return f"needs {id_}, which is used up"
                return self._unskilled(resource.skill) or self._lacks(resource.tool)
            case p.MonsterSpec(), _:
                beast = self._rules.monsters[spec.name]
                is_whole = not isinstance(thing, t.Monster) or thing.hp == thing.max_hp
                if beast.boss and is_whole and len(self.party) == 1 < len(self._scenario.seats):
                    return f"needs several fighters, as {id_} heals faster than one can hurt it"
                return self._lacks(beast.only_hurt_by)
            case _, t.Site() as site:
                for number, stage in enumerate(self._rules.structures[site.type].stages):
                    uses = site.needs if number == site.stage else stage.uses
                    skill = stage.skill if stage.work else {}
                    reason = self._lacks(*uses) or self._unskilled(skill)
                    if reason and number >= site.stage:
                        return reason
        return None

    def _switches(self, gate: str, spec: p.GateSpec) -> str | None:
        world = self._world
        to_work = [id_ for id_ in spec.opened_by if not self._stays_on(id_)]
        if not spec.opened_by or (spec.open_for and gate in world.switched and not to_work):
            return f"needs {gate}, which has shut for good"
        switches = {id_: self._scenario.things[id_] for id_ in to_work}
        off = {i: s for i, s in switches.items() if not (i in world.things and world.things[i].on)}
        plates = {world.things[id_].tile for id_, s in switches.items() if s.kind == "plate"}
        timers = sorted(s.on_for for s in off.values() if isinstance(s, p.LeverSpec) and s.on_for)
        turns = len(self.party) * world.house.turns
        too_quick = any(rounds * turns < n for n, rounds in enumerate(timers, 1))
        if too_quick or len(plates) > len(self.party):
            return f"needs more seats at the switches of {gate} at one time"
        missing = [id_ for id_ in off if id_ not in self.things]
        return self._why_unusable(missing[0]) or f"needs {missing[0]}" if missing else None

    def _stays_on(self, switch: str) -> bool:
        """Whether a switch stays on with no help from the party."""
        if not isinstance(plate := self._world.things.get(switch), t.Plate):
            return self._is_on_for_good(switch)
        idle = (seat for seat in self._world.seats.values() if seat.id not in self.party)
        return any(seat.tile == plate.tile for seat in idle)

    def _is_on_for_good(self, id_: str) -> bool:
        thing = self._world.things.get(id_)
        if isinstance(thing, t.Lever):
            return thing.pulled and not thing.resets_after_round
        return isinstance(thing, t.Monster | t.Site) and thing.on

    def _has(self, skills: Skills, seats: list[str] | None = None) -> bool:
        return any(has_skills(self._world.seats[s].skills, skills) for s in seats or self.seats)

    def _unskilled(self, skills: Skills) -> str | None:
        if self._has(skills):
            return None
        return f"needs {skill_list(skills)}, which no seat that can act has"

    def _lacks(self, *items: str | None) -> str | None:
        missing = [item for item in items if item and item not in self._items]
        return f"needs {missing[0]}, which is out of reach" if missing else None

    def _no_station(self, name: str | None) -> str | None:
        specs = (self._scenario.things[id_] for id_ in self.things)
        is_there = name is None or any(station_named(self._rules, spec) == name for spec in specs)
        return None if is_there else f"needs a {name} within reach"
