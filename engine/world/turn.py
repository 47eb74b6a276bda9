"""What tools use to act for a seat: finding targets, checking requirements, and walking.

A tool checks first and changes last. Checks on a target's present state come after `get_sight_of`,
so that a refusal never tells a seat about something that it cannot see.
"""

from typing import TypeVar

import msgspec

from engine.errors import did_you_mean
from engine.world.benches import held_part
from engine.world.ledger import Ledger, LinkKind
from engine.world.names import Refusal, match_name, name_key
from engine.world.pathfinding import Route
from engine.world.placements import Clue, GateSpec
from engine.world.rules import STRIDE, Items, Rules, Skills
from engine.world.state import World
from engine.world.things import Gate, Monster, Seat, Thing
from engine.world.tiles import Tile, steps_between

T = TypeVar("T", bound=Thing)


class StillWalking(Exception):
    """The turn was spent walking towards the target, which is not yet reached."""


class Turn(msgspec.Struct):
    """One seat's action in progress. A check that fails raises Refusal."""

    world: World
    seat: Seat
    rules: Rules
    ledger: Ledger
    walked_only: bool = False
    crossed: list[Gate] = []

    def sees(self, thing: Thing) -> bool:
        return thing.id in self.world.sight.of[self.seat.id]

    def knows(self, thing: Thing) -> bool:
        """Whether the seat can name it as a target: in sight, or fixed and of known place."""
        if isinstance(thing, (Seat, Monster)):
            return self.sees(thing)
        spec = self.world.scenario.things[thing.id]
        briefed = spec.at is not None and not spec.hidden
        if briefed or thing.id in self.world.sight.ever[self.seat.id]:
            return True
        return self.world.layout.clue_text(Clue(location=thing.id)) in self.seat.clues

    def known(self, *kinds: type[T], called: str | None = None) -> list[T]:
        """The things of these kinds that the seat can name, nearest first."""
        things, here = self.world.things, self.seat.tile
        ids = things if called is None else self.world.answering_to.get(name_key(called), ())
        found = [t for id_ in ids if isinstance(t := things[id_], kinds) and self.knows(t)]
        if len(found) > 1:
            found.sort(key=lambda thing: steps_between(thing.tile, here))
        return found

    def find(self, name: str, *kinds: type[T], what: str) -> T:
        """The thing with this id, or the nearest of this type that does not look used up."""
        exact = self.world.things.get(name)
        if isinstance(exact, kinds) and self.knows(exact):
            return exact
        if matches := self.known(*kinds, called=name):
            return min(matches, key=self._looks_spent)
        known = self.known(*kinds)
        other = match_name(name, [thing.id for thing in self.known(Thing)])
        if other:
            raise Refusal(f"{other} is a {self.world.things[other].kind}, not {what}.")
        nearby = ", ".join(thing.id for thing in known[:6] if self.sees(thing))
        hint = f" In sight: {nearby}." if nearby else did_you_mean(name, (t.id for t in known))
        raise Refusal(f"No `{name[:60]}` is in sight; move to where it is first.{hint}")

    def teammate(self, name: str) -> Seat:
        """The seat with this id, or the only other one with this role, wherever it is."""
        seats, key = self.world.seats, name_key(name)
        if (exact := match_name(name, seats)) is not None:
            return seats[exact]
        by_role = [s.id for s in seats.values() if name_key(s.type) == key and s is not self.seat]
        if len(by_role) > 1:
            raise Refusal(f"Several seats are `{name}`; name one: {', '.join(by_role)}.")
        if not by_role:
            hint = did_you_mean(name, seats) or f" The seats are {', '.join(seats)}."
            raise Refusal(f"There is no seat `{name[:60]}`.{hint}")
        return seats[by_role[0]]

    def need_in_sight(self, other: Seat) -> None:
        if other is self.seat:
            raise Refusal(f"You are {other.id}; name a teammate.")
        if not self.world.house.sees_teammates:
            raise Refusal("Teammates cannot be seen or reached in this episode.")
        if not self.sees(other) and other.id in self.world.memories[self.seat.id].last_shown:
            raise Refusal(f"{other.id} walked out of sight this round, before your action landed.")
        if not self.sees(other):
            raise Refusal(f"{other.id} is not in sight. Meet at a place first.")

    def held(self, name: str, count: int = 1) -> str:
        """Check that the seat has `count` of an item, and return the item's exact name."""
        own = [*self.seat.bag, *self.seat.gear.values()]
        item = held_part(name, own) if self.world.benches else match_name(name, self.rules.items)
        if item is None:
            hint = did_you_mean(name, own) or f" You hold: {', '.join(own) or 'nothing'}."
            raise Refusal(f"There is no item `{name[:60]}`.{hint}")
        if self.seat.has(item) < count:
            raise Refusal(f"Needs {count} {item}; you have {self.seat.has(item)}.")
        return item

    def need_skills(self, skills: Skills) -> None:
        for skill, level in skills.items():
            if (own := self.seat.skills.get(skill, 0)) < level:
                raise Refusal(f"Needs {skill} {level}; you have {own}.")

    def need_gear(self, item: str) -> None:
        if item not in self.seat.gear.values():
            fix = "use equip_item on yours first" if self.seat.has(item) else "you have none"
            raise Refusal(f"Needs {item} equipped; {fix}.")

    def used_gear(self, item: str) -> None:
        self.ledger.link(self.ledger.equipped[self.seat.id, item], "gear", item)

    def get_sight_of(self, thing: Thing) -> None:
        """Check that the thing is in sight and not ruined. If out of sight, walk towards it."""
        if not self.sees(thing):
            raise self.on_the_way(thing.id, self.walk(thing.tile, thing.id, beside=True))
        if thing.ruined:
            raise Refusal(f"{thing.id} is ruined for good.")

    def reach(self, thing: Thing, *, onto: bool = False) -> None:
        """Walk up to the thing in order to act on it. Raises StillWalking if it is too far."""
        if left := self.walk(thing.tile, thing.id, beside=not onto):
            raise self.on_the_way(thing.id, left)
        self.ledger.link(self.world.walks_to_here(self.seat), "walk", self.seat.id)
        clues = self.ledger.location_clues[self.seat.id]
        self.ledger.link(clues.get(thing.id, ()), "clue", thing.id)
        for gate, (kind, causes) in self.ledger.passed[self.seat.id].items():
            self.ledger.link(causes, kind, gate)

    def meet(self, other: Seat) -> None:
        """Walk up to a teammate. The ledger also credits the teammate's walks to the meeting."""
        self.reach(other)
        self.ledger.link(self.world.walks_to_here(other), "walk", other.id)

    def collect(self, source: Thing, items: Items) -> None:
        for item, count in items.items():
            self.world.gain(self.seat, item, count)
            self.world.cue("gain", source, self.seat, item, count)

    def walk(self, aim: Tile, label: str, *, beside: bool) -> int:
        """Walk for one turn, and return the number of steps that are left."""
        world = self.world
        route = self._route(aim, label, beside)
        steps, left = route.steps, route.left
        for tile in steps if world.gates else ():
            if (gate := world.gate_at.get(tile)) is None:
                continue
            if not gate.open:
                number = steps.index(tile)
                steps, left = steps[:number], left + len(steps) - number
                break
            self.ledger.link(self.ledger.causes[gate.id], _gate_link(world, gate), gate.id)
            self.crossed.append(gate)
        world.move(self.seat, steps)
        return left

    def remember_crossings(self) -> None:
        """Note the gates just passed, so that later actions can link to what opened them.

        A plain walk needs no note, as it carries its own links. Other work may prove useless, and
        its links would be lost with it.
        """
        world, passed = self.world, self.ledger.passed[self.seat.id]
        for gate in self.crossed:
            causes = self.ledger.causes[gate.id]
            if passed.pop(gate.id, None) is None and not self.walked_only:
                passed[gate.id] = _gate_link(world, gate), causes
            # A gate that nobody opened is activated by going through it.
            if not causes and world.achieve("activated", self.seat, gate):
                self.ledger.link(world.walks_to_here(self.seat), "walk", self.seat.id)

    def remember_what_is_spent(self) -> None:
        """Note what is used up as the seat walks away, so that it does not turn back for it."""
        memory, things = self.world.memories[self.seat.id], self.world.things
        for id_ in self.world.sight.of[self.seat.id].difference(self.world.seats):
            if id_ in memory.ruined or things[id_].spent:
                memory.spent.add(id_)
            else:
                memory.spent.discard(id_)

    def _route(self, aim: Tile, label: str, beside: bool) -> Route:
        """Find a route by what the seat believes of gates, never by the state of an unseen one."""
        world, seat = self.world, self.seat
        memory, walker = world.memories[seat.id], world.walkers[seat.id]
        knows_no_obstacle = not (memory.shut_gates or memory.ruined)
        if knows_no_obstacle and (route := walker.route(seat.tile, aim, STRIDE, beside=beside)):
            return route
        ruined = [gate for gate in world.gates if gate.id in memory.ruined]
        shut = [gate for gate in world.gates if gate.id in memory.shut_gates and gate not in ruined]

        def plan(gates: list[Gate], stride: int) -> Route | None:
            blocked = [gate.tile for gate in gates + ruined]
            return walker.route(seat.tile, aim, stride, beside=beside, blocked=blocked)

        if route := plan(shut, STRIDE):
            return route
        if (open_way := plan([], world.grid.size)) is None:
            raise Refusal(f"There is no way on foot from here to {label}.")
        # Every way was shut. Only the shortest is tried again, or the seat would swing between two.
        barring = [gate for tile in open_way.steps for gate in shut if gate.tile == tile]
        for gate in reversed(barring):
            if not self.sees(gate):
                shut.remove(gate)
                if route := plan(shut, STRIDE):
                    return route
        gate = min(barring or shut, key=lambda gate: not self.sees(gate))
        raise Refusal(f"{gate.id} is shut and bars the way to {label}.")

    def on_the_way(self, label: str, left: int) -> StillWalking:
        at = f"You are at ({self.seat.x}, {self.seat.y})"
        if not left:
            return StillWalking(f"{at}, beside {label}. Call again to act on it.")
        return StillWalking(f"{at}; steps left to {label}: {left}. Call again to go on.")

    def _looks_spent(self, thing: Thing) -> bool:
        memory = self.world.memories[self.seat.id]
        if thing.id in memory.ruined:
            return True
        return thing.spent if self.sees(thing) else thing.id in memory.spent


def _gate_link(world: World, gate: Gate) -> LinkKind:
    openers = world.spec(gate, GateSpec).opened_by
    return "plate" if any(world.scenario.things[id_].kind == "plate" for id_ in openers) else "gate"
