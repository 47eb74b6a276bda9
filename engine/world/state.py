"""The world's state. Its methods record each change for the event log and the ledger."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import msgspec

from engine.world.house_rules import HouseRules
from engine.world.layout import WorldLayout
from engine.world.ledger import Actions, Ledger
from engine.world.names import name_key
from engine.world.pathfinding import Walker, pathfinder
from engine.world.placements import Placement
from engine.world.rng import draw
from engine.world.scenario import Scenario
from engine.world.sight import Sight
from engine.world.things import (
    PUBLIC,
    Bench,
    Fields,
    Gate,
    Lever,
    Monster,
    Node,
    Owned,
    Plate,
    Seat,
    Thing,
    as_fields,
)
from engine.world.tiles import Tile

P = TypeVar("P", bound=Placement)
T = TypeVar("T", bound=Thing)

# By thing id: all its fields (a state), or those that changed (effects).
State = dict[str, Fields]


# Who sends the plan under `shared-plan`. No seat's name holds brackets.
PLANNER = "(planner)"


class Message(msgspec.Struct, frozen=True, cache_hash=True):
    """A chat message. `to` is None for the whole team."""

    round: int
    sender: str
    to: str | None
    text: str


class Transmission(msgspec.Struct, frozen=True):
    """How a message went over a limited channel. Its sender is never told of a loss."""

    # In bytes, with the fee.
    cost: int
    # The end of the text, which the allowance cut off.
    cut: str
    # By seat that it was sent to: the round in which it can first be read, or null if it is lost.
    arrivals: dict[str, int | None]


class InTransit(NamedTuple):
    """A message on its way to one seat, with the sender's location clues when it was sent."""

    action: int
    listener: str
    message: Message
    clues: dict[str, Actions]


class Cue(msgspec.Struct, frozen=True, omit_defaults=True):
    """Something that passed from one thing to another: give, gain, hit, heal or work."""

    kind: str
    source: str
    target: str
    item: str = ""
    amount: int = 0


class Achievement(NamedTuple):
    """Something done that a checkpoint counts. Those with the same `key` count once."""

    seat: str
    key: str
    amount: int
    actions: Actions


@dataclass
class SeatMemory:
    """What one seat has yet to be told, and what it remembers."""

    result: str | None = None
    # For `oracle`: its tool, public arguments and outcome. A refused call has no arguments.
    last_call: tuple[str, dict[str, Any] | None, str] | None = None
    chat: list[Message] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    last_shown: set[str] = field(default_factory=set)
    spent: set[str] = field(default_factory=set)
    shut_gates: set[str] = field(default_factory=set)
    ruined: set[str] = field(default_factory=set)


class Changes(msgspec.Struct):
    """What has changed so far in the current action or round end."""

    effects: State = {}
    moved: dict[str, Thing] = {}
    paths: dict[str, list[Tile]] = {}
    cues: list[Cue] = []
    message: Message | None = None
    transmission: Transmission | None = None
    delivered: list[tuple[int, str]] = []


class World:
    """The state of one game. Change a thing only through these methods."""

    def __init__(self, scenario: Scenario, seed: int, house: HouseRules) -> None:
        self.scenario, self.seed, self.house = scenario, seed, house
        self.rules = scenario.rules
        self.layout = WorldLayout(scenario, seed)
        self.grid = self.layout.grid
        self.walkers = {seat: Walker(self.grid) for seat in scenario.seats}
        self.round = 0
        self.things: dict[str, Thing] = {}
        # The things' ids, by the `name_key` of their ids and of their types.
        self.answering_to: defaultdict[str, list[str]] = defaultdict(list)
        self.seats: dict[str, Seat] = {}
        self.gates: list[Gate] = []
        self.gate_at: dict[Tile, Gate] = {}
        self.plates: list[Plate] = []
        self.levers: list[Lever] = []
        self.nodes: list[Node] = []
        self.monsters: list[Monster] = []
        self.benches: list[Bench] = []
        # The things that give warmth, or will once built, worked out when a seat first needs one.
        self.fires: list[Thing] | None = None
        # The parts that are no dead end, worked out when the first bench is used.
        self.live_parts: set[str] | None = None
        self.owned: defaultdict[str, list[Owned]] = defaultdict(list)
        # Why the game is lost, once a final commit or craft has decided that.
        self.lost: str | None = None
        # By the round in which they can first be read.
        self.in_transit: defaultdict[int, list[InTransit]] = defaultdict(list)
        self.ever_opened: set[str] = set()
        self.ruined: set[str] = set()
        # The gates whose switches are all on.
        self.switched: set[str] = set()
        self.memories: defaultdict[str, SeatMemory] = defaultdict(SeatMemory)
        self.ledger = Ledger()
        self.sight = Sight(self.seats, scenario.seats, house.sees_teammates)
        # By thing: what others see of it, and that in words. It is kept until the thing changes.
        self.looks: dict[str, tuple[Fields, str]] = {}
        # By seat: its fields, its health, bag and clues in words, and its place, kept likewise.
        self.own_looks: dict[str, tuple[Fields, list[str], str | None]] = {}
        # The parts of those two that a walk leaves as they are, but for the fields `x` and `y`.
        self.descriptions: dict[str, tuple[Fields, str]] = {}
        self.own_descriptions: dict[str, tuple[Fields, list[str]]] = {}
        # By title. Like chat, it is no part of the state that is hashed.
        self.board: dict[str, Message] = {}
        self.achievements: dict[tuple[str, str], list[Achievement]] = {
            c.achievement_key: [] for c in scenario.task.goal
        }
        # The keys of `achievements` that the goal has yet to count again.
        # A change in who has an item adds ("holds", item).
        self.uncounted = set(self.achievements)
        self.changes = Changes()

    def spec(self, thing: Thing, kind: type[P]) -> P:
        spec = self.scenario.things[thing.id]
        assert isinstance(spec, kind)
        return spec

    def thing(self, id_: str, kind: type[T]) -> T:
        thing = self.things[id_]
        assert isinstance(thing, kind)
        return thing

    def draw(self, entity: str, purpose: str, below: int) -> int:
        return draw(self.seed, self.round, entity, purpose, below)

    def add(self, thing: Thing) -> None:
        self.things[thing.id] = self.changes.moved[thing.id] = thing
        self.changes.effects[thing.id] = as_fields(thing)
        for key in {name_key(thing.id), name_key(thing.type)}:
            self.answering_to[key].append(thing.id)
        match thing:
            case Seat():
                self.seats[thing.id] = thing
            case Node():
                self.nodes.append(thing)
            case Monster():
                self.monsters.append(thing)
            case Gate():
                self.gates.append(thing)
                self.gate_at[thing.tile] = thing
            case Plate():
                self.plates.append(thing)
            case Lever():
                self.levers.append(thing)
            case Owned():
                self.owned[thing.owner].append(thing)
                if isinstance(thing, Bench):
                    self.benches.append(thing)

    def set(self, thing: Thing, **fields: Any) -> None:
        id_ = thing.id
        for name, value in fields.items():
            if getattr(thing, name) == value:
                continue
            setattr(thing, name, value)
            self.changes.effects.setdefault(id_, {})[name] = value
            self.own_looks.pop(id_, None)
            self.own_descriptions.pop(id_, None)
            # Others do not see a seat's bag or its hunger.
            if id_ not in self.seats or name in PUBLIC["seat"]:
                self.looks.pop(id_, None)
                self.descriptions.pop(id_, None)

    def move(self, thing: Thing, path: list[Tile]) -> None:
        if not path:
            return
        id_, changes, (x, y) = thing.id, self.changes, path[-1]
        if x != thing.x:
            thing.x = changes.effects.setdefault(id_, {})["x"] = x
        if y != thing.y:
            thing.y = changes.effects.setdefault(id_, {})["y"] = y
        self.looks.pop(id_, None)
        self.own_looks.pop(id_, None)
        changes.moved[id_] = thing
        changes.paths.setdefault(id_, []).extend(path)

    def cue(self, kind: str, source: Thing, target: Thing, item: str = "", amount: int = 0) -> None:
        self.changes.cues.append(Cue(kind, source.id, target.id, item, amount))

    def tell(self, seat: Seat, notice: str) -> None:
        """Add a notice to the seat's next observation."""
        self.memories[seat.id].notices.append(notice)

    def deliver(self, message: Message) -> list[str]:
        """Deliver a message at once, whatever the channel, and return the seats that get it."""
        addressed = self.seats if message.to is None else self.seats.keys() & {message.to}
        listeners = [seat for seat in addressed if seat != message.sender]
        for listener in listeners:
            self.memories[listener].chat.append(message)
        return listeners

    def note_arrival(
        self, action: int, sender: str, listener: str, clues: dict[str, Actions]
    ) -> None:
        """Record a message's arrival, and that it may have told these clues. No text is read."""
        # A stationary task is all talk. In any other, the ledger credits only the clue's reading.
        if self.house.is_stationary:
            self.ledger.hear(listener, action, sender)
        for thing, reading in clues.items():
            if thing not in self.sight.ever[listener]:
                self.ledger.location_clues[listener].setdefault(thing, reading)

    def gain(self, seat: Seat, item: str, count: int) -> None:
        self._change_bag(seat, item, count)
        self.ledger.gain(seat.id, item, count)

    def spend(self, seat: Seat, item: str, count: int) -> None:
        """Take items from the bag, and then from what the seat wears."""
        if seat.bag.get(item, 0) < count:
            self.take_off(seat, item)
        self._change_bag(seat, item, -count)
        self.ledger.spend(seat.id, item, count)

    def wear(self, seat: Seat, item: str) -> None:
        slot = str(self.rules.items[item].slot)
        if slot in seat.gear:
            self.take_off(seat, seat.gear[slot])
        self._change_bag(seat, item, -1)
        self.set(seat, gear=seat.gear | {slot: item})
        self.ledger.wear(seat.id, item)

    def take_off(self, seat: Seat, item: str) -> None:
        self._change_bag(seat, item, 1)
        self.set(seat, gear={slot: worn for slot, worn in seat.gear.items() if worn != item})
        self.ledger.take_off(seat.id, item)

    def _change_bag(self, seat: Seat, item: str, change: int) -> None:
        self.set(seat, bag=with_change(seat.bag, item, change))
        self.uncounted.add(("holds", item))

    def hurt(self, seat: Seat, damage: int) -> None:
        damage = min(damage, seat.hp)
        self.set(seat, hp=seat.hp - damage)
        self.ledger.drain(seat.id, "health", damage)

    def is_watched(self, verb: str, thing: Thing) -> bool:
        """Whether a checkpoint counts this being done to the thing."""
        return (verb, thing.id) in self.achievements or (verb, thing.type) in self.achievements

    def achieve(
        self, verb: str, seat: Seat, subject: Thing | str, count: int = 1, actions: Actions = ()
    ) -> bool:
        """Record an achievement, and return whether a checkpoint counts it.

        A thing counts once. An item, given by name, counts each time.
        """
        names = (subject,) if isinstance(subject, str) else (subject.id, subject.type)
        watched = self.achievements.keys() & {(verb, name) for name in names}
        for achievements in [self.achievements[kind] for kind in watched]:
            key = str(len(achievements)) if isinstance(subject, str) else subject.id
            achievements.append(Achievement(seat.id, key, count, actions or self.ledger.now))
        self.uncounted |= watched
        return bool(watched)

    def walks_to_here(self, seat: Seat) -> list[int]:
        """The seat's earlier walks that helped to bring it to where it stands."""

        def measure(tiles: list[Tile]) -> dict[Tile, int]:
            never_open = [gate.tile for gate in self.gates if gate.id not in self.ever_opened]
            return pathfinder(self.grid, *never_open).distances(seat.tile, tiles)

        return self.ledger.walks[seat.id].credit(seat.tile, measure)

    def snapshot(self) -> State:
        return {id_: as_fields(thing) for id_, thing in self.things.items()}


def with_change(items: dict[str, int], item: str, change: int) -> dict[str, int]:
    changed = items | {item: items.get(item, 0) + change}
    return changed if all(changed.values()) else {name: n for name, n in changed.items() if n}


def state_hash(state: State | dict[str, Thing]) -> str:
    """A hash of the state. It is the same for live things and for a state folded from the log."""
    return hashlib.sha256(msgspec.json.encode(state, order="sorted")).hexdigest()[:16]
