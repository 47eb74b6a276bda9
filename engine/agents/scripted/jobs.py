"""The jobs that plans are made of. Their class names are sent to seats: see `shared_plan`."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

from engine.agents.protocol import Call
from engine.agents.scripted.knowledge import Knowledge
from engine.agents.scripted.travel import WAIT, nearest, seek, track, walk_to
from engine.world.briefing import MapPoint
from engine.world.placements import Locked
from engine.world.rules import SIGHT
from engine.world.tiles import within


@dataclass(eq=False, kw_only=True)
class Job:
    """One piece of work for one seat."""

    # The tool whose success is progress: `done` counts those calls.
    tool: ClassVar[str] = ""

    seat: str
    # Where it happens, if that is known and matters.
    point: MapPoint | None = None
    # The things that it acts on, any of which will do.
    targets: list[str] = field(default_factory=list)
    count: int = 1
    after: list["Job"] = field(default_factory=list)
    # What teammates must have said before it starts.
    signals: list[str] = field(default_factory=list)
    # Left until the seat has nothing else to do.
    last: bool = False
    # Set by the schedule: its place in the plan, and the round by which it should be done.
    order: int = 0
    due: int = 0
    done: int = 0

    def next_call(self, know: Knowledge) -> Call | None:
        """Return the job's next call, or None when it is done."""
        raise NotImplementedError

    @property
    def turns(self) -> int:
        """About how long it takes once the seat is there."""
        return 1

    def waiting_for(self) -> str | None:
        """Return what to tell the team, once, on a turn that would be spent waiting anyway."""
        return None

    def call(self, **args: Any) -> Call:
        return Call(self.tool, args)

    def prerequisites(self) -> set["Job"]:
        """Return every job that this one waits for, directly or through others."""
        found, stack = set[Job](), [self]
        while stack:
            fresh = set(stack.pop().after) - found
            found |= fresh
            stack += fresh
        return found


@dataclass(eq=False, kw_only=True)
class Harvest(Job):
    """Harvests a resource `count` times, at the nearest node that may have stock."""

    tool = "harvest_resource"
    resource: str

    @property
    def turns(self) -> int:
        return self.count

    def next_call(self, know: Knowledge) -> Call | None:
        rule = know.rules.resources[self.resource]
        if self.done >= self.count:
            return None
        if rule.tool and not know.wears(rule.tool):
            return Call("equip_item", {"item": rule.tool}) if know.holdings[rule.tool] else WAIT

        def may_have_stock(node: str) -> bool:
            if node in know.ruined:
                return False
            if node not in know.last_seen or know.last_seen[node]["stock"]:
                return True
            return 0 < rule.regrows < know.now.round - know.seen_in_round[node]

        if not (nodes := list(filter(may_have_stock, self.targets))):
            return WAIT
        node = nearest(know, nodes)
        return seek(know, node) or self.call(target=node)


@dataclass(eq=False, kw_only=True)
class Craft(Job):
    """Runs a recipe `count` times, once the seat has the inputs and is at a station."""

    tool = "craft_item"
    item: str

    def next_call(self, know: Knowledge) -> Call | None:
        if self.done:
            return None
        uses, station = know.rules.recipes[self.item].uses, None
        if self.targets and (call := seek(know, station := nearest(know, self.targets))):
            return call
        seen = know.in_sight.get(station or "", {})
        unbuilt = seen.get("stage") != seen.get("stages")
        if unbuilt or any(know.holdings[item] < n * self.count for item, n in uses.items()):
            return WAIT
        return self.call(item=self.item, count=self.count)


@dataclass(eq=False, kw_only=True)
class Trade(Job):
    """Buys from a merchant, or sells to one."""

    tool = "trade_item"
    side: str
    item: str

    def next_call(self, know: Knowledge) -> Call | None:
        merchant = self.targets[0]
        if self.done:
            return None
        args = {"merchant": merchant, "side": self.side, "item": self.item, "count": self.count}
        return seek(know, merchant) or self.call(**args)


@dataclass(eq=False, kw_only=True)
class Give(Job):
    """Hands items to another seat, at `point`."""

    tool = "transfer_items"
    to: str
    item: str
    # Nobody knows who has the item, so each seat that might is given this job.
    if_held: bool = False

    def waiting_for(self) -> str | None:
        return f"{self.to}, I have {self.item} for you{_at(self.point)}."

    def next_call(self, know: Knowledge) -> Call | None:
        count = min(self.count, know.holdings[self.item])
        if self.done or not count or not know.can_hand_over:
            return None
        if self.to in know.in_sight:
            return self.call(to=self.to, item=self.item, count=count)
        return (self.point and walk_to(know, self.point, SIGHT // 2)) or WAIT


@dataclass(eq=False, kw_only=True)
class Receive(Job):
    """Waits for a `Give`. With no giver, it waits until the seat holds enough."""

    giver: str | None
    item: str
    # By giver: all of this item that the plan has it give to this seat.
    planned: dict[str, int] = field(default_factory=dict)

    def waiting_for(self) -> str:
        return f"{self.giver or 'Whoever has it'}, please bring me {self.item}{_at(self.point)}."

    @property
    def turns(self) -> int:
        return 0

    def next_call(self, know: Knowledge) -> Call | None:
        if self.giver is None:
            have = know.holdings[self.item]
        else:
            gifts = {giver: n for (giver, item), n in know.received.items() if item == self.item}
            extra = [n - self.planned.get(g, 0) for g, n in gifts.items() if g != self.giver]
            have = gifts.get(self.giver, 0) + sum(n for n in extra if n > 0)
        if have >= self.count or not know.can_hand_over:
            return None
        return (self.point and walk_to(know, self.point, SIGHT // 2)) or WAIT


@dataclass(eq=False, kw_only=True)
class Build(Job):
    """Brings `item` to a stage of a site, or with no item works on that stage."""

    tool = "build_structure"
    stage: int
    item: str | None = None

    def waiting_for(self) -> str:
        ready = f"have {self.item} ready" if self.item else "am ready to work"
        return f"I {ready} for stage {self.stage + 1} of {self.targets[0]}."

    @property
    def turns(self) -> int:
        return 1 if self.item else self.count

    def next_call(self, know: Knowledge) -> Call | None:
        site = self.targets[0]
        seen = know.last_seen.get(site)
        has_supplied = self.item and (self.done or not know.holdings[self.item])
        if has_supplied or (seen and seen["stage"] > self.stage):
            return None
        if site not in know.in_sight or seen is None:
            return seek(know, site) or Call("move_character", {"target": site})
        if seen["stage"] < self.stage or (seen["needs"] and not self.item):
            return WAIT
        return None if self.item and self.item not in seen["needs"] else self.call(site=site)


@dataclass(eq=False, kw_only=True)
class InteractJob(Job):
    """Uses the `interact` tool on a sign, chest, pile, gate, lever, plate or portal."""

    tool = "interact"
    # Keeps pulling a lever or holding a plate until this gate is known to be open.
    until_open: str | None = None
    permanent: bool = False

    def next_call(self, know: Knowledge) -> Call | None:
        thing = self.targets[0]
        seen = know.in_sight.get(thing, {})
        is_on = seen.get("open") or seen.get("pulled") or seen.get("items") == {}
        if seen.get("kind") == "plate":
            is_on = know.tile == (seen["x"], seen["y"])
        if self.permanent or (self.until_open and not know.is_open(self.until_open)):
            if is_on:
                return WAIT
        elif self.done or is_on or self.until_open:
            return None
        stand_by = WAIT if thing in know.in_sight else Call("move_character", {"target": thing})
        return seek(know, thing) or interaction(know, thing) or stand_by


def interaction(know: Knowledge, thing: str) -> Call | None:
    """Return the `interact` call for a thing, or None while a word of its password is unknown."""
    spec = know.guide.things[thing].spec
    length = spec.password if isinstance(spec, Locked) else 0
    words = [know.words.get((thing, number), "") for number in range(1, length + 1)]
    if not all(words):
        return None
    return Call("interact", {"target": thing} | ({"password": " ".join(words)} if words else {}))


@dataclass(eq=False, kw_only=True)
class Approach(Job):
    """Gets sight of a thing, or with `beside` goes right up to it."""

    beside: bool = False

    def next_call(self, know: Knowledge) -> Call | None:
        thing = self.targets[0]
        tile = know.position(thing)
        if thing in know.last_seen and tile and (not self.beside or within(tile, know.tile, 2)):
            return None
        if know.guide.things[thing].spec.kind == "monster":
            return track(know, thing)
        return seek(know, thing) or Call("move_character", {"target": thing})


class Reach(Job):
    """Walks to a place."""

    def next_call(self, know: Knowledge) -> Call | None:
        assert self.point is not None
        return None if know.now.place == self.point.place else walk_to(know, self.point, near=0)


@dataclass(eq=False, kw_only=True)
class Tell(Job):
    """Says one text in chat."""

    tool = "chat"
    text: str

    def next_call(self, know: Knowledge) -> Call | None:
        return None if self.done or not know.can_chat else self.call(message=self.text)


def _at(point: MapPoint | None) -> str:
    return f" at {point.place or point.tile}" if point else ""
