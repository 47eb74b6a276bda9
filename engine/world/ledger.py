"""The ledger: which earlier actions each action drew on. Actions are numbered from 0."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

import msgspec

from engine.world.tiles import Tile

LinkKind = Literal[
    "item",
    "gear",
    "damage",
    "health",
    "food",
    "warmth",
    "work",
    "gate",
    "plate",
    "clue",
    "walk",
    "message",
]
Actions = tuple[int, ...]
FAR = 1 << 30


class Link(NamedTuple):
    """An earlier action that was drawn on. `kind` is a `LinkKind`, and `about` its subject."""

    action: int
    kind: str
    about: str


class SourcedQuantity:
    """A quantity that remembers which actions each part of it came from. First in, first out."""

    def __init__(self) -> None:
        self._parts: deque[tuple[int, Actions]] = deque()

    def add(self, amount: int, sources: Actions) -> None:
        if amount:
            self._parts.append((amount, sources))

    def peek(self, amount: int) -> list[int]:
        found: list[int] = []
        for size, sources in self._parts:
            if amount <= 0:
                break
            found += sources
            amount -= size
        return found

    def take(self, amount: int) -> list[int]:
        found: list[int] = []
        while amount > 0:
            size, sources = self._parts.popleft()
            found += sources
            if size > amount:
                self._parts.appendleft((size - amount, sources))
            amount -= size
        return found


class Walk(msgspec.Struct):
    action: int
    start: Tile
    end: Tile


class WalkHistory:
    """One seat's walks, kept until it acts somewhere and so shows which of them helped."""

    def __init__(self) -> None:
        self._credited: list[Walk] = []
        self._fresh: list[Walk] = []
        self._credited_at: Tile | None = None

    def add(self, walk: Walk) -> None:
        self._fresh.append(walk)

    def credit(self, here: Tile, measure: Callable[[list[Tile]], dict[Tile, int]]) -> list[int]:
        """The walks that brought the seat closer to `here` than before, and were not undone.

        Walks credited last time stay candidates: the action that they led to may prove useless.
        """
        walks = self._credited + self._fresh
        if walks and (self._fresh or here != self._credited_at):
            ends = [tile for walk in walks for tile in (walk.start, walk.end)]
            distance = defaultdict(lambda: FAR, measure(ends))
            kept: list[Walk] = []
            for group in (self._credited, self._fresh):
                for walk in group:
                    furthest = max(distance[walk.start], distance[walk.end])
                    while kept and distance[kept[-1].start] <= furthest:
                        kept.pop()
                    in_group = kept and kept[-1].action >= group[0].action
                    best = distance[kept[-1].end if in_group else group[0].start]
                    if distance[walk.end] < min(best, distance[walk.start]):
                        kept.append(walk)
            self._credited, self._fresh, self._credited_at = kept, [], here
        return [walk.action for walk in self._credited]


class Ledger:
    """Tracks which actions brought about each part of the state, and links new actions to them."""

    def __init__(self) -> None:
        # The action being applied; empty at the start and at a round's end.
        self.now: Actions = ()
        self._links: dict[int, Link] = {}
        self._bags: defaultdict[tuple[str, str], SourcedQuantity] = defaultdict(SourcedQuantity)
        self._worn: dict[tuple[str, str], Actions] = {}
        self._meters: defaultdict[tuple[str, str], SourcedQuantity] = defaultdict(SourcedQuantity)
        self.walks: defaultdict[str, WalkHistory] = defaultdict(WalkHistory)
        # By seat: the healing, meals and warmth without which its own would have run out.
        self.life_support: defaultdict[str, dict[int, Link]] = defaultdict(dict)
        # By thing: the actions that caused its present state.
        self.causes: defaultdict[str, Actions] = defaultdict(tuple)
        # By plate: the seats that stand on it, earliest first, each with the action that did it.
        self.standing: defaultdict[str, dict[str, Actions]] = defaultdict(dict)
        # By seat and gate: what opened a gate that the seat passed on its way to some other work.
        self.passed: defaultdict[str, dict[str, tuple[LinkKind, Actions]]] = defaultdict(dict)
        self.equipped: dict[tuple[str, str], Actions] = {}
        # By thing and word number: who read that word of its password, in which action.
        self.readings: defaultdict[tuple[str, int], dict[str, Actions]] = defaultdict(dict)
        # By seat and thing: the reading that could have told the seat where to find it.
        self.location_clues: defaultdict[str, dict[str, Actions]] = defaultdict(dict)
        # By seat: the messages that have reached it since its last work, and since it last spoke.
        self._unused: defaultdict[str, list[Link]] = defaultdict(list)
        self._unrelayed: defaultdict[str, list[Link]] = defaultdict(list)

    def open(self, action: int | None) -> None:
        """Begin to collect the links of an action, or with None, of a round's end."""
        self.now = () if action is None else (action,)
        self._links = {}

    def links(self) -> list[Link]:
        return sorted(self._links.values()) if self._links else []

    def link(self, actions: Iterable[int], kind: LinkKind, about: str) -> None:
        """Record that the current action drew on these."""
        for action in actions:
            if action not in self.now and action not in self._links:
                self._links[action] = Link(action, kind, about)

    def link_life_support(self, seat: str) -> None:
        """Link the current action to those without which its seat could not be acting."""
        for link in self.life_support[seat].values():
            if link.action not in self.now:
                self._links.setdefault(link.action, link)

    def hear(self, seat: str, action: int, sender: str) -> None:
        """Record that a message has reached the seat."""
        for waiting in (self._unused, self._unrelayed):
            waiting[seat].append(Link(action, "message", sender))

    def link_messages(self, seat: str, *, is_relay: bool = False) -> None:
        """Link the current action to the messages that reached the seat since its last such one.

        The text is not read. Work and relays count apart, since a relay may be lost.
        """
        for link in (self._unrelayed if is_relay else self._unused).pop(seat, ()):
            self._links.setdefault(link.action, link)

    def gain(self, seat: str, item: str, count: int) -> None:
        self._bags[seat, item].add(count, self.now)

    def spend(self, seat: str, item: str, count: int) -> None:
        self.link(self._bags[seat, item].take(count), "item", item)

    def sources(self, seat: str, item: str, count: int) -> list[int]:
        """The actions that gave a seat its first `count` of an item, the worn one first."""
        if (worn := self._worn.get((seat, item))) is None:
            return self._bags[seat, item].peek(count)
        return [*worn, *self._bags[seat, item].peek(count - 1)]

    def wear(self, seat: str, item: str) -> None:
        self._worn[seat, item] = tuple(self._bags[seat, item].take(1))
        self.link(self._worn[seat, item], "item", item)
        self.equipped[seat, item] = self.now

    def take_off(self, seat: str, item: str) -> None:
        self._bags[seat, item].add(1, self._worn.pop((seat, item)))

    def refill(self, seat: str, meter: LinkKind, amount: int, sources: Actions) -> None:
        self._meters[seat, meter].add(amount, sources)

    def drain(self, seat: str, meter: LinkKind, amount: int) -> None:
        """Lower a meter. A refill counts as life support once all that came before it is used."""
        quantity = self._meters[seat, meter]
        for action in quantity.take(amount) + quantity.peek(1):
            self.life_support[seat].setdefault(action, Link(action, meter, seat))
