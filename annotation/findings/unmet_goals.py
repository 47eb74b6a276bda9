"""What the goal still needed when an episode ended, by the rules stored with the episode."""

from collections import Counter

from annotation.record import Record
from engine.world import checkpoints as c
from engine.world.placements import GateSpec, Locked, MerchantSpec, PlateSpec
from engine.world.rules import COIN, FULL, Skills, has_skills
from engine.world.scenario import Scenario
from engine.world.things import Fields


def holdings(seat: Fields) -> Counter[str]:
    return Counter(seat["bag"]) + Counter(seat["gear"].values())


class UnmetGoals:
    """The items and work that unmet checkpoints needed. `via` is the path, to stop cycles."""

    def __init__(self, record: Record) -> None:
        self._scenario = Scenario.model_validate(record.start.scenario)
        self._rules, self._state = self._scenario.rules, record.final.state
        self._bags = {seat: holdings(self._state[seat]) for seat in record.start.seats}
        # By seat: what it held that the goal needed somewhere else, or made into something else.
        self.wanted_from: dict[str, Counter[str]] = {seat: Counter() for seat in self._bags}
        # By description: work that was left, and the seats that could have done it.
        self.work: dict[str, list[str]] = {}
        points, infos = self._scenario.task.goal, record.start.checkpoints
        goal = list(zip(points, infos, record.final.achieved, strict=True))
        for point, _, achieved in goal:
            if isinstance(point, c.Holds):
                self._set_aside(point, achieved)
        # What one checkpoint has the team craft can go into what another needs.
        self._to_be_made = Counter[str]()
        for point, info, achieved in sorted(goal, key=lambda row: row[0].kind != "crafted"):
            if achieved < info.required:
                self._need_checkpoint(point, info.required - achieved)
        if not record.succeeded:
            self._need_supplies()

    def left_over(self, item: str) -> int:
        """How many of an item the team had at the end, beyond what the goal needed."""
        return sum(bag[item] for bag in self._bags.values())

    def _set_aside(self, point: c.Holds, count: int) -> None:
        for seat in self._scenario.owners(point.owner):
            kept = min(self._bags[seat][point.holds], point.count, count)
            self._bags[seat][point.holds] -= kept
            count -= kept

    def _need_checkpoint(self, point: c.Checkpoint, lacking: int) -> None:
        owners = self._scenario.owners(point.owner)
        match point:
            case c.Holds():
                self._need_item(point.holds, lacking, ())
            case c.Crafted():
                self._need_crafted(point.crafted, lacking, (), owners)
                self._to_be_made[point.crafted] += lacking
            case c.Traded():
                self.work[f"{point.side} {point.traded}"] = owners
                if point.side == "sell":
                    self._need_item(point.traded, lacking, ())
                elif prices := self._prices(point.traded, "sells"):
                    self._need_item(COIN, lacking * min(prices.values()), ())
            case c.Reached() | c.Discovered():
                self.work[f"meet the checkpoint ({point.describe()})"] = owners
            case _:
                for thing in self._scenario.things_called(point.subject):
                    self._need_thing(thing, owners, ())

    def _need_thing(self, id_: str, seats: list[str] | None, via: tuple[str, ...]) -> None:
        spec, state = self._scenario.things[id_], self._state.get(id_, {})
        if id_ in via or state.get("open") or state.get("pulled") or state.get("hp") == 0:
            return
        if spec.kind == "site":
            stages = self._rules.structures[spec.name].stages[state["stage"] :]
            for stage in stages:
                self._need_skill(f"work on the {stage.name} of {id_}", stage.skill, None)
                for item, count in (state["needs"] if stage is stages[0] else stage.uses).items():
                    self._need_item(item, count, ())
        elif spec.kind == "monster":
            self._need_skill(f"fight {id_}", {"combat": 1}, seats)
        elif isinstance(spec, GateSpec) and spec.opened_by:
            for switch in spec.opened_by:
                self._need_thing(switch, None, (*via, id_))
        elif isinstance(spec, Locked | PlateSpec):
            self._need_skill(f"use {id_}", getattr(spec, "skill", {}), seats)
            if key := getattr(spec, "key", None):
                self._need_item(key, 1, (*via, id_))

    def _need_item(self, item: str, count: int, via: tuple[str, ...]) -> None:
        # What active seats hold goes first, so that a retired seat is blamed only for the rest.
        for seat in sorted(self._bags, key=lambda seat: self._state[seat]["retired"]):
            if taken := min(self._bags[seat][item], count):
                self._bags[seat][item] -= taken
                self.wanted_from[seat][item] += taken
                count -= taken
        coming = min(count, self._to_be_made[item])
        self._to_be_made[item] -= coming
        count -= coming
        if not count or item in via:
            return
        via = (*via, item)
        resources = [r for r in self._rules.resources.values() if r.gives == item]
        stores = [id_ for id_, thing in self._state.items() if item in thing.get("items", {})]
        prices = self._prices(item, "sells")
        ways = [resources, item in self._rules.recipes, stores, prices]
        # With more than one way to an item, no seat is surely needed for it.
        if sum(map(bool, ways)) > 1:
            self._need_crafted(item, count, via, None)
            self.work.pop(f"craft {item}", None)
        elif resources:
            able = [seat for r in resources for seat in self._able_seats(r.skill, None)]
            self.work[f"gather {item}"] = able
            self._need_tool(resources[0].tool, able, via)
        elif prices:
            self.work[f"buy {item}"] = list(prices)
            self._need_item(COIN, count * min(prices.values()), via)
        elif len(stores) == 1:
            self._need_thing(stores[0], None, via)
        elif item == COIN:
            self._need_coin(count, via)
        else:
            self._need_crafted(item, count, via, None)

    def _prices(self, item: str, side: str) -> dict[str, int]:
        """Each seat's best price for the item. `side` is what the merchants do: sells or buys."""
        shops = [s for s in self._scenario.things.values() if isinstance(s, MerchantSpec)]
        best = min if side == "sells" else max
        offers = {
            seat: [p for shop in shops if (p := getattr(shop.prices(role), side).get(item))]
            for seat, role in self._scenario.roles.items()
        }
        return {seat: best(prices) for seat, prices in offers.items() if prices}

    def _need_coin(self, coin: int, via: tuple[str, ...]) -> None:
        """Count every item that could be sold as needed, up to this amount of coin."""
        for ware in self._rules.items:
            if prices := self._prices(ware, "buys"):
                self._need_item(ware, -(-coin // max(prices.values())), via)

    def _need_tool(self, tool: str | None, users: list[str], via: tuple[str, ...]) -> None:
        if tool and not any(holdings(self._state[seat])[tool] for seat in users):
            self._need_item(tool, 1, via)

    def _need_supplies(self) -> None:
        """Count food and reviving items as needed. This is for a lost episode."""
        down = sum(not self._state[seat]["hp"] for seat in self._bags)
        work = dict(self.work)
        for name, item in self._rules.items.items():
            if item.revives and down and not self._scenario.task.constraints.alive:
                self._need_item(name, down, ())
            if item.feeds and (hunger := self._scenario.task.hunger):
                lacking = max(0, hunger * self._scenario.task.rounds - FULL)
                self._need_item(name, len(self._bags) * -(-lacking // item.feeds), ())
        # These are alternative ways to survive, so no one piece of work was surely needed.
        self.work = work

    def _need_crafted(
        self, item: str, count: int, via: tuple[str, ...], seats: list[str] | None
    ) -> None:
        if recipe := self._rules.recipes.get(item):
            self._need_skill(f"craft {item}", recipe.skill, seats)
            for name, each in recipe.uses.items():
                self._need_item(name, each * -(-count // recipe.makes), via)

    def _need_skill(self, work: str, skill: Skills, seats: list[str] | None) -> None:
        self.work[work] = self._able_seats(skill, seats)

    def _able_seats(self, skill: Skills, seats: list[str] | None) -> list[str]:
        return [s for s in seats or self._bags if has_skills(self._state[s]["skills"], skill)]
