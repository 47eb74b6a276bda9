"""A task together with its map and rules."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import msgspec
from pydantic import Field

from engine.world import placements as p
from engine.world.channel import ChannelInfo
from engine.world.rules import COIN, Rules, has_skills
from engine.world.task import SeatSpec, Task
from engine.world.tiles import Map
from engine.yamlfile import Data

ALWAYS_NUMBERED = ("node", "monster")
# Two labels in a variant's list of changes. They hash alike, so that variants once given the
# second by mistake keep their hash, and with it their stored episodes.
LESS_SLACK, TIGHTER_BUDGET = "Less slack:", "Tighter budget:"


class WrittenTask(Data):
    """The hash and seats of a task as written, before a condition rewrote it."""

    hash: str
    # By seat: the seats of the task as written that it stands for, with their roles.
    seats: dict[str, dict[str, str]]


class Scenario(Data):
    """A task with its map and rules: all that an episode needs except a seed and a team."""

    id: str
    task: Task
    map: Map
    rules: Rules
    verifier_hash: str | None = None
    written: WrittenTask | None = None
    # What a generated task's instances are drawn with, besides the seed. It is never stored.
    salt: str = Field("", exclude=True, repr=False)

    @cached_property
    def content_hash(self) -> str:
        """A hash of all that decides play. It omits defaults, so new keys do not change it."""
        content = self.model_dump(mode="json", exclude={"id"}, exclude_defaults=True)
        if changes := content["task"].get("variant", {}).get("changes"):
            changes[:] = [text.replace(LESS_SLACK, TIGHTER_BUDGET, 1) for text in changes]
        return hashlib.sha256(msgspec.json.encode(content)).hexdigest()[:16]

    @cached_property
    def seats(self) -> dict[str, SeatSpec]:
        """Every seat by its id, in turn order, with its role filled in."""
        return {
            name if spec.count == 1 else f"{name}-{number}": spec.model_copy(
                update={"role": spec.role or name}
            )
            for name, spec in self.task.seats.items()
            for number in range(1, spec.count + 1)
        }

    @cached_property
    def roles(self) -> dict[str, str]:
        return {seat: str(spec.role) for seat, spec in self.seats.items()}

    @cached_property
    def channel(self) -> ChannelInfo | None:
        return self.task.channel.among(list(self.seats)) if self.task.channel else None

    @cached_property
    def things(self) -> dict[str, p.Placement]:
        """Every thing by its id: its name, numbered where several share it."""
        each = [spec for spec in self.task.things for _ in range(spec.count)]
        total, so_far = Counter(spec.name for spec in each), Counter[str]()
        things: dict[str, p.Placement] = {}
        for spec in each:
            so_far[spec.name] += 1
            numbered = total[spec.name] > 1 or spec.kind in ALWAYS_NUMBERED
            things[f"{spec.name}-{so_far[spec.name]}" if numbered else spec.name] = spec
        return things

    @cached_property
    def waves(self) -> dict[int, list[tuple[str, p.MonsterSpec]]]:
        """The monsters, with their ids, by the round in which they arrive."""
        found: dict[int, list[tuple[str, p.MonsterSpec]]] = {}
        for id_, spec in self.things.items():
            if isinstance(spec, p.MonsterSpec):
                found.setdefault(spec.arrives, []).append((id_, spec))
        return found

    @property
    def written_hash(self) -> str:
        """The hash before any condition, so that results on one task can be paired."""
        return self.written.hash if self.written else self.content_hash

    @property
    def written_roles(self) -> dict[str, str]:
        """Each seat's role before any condition. Teams' settings use these names."""
        return {old: role for seat in self.seats for old, role in self.stands_for(seat).items()}

    def stands_for(self, seat: str) -> dict[str, str]:
        """The seats of the task as written that this seat replaces, with their roles."""
        return (self.written and self.written.seats.get(seat)) or {seat: self.roles[seat]}

    def written_names(self, names: Iterable[str]) -> list[str]:
        """Map seats or roles as played to seats as written. Any other name is kept."""
        return [
            old
            for name in names
            for old in (
                self.written and [o for seat in self.owners(name) for o in self.stands_for(seat)]
            )
            or [name]
        ]

    def rewritten(
        self,
        *,
        stands_for: dict[str, list[str]] | None = None,
        map_: Map | None = None,
        **task: Any,
    ) -> "Scenario":
        """A copy with these task keys changed. `stands_for` maps new seats to present ones."""
        seats = {
            new: {old: role for seat in present for old, role in self.stands_for(seat).items()}
            for new, present in (stands_for or {seat: [seat] for seat in self.seats}).items()
        }
        # Not `model_copy`, which would keep the cached properties.
        return Scenario(
            id=self.id,
            task=self.task.model_copy(update=task),
            map=map_ or self.map,
            rules=self.rules,
            verifier_hash=self.verifier_hash,
            written=WrittenTask(hash=self.written_hash, seats=seats),
        )

    def owners(self, owner: str | None) -> list[str]:
        """The seats that `owner` means: a seat's id, a role, or None for every seat."""
        return [seat for seat, role in self.roles.items() if owner in (None, seat, role)]

    def things_called(self, name: str) -> list[str]:
        """The ids of the things that have this id or name."""
        return [id_ for id_, spec in self.things.items() if name in (id_, spec.name)]

    def trimmed(self) -> "Scenario":
        """A copy with only the rules that can come into play. Seats are told just those."""
        rules, specs = self.rules, self.task.things
        resources = {s.node: rules.resources[s.node] for s in specs if isinstance(s, p.NodeSpec)}
        monsters = {s.name: rules.monsters[s.name] for s in specs if isinstance(s, p.MonsterSpec)}
        structures = {s.site: rules.structures[s.site] for s in specs if isinstance(s, p.SiteSpec)}
        stations = {s.station for s in specs if isinstance(s, p.StationSpec)}
        stations |= {structure.becomes for structure in structures.values() if structure.becomes}

        items = {item for seat in self.seats.values() for item in [*seat.bag, *seat.gear]}
        items |= {resource.gives for resource in resources.values()}
        items |= {item for beast in monsters.values() for item in beast.drops}
        for spec in specs:
            if isinstance(spec, p.ChestSpec | p.PileSpec | p.MerchantSpec):
                items |= {*spec.item_names(), *([COIN] if spec.kind == "merchant" else [])}
        recipes = self._recipes_within_reach(items, stations)
        items |= recipes

        kept = Rules.model_construct(
            items={name: item for name, item in rules.items.items() if name in items},
            recipes={name: recipe for name, recipe in rules.recipes.items() if name in recipes},
            resources=resources,
            monsters=monsters,
            stations={name: place for name, place in rules.stations.items() if name in stations},
            structures=structures,
        )
        return Scenario(
            id=self.id, task=self.task, map=self.map, rules=kept, verifier_hash=self.verifier_hash
        )

    def _recipes_within_reach(self, items: set[str], stations: set[str]) -> set[str]:
        possible = {
            name: recipe
            for name, recipe in self.rules.recipes.items()
            if (recipe.at is None or recipe.at in stations)
            and any(has_skills(seat.skills, recipe.skill) for seat in self.seats.values())
        }
        found: set[str] = set()
        while more := {n for n, r in possible.items() if r.uses.keys() <= items | found} - found:
            found |= more
        return found
