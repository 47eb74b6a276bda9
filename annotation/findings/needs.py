"""What the goal still called for when an episode ended, by the rules stored with it."""

from collections import Counter

from annotation.record import Record
from engine.world import checkpoints as c
from engine.world.placements import GateSpec, Locked, MerchantSpec, PlateSpec
from engine.world.rules import COIN, Skills, has_skills
from engine.world.scenario import Scenario
from engine.world.things import Fields


def holdings(seat: Fields) -> Counter[str]:
    return Counter(seat["bag"]) + Counter(seat["gear"].values())


class Needs:
    def __init__(self, record: Record) -> None:
        self._scenario = Scenario.model_validate(record.start.scenario)
        self._rules, self._state = self._scenario.rules, record.final.state
        self._bags = {seat: holdings(self._state[seat]) for seat in record.start.seats}
        # By seat: what it held that the goal needed somewhere else, or made into something else.
        self.wanted_from: dict[str, Counter[str]] = {seat: Counter() for seat in self._bags}
        # By description: work that was left, and the seats that could have done it.
        self.work: dict[str, list[str]] = {}
        goal = list(
            zip(
                self._scenario.task.goal,
                record.start.checkpoints,
                record.final.achieved,
                strict=True,
            )
        )
        for point, _, achieved in goal:
            if isinstance(point, c.Holds):
                self._set_aside(point, achieved)
        # What one checkpoint has the team craft can go into what another needs.
        self._to_be_made = Counter[str]()
        for point, info, achieved in sorted(goal, key=lambda row: row[0].kind != "crafted"):
            if achieved < info.required:
                self._checkpoint(point, info.required - achieved)

    def left_over(self, item: str) -> int:
        """What the team ended with beyond all that the goal called for."""
        return sum(bag[item] for bag in self._bags.values())

    def _set_aside(self, point: c.Holds, count: int) -> None:
        for seat in self._scenario.owners(point.owner):
            kept = min(self._bags[seat][point.holds], point.count, count)
            self._bags[seat][point.holds] -= kept
            count -= kept

    def _checkpoint(self, point: c.Checkpoint, lacking: int) -> None:
        owners, things = (
            self._scenario.owners(point.owner),
            self._scenario.things_called(point.subject),
        )
        match point:
            case c.Holds():
                self._item(point.holds, lacking, ())
            case c.Crafted():
                self._craft(point.crafted, lacking, (), owners)
                self._to_be_made[point.crafted] += lacking
            case c.Traded():
                self.work[f"{point.side} {point.traded}"] = owners
                self._item(point.traded if point.side == "sell" else COIN, lacking, ())
            case c.Reached() | c.Discovered():
                self.work[f"meet the checkpoint ({point.describe()})"] = owners
            case _:
                for thing in things:
                    self._thing(thing, owners, ())

    def _thing(self, id_: str, seats: list[str] | None, via: tuple[str, ...]) -> None:
        spec, state = self._scenario.things[id_], self._state.get(id_, {})
        if id_ in via or state.get("open") or state.get("pulled") or state.get("hp") == 0:
            return
        if spec.kind == "site":
            stages = self._rules.structures[spec.name].stages[state["stage"] :]
            for stage in stages:
                self._needs_skill(f"work on the {stage.name} of {id_}", stage.skill, None)
                for item, count in (state["needs"] if stage is stages[0] else stage.uses).items():
                    self._item(item, count, ())
        elif spec.kind == "monster":
            self._needs_skill(f"fight {id_}", {"combat": 1}, seats)
        elif isinstance(spec, GateSpec) and spec.opened_by:
            for switch in spec.opened_by:
                self._thing(switch, None, (*via, id_))
        elif isinstance(spec, Locked | PlateSpec):
            self._needs_skill(f"use {id_}", getattr(spec, "skill", {}), seats)
            if key := getattr(spec, "key", None):
                self._item(key, 1, (*via, id_))

    def _item(self, item: str, count: int, via: tuple[str, ...]) -> None:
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
        resources = [r for r in self._rules.resources.values() if r.gives == item]
        things = self._scenario.things.items()
        stores = [id_ for id_, _ in things if item in self._state.get(id_, {}).get("items", {})]
        shops = [spec for _, spec in things if isinstance(spec, MerchantSpec)]
        roles = self._scenario.roles.items()
        buyers = [s for s, role in roles if any(item in shop.prices(role).sells for shop in shops)]
        ways = [resources, item in self._rules.recipes, stores, buyers]
        if item in self._rules.recipes:
            self._craft(item, count, (*via, item), None)
        # With more than one way to an item, no seat is surely needed for it.
        if sum(map(bool, ways)) > 1:
            self.work.pop(f"craft {item}", None)
        elif resources:
            self.work[f"gather {item}"] = [
                seat for r in resources for seat in self._able(r.skill, None)
            ]
        elif buyers:
            self.work[f"buy {item}"] = buyers
        elif len(stores) == 1:
            self._thing(stores[0], None, (*via, item))

    def _craft(self, item: str, count: int, via: tuple[str, ...], seats: list[str] | None) -> None:
        if recipe := self._rules.recipes.get(item):
            self._needs_skill(f"craft {item}", recipe.skill, seats)
            for name, each in recipe.uses.items():
                self._item(name, each * -(-count // recipe.makes), via)

    def _needs_skill(self, work: str, skill: Skills, seats: list[str] | None) -> None:
        self.work[work] = self._able(skill, seats)

    def _able(self, skill: Skills, seats: list[str] | None) -> list[str]:
        return [
            seat for seat in seats or self._bags if has_skills(self._state[seat]["skills"], skill)
        ]
