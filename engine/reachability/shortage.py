"""Proves that too little of some item is left for the goal.

It sets the least that the goal must use against the most that the party could get. Where an item
has several sources, it takes the best for granted.
"""

import math
from collections import defaultdict

from engine.reachability.reach import Reach
from engine.world import checkpoints as c
from engine.world import things as t
from engine.world.rules import COIN, Items

# Recipes that make each other's inputs would never end.
_MOST_STEPS = 500


def shortage(reach: Reach) -> str | None:
    """Which item the party certainly cannot get enough of, or None."""
    return _Balance(reach).shortage()


class _Balance:
    """By item: the least that is needed, and the most that can be had."""

    def __init__(self, reach: Reach) -> None:
        self._reach, self._world = reach, reach.game.world
        rules = self._world.rules
        self._recipes = {item: how for item, how in rules.recipes.items() if reach.can_craft(how)}
        self._demand = defaultdict[str, int](int)
        self._supply = defaultdict[str, float](int)
        # By item: the lowest price, and how many the merchants have.
        self._price: dict[str, int] = {}
        self._stock = defaultdict[str, float](int)
        self._count_supply()
        self._count_demand()

    def shortage(self) -> str | None:
        for _ in range(_MOST_STEPS):
            item = next((i for i, count in self._demand.items() if count > self._supply[i]), None)
            if item is None:
                break
            lacking = math.ceil(self._demand[item] - self._supply[item])
            if item in self._recipes and self._stock[item]:
                self._supply[item] += self._stock.pop(item)
            elif item in self._recipes:
                self._craft(item, lacking)
            elif lacking <= self._stock[item]:
                self._buy(item, lacking)
            else:
                most = int(self._supply[item] + self._stock[item])
                return f"the goal needs {self._demand[item]} {item}, and at most {most} can be had"
        return None

    def _count_supply(self) -> None:
        reach, world = self._reach, self._world
        for seat in (world.seats[id_] for id_ in reach.seats):
            for item in {*seat.bag, *seat.gear.values()}:
                self._supply[item] += seat.has(item)
        for id_ in reach.things:
            for item, count in reach.contents(id_).items():
                self._supply[item] += count
            if isinstance(node := world.things.get(id_), t.Node):
                resource = world.rules.resources[node.type]
                harvests = math.inf if resource.regrows else node.stock
                self._supply[resource.gives] += harvests * resource.amount
        shelves = set()
        for merchant, wares in reach.offers("buy"):
            for item, price in wares.items():
                self._price[item] = min(price, self._price.get(item, price))
                shelves.add((merchant, item))
        for merchant, item in shelves:
            self._stock[item] += world.thing(merchant, t.Merchant).stock.get(item, math.inf)
        self._supply[COIN] += self._takings()

    def _takings(self) -> float:
        """The most coin that sales could bring in, beyond what is paid to buy the same wares."""
        best: Items = {}
        for _, wares in self._reach.offers("sell"):
            best |= {item: max(price, best.get(item, 0)) for item, price in wares.items()}
        total = 0.0
        for item, price in best.items():
            total += price * self._most_unbought(item, ())
            # What a checkpoint has the team buy or sell is paid for in the demand.
            is_paid_for = any(point.subject == item for point in self._world.scenario.task.goal)
            if (profit := price - (0 if is_paid_for else self._price.get(item, price))) > 0:
                total += profit * self._stock[item]
        return total

    def _most_unbought(self, item: str, via: tuple[str, ...]) -> float:
        if item in via or item == COIN:
            return math.inf
        if not (recipe := self._recipes.get(item)):
            return self._supply[item]
        runs = min(
            (self._most_unbought(used, (*via, item)) + self._stock[used]) / count
            for used, count in recipe.uses.items()
        )
        return self._supply[item] + runs * recipe.makes

    def _count_demand(self) -> None:
        world, reach = self._world, self._reach
        held: Items = {}
        for point, required in zip(world.scenario.task.goal, reach.game.goal.required, strict=True):
            if isinstance(point, c.Holds):
                idle = set(world.scenario.owners(point.owner)) - set(reach.seats)
                kept = sum(world.seats[seat].has(point.holds) for seat in idle)
                # The same items can count towards two checkpoints.
                held[point.holds] = max(required - kept, held.get(point.holds, 0))
        self._use(held)
        deeds: dict[tuple[str, str], int] = {}
        for unmet, lacking in reach.unmet():
            deeds[unmet.achievement_key] = max(lacking, deeds.get(unmet.achievement_key, 0))
        for (verb, item), count in deeds.items():
            if verb == "crafted" and item in self._recipes:
                self._craft(item, count)
            elif verb == "buy" and item in self._price:
                self._buy(item, count)
            elif verb == "sell":
                self._use({item: count})
        for site in (thing for thing in world.things.values() if isinstance(thing, t.Site)):
            if not site.on and Reach(reach.game, reach.party, without=site.id).obstacle():
                self._use(site.needs)
                for stage in world.rules.structures[site.type].stages[site.stage + 1 :]:
                    self._use(stage.uses)

    def _use(self, items: Items, times: int = 1) -> None:
        for item, count in items.items():
            self._demand[item] += count * times

    def _craft(self, item: str, count: int) -> None:
        recipe = self._recipes[item]
        runs = -(-count // recipe.makes)
        self._use(recipe.uses, runs)
        self._supply[item] += runs * recipe.makes

    def _buy(self, item: str, count: int) -> None:
        self._use({COIN: self._price[item]}, count)
        self._supply[item] += count
        self._stock[item] = max(self._stock[item] - count, 0)
