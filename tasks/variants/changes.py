"""The changes that make a variant. `apply` edits a draft, and returns a sentence on what it did.

The classes' docstrings and fields are sent to the model that proposes changes.
"""

from typing import Annotated, Literal

from pydantic import Field

from engine.errors import InputError
from engine.world.placements import Locked
from engine.world.rules import Name
from engine.yamlfile import Data
from tasks.variants.draft import RawEntry, TaskDraft
from tasks.variants.materials import GOODS, KEYS, Material, verdict_in


class SplitSkills(Data):
    """One of a seat's skills, with its tool, goes to a new seat that starts at `at`."""

    change: Literal["split_skills"] = "split_skills"
    seat: Name
    skill: Name
    at: str

    def apply(self, draft: TaskDraft) -> str:
        seat, partner = draft.seat(self.seat), f"{self.skill.replace('_', '-')}-hand"
        if self.skill not in seat.get("skills", {}) or partner in draft.data["seats"]:
            raise InputError(f"{self.seat} has no skill `{self.skill}` to give up.")
        if "plan" in draft.data:
            raise InputError("Skills cannot be split in a task with a reference plan.")
        resources = draft.scenario.rules.resources.values()
        tools = {r.tool for r in resources if self.skill in r.skill}
        entry: RawEntry = {"at": self.at, "skills": {self.skill: seat["skills"].pop(self.skill)}}
        if gear := [item for item in seat.get("gear", []) if item in tools]:
            entry["gear"], seat["gear"] = gear, [i for i in seat["gear"] if i not in gear]
        draft.data["seats"][partner] = entry
        return f"Split skills: {self.skill} goes from {self.seat} to a new seat, {partner}."


class ScarcerStock(Data):
    """A node gives half as much a harvest, or else half as many harvests. A merchant keeps no
    more than the scripted team buys."""

    change: Literal["scarcer_stock"] = "scarcer_stock"
    thing: Name

    def apply(self, draft: TaskDraft) -> str:
        entry = draft.placed(self.thing)[0]
        if "merchant" in entry:
            return self._limit(draft, entry)
        if "node" not in entry:
            raise InputError(f"{self.thing} is no node and no merchant.")
        resource = draft.scenario.rules.resources[self.thing]
        key = "amount" if resource.amount > 1 else "harvests"
        was = getattr(resource, key)
        if was == 1:
            raise InputError(f"{self.thing} cannot give less than it does.")
        now = was // 2 if key == "amount" else -(-was // 2)
        draft.rule("resources", self.thing)[key] = now
        return f"Scarcer stock: `{key}` of {self.thing} falls from {was} to {now}."

    def _limit(self, draft: TaskDraft, entry: RawEntry) -> str:
        bought: dict[str, int] = {}
        for action in draft.solved.uses_of(self.thing):
            if action.args["side"] == "buy":
                item = action.args["item"]
                bought[item] = bought.get(item, 0) + action.args["count"]
        if all(entry.get("stock", {}).get(item) == count for item, count in bought.items()):
            raise InputError(f"{self.thing} has nothing to spare.")
        entry["stock"] = entry.get("stock", {}) | bought
        return f"Scarcer stock: {self.thing} has no {' or '.join(bought)} to spare."


class _Chain(Data):
    """Who works a new chain, and where. Needed chains and decoys are added by the same code."""

    node_at: str
    gatherer: Name
    station_at: str
    crafter: Name

    def _add(self, draft: TaskDraft, names: Material, makes: int) -> None:
        gathering = draft.teach(self.gatherer, names.gathering_skill)
        crafting = draft.teach(self.crafter, names.crafting_skill)
        draft.define("items", names.raw, {})
        draft.define("items", names.product, {})
        draft.define("stations", names.station, {})
        draft.define("resources", names.node, {"gives": names.raw, "skill": gathering})
        recipe = {"uses": {names.raw: 2}, "makes": makes, "skill": crafting, "at": names.station}
        draft.define("recipes", names.product, recipe)
        draft.place({"node": names.node, "at": self.node_at})
        draft.place({"station": names.station, "at": self.station_at})


class LongerChain(_Chain):
    """Something needs a new `product`: a recipe (as an input), a site (in its first stage), a
    lock without a key (as its key), or a seat (which must hold it at the end). One seat gathers
    `raw` from a new node, and another makes the product of two, at a new station. All the names
    and both skills are new, and none says whether it is needed. With `afterwards`, a reference
    plan does a seat's product last."""

    change: Literal["longer_chain"] = "longer_chain"
    needed_by: Name
    product: Name
    raw: Name
    node: Name
    gathering_skill: Name
    station: Name
    crafting_skill: Name
    afterwards: bool = False

    def apply(self, draft: TaskDraft) -> str:
        names = Material(*(getattr(self, field) for field in Material._fields))
        if word := verdict_in(names):
            raise InputError(f"`{word}` in a name tells the team what is needed. Use plain names.")
        user, count = self._add_need(draft)
        self._add(draft, names, count)
        gatherer, crafter = draft.seat_id(self.gatherer), draft.seat_id(self.crafter)
        at = self.station_at
        draft.add_errand(
            [
                (gatherer, {"harvest": self.node, "times": 2}),
                *_hand_over(gatherer, crafter, self.raw, 2, at),
                (crafter, {"craft": self.product}),
                *self._delivery(draft, crafter, user, count),
            ],
            can_wait=self.needed_by in draft.scenario.seats,
            should_wait=self.afterwards,
        )
        return (
            f"Longer chain: {self.needed_by} needs {self.product}, which {self.crafter} makes of "
            f"{self.raw} that {self.gatherer} gathers."
        )

    def _add_need(self, draft: TaskDraft) -> tuple[str | None, int]:
        """Make something need the product. Return the seat that must hold it, and how many."""
        name, scenario = self.needed_by, draft.scenario
        if name in scenario.seats:
            draft.data["goal"].append({"holds": self.product, "owner": name})
            return name, 1
        if not (uses := draft.solved.uses_of(name)):
            raise InputError(f"The win uses no recipe, site, lock or seat called `{name}`.")
        if uses[0].tool == "craft_item":
            draft.insert(draft.rule("recipes", name)["uses"], self.product, 1)
            return uses[0].seat, sum(action.args.get("count", 1) for action in uses)
        spec = scenario.things[scenario.things_called(name)[0]]
        if spec.kind == "site" and name in scenario.things:
            draft.insert(draft.rule("structures", spec.name)["stages"][0]["uses"], self.product, 1)
            return None, 1
        if isinstance(spec, Locked) and not spec.key and name in scenario.things:
            draft.placed(spec.name)[0]["key"] = self.product
            return uses[0].seat, 1
        raise InputError(f"{name} is no recipe, and no single site or lock without a key.")

    def _delivery(
        self, draft: TaskDraft, crafter: str, user: str | None, count: int
    ) -> list[tuple[str, RawEntry]]:
        if user is None:
            return [(crafter, {"build": self.needed_by, "item": self.product})]
        return _hand_over(crafter, user, self.product, count, self.station_at)


class LockedAway(Data):
    """An item that a seat starts with is in a strongbox. Only `opener` has the skill to open it,
    and only `knower` knows its password."""

    change: Literal["locked_away"] = "locked_away"
    seat: Name
    item: Name
    at: str
    opener: Name
    knower: Name

    def apply(self, draft: TaskDraft) -> str:
        seat, box = draft.seat(self.seat), f"{self.item.replace('_', '-')}-strongbox"
        if seat.get("count", 1) > 1:
            raise InputError(f"{self.seat} stands for several seats. Name a single one.")
        if draft.solved.mentions(self.item):
            raise InputError(f"The story or a brief speaks of {self.item}, so it must stay.")
        count = seat.get("bag", {}).pop(self.item, 0) + (self.item in seat.get("gear", []))
        if not count:
            raise InputError(f"{self.seat} does not start with {self.item}.")
        seat["gear"] = [item for item in seat.get("gear", []) if item != self.item]
        skill = draft.teach(self.opener, "safecracking")
        draft.seat(self.knower).setdefault("knows", []).append({"password": box})
        holds = {self.item: count}
        # The builder lengthens every password, once the team's size is settled.
        draft.place({"chest": box, "at": self.at, "skill": skill, "password": 1, "holds": holds})
        opener = draft.seat_id(self.opener)
        draft.add_errand(
            [(opener, {"interact": box}), *_hand_over(opener, self.seat, self.item, count, self.at)]
        )
        return f"Longer chain: {self.seat}'s {self.item} is locked away at {self.at}."


class HiddenPlace(Data):
    """A thing is hidden at one of `places`, as the seed chooses. A sign that only `reader` can
    read says where."""

    change: Literal["hidden_place"] = "hidden_place"
    thing: Name
    places: list[str] = Field(min_length=2, max_length=6)
    reader: Name
    sign_at: str

    def apply(self, draft: TaskDraft) -> str:
        entry, *others = draft.placed(self.thing)
        if others or entry.get("hidden") or "gate" in entry:
            raise InputError(f"{self.thing} is a gate, is hidden already, or has several entries.")
        if isinstance(at := entry.pop("at", None), str) and draft.solved.mentions(at):
            raise InputError(f"The story or a brief speaks of {at}, so {self.thing} must stay.")
        entry |= {"at_one_of": self.places, "hidden": True}
        clues = [{"location": id_} for id_ in draft.scenario.things_called(self.thing)]
        sign = f"{self.thing.replace('_', '-')}-trail"
        skill = draft.teach(self.reader, "wayfinding")
        draft.place({"sign": sign, "at": self.sign_at, "skill": skill, "tells": clues})
        draft.add_errand([(draft.seat_id(self.reader), {"interact": sign})])
        return f"Hidden place: only a sign that {self.reader} can read says where {self.thing} is."


class Decoy(_Chain):
    """A chain like that of `longer_chain`, whose product nothing needs. Its names are drawn for
    you, so that only the goal, the recipes and the locks tell that it is not needed."""

    change: Literal["decoy"] = "decoy"

    def apply(self, draft: TaskDraft) -> str:
        has_lock = any(isinstance(spec, Locked) for spec in draft.scenario.task.things)
        options = (*GOODS, *KEYS) if has_lock else GOODS
        if not (unused := [names for names in options if _is_unused(names, draft)]):
            raise InputError("The task has no room for another decoy.")
        names = draft.draw("decoy", unused)
        self._add(draft, names, 1)
        return (
            f"Decoy: nothing needs {names.product}, which {self.crafter} can make of {names.raw} "
            f"that {self.gatherer} can gather."
        )


def _is_unused(names: Material, draft: TaskDraft) -> bool:
    """Whether the task neither has nor speaks of any of these names."""
    scenario = draft.scenario
    taken = {name for _, table in (*scenario.rules, *scenario.task.rules) for name in table}
    taken |= {skill for seat in scenario.seats.values() for skill in seat.skills}
    return not any(name in taken or draft.solved.mentions(name) for name in names)


def _hand_over(
    giver: str, taker: str, item: str, count: int, at: str
) -> list[tuple[str, RawEntry]]:
    steps: list[tuple[str, RawEntry]] = [
        (giver, {"give": item, "to": taker, "count": count, "at": at}),
        (taker, {"get": item, "count": count, "at": at}),
    ]
    return [] if giver == taker else steps


Change = Annotated[
    SplitSkills | ScarcerStock | LongerChain | LockedAway | HiddenPlace | Decoy,
    Field(discriminator="change"),
]
