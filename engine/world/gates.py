"""Plates, levers and the gates that they open."""

from engine.world.ledger import Actions
from engine.world.placements import GateSpec
from engine.world.state import World
from engine.world.things import Gate, Lever, Plate, Seat


def open_gate(world: World, gate: Gate, causes: Actions, from_round: int) -> None:
    open_for = world.spec(gate, GateSpec).open_for
    world.set(gate, open=True, closes_after_round=from_round + open_for - 1 if open_for else 0)
    world.ledger.behind[gate.id] = causes
    world.ever_opened.add(gate.id)


def settle_gates(world: World, actor: Seat | None) -> None:
    """Brings plates and gates in line with the state, after an action or at a round's end."""
    for plate in world.plates:
        _settle_plate(world, plate)
    for gate in world.gates:
        spec = world.spec(gate, GateSpec)
        if not spec.opened_by:
            continue
        ready = all(id_ in world.things and world.things[id_].on for id_ in spec.opened_by)
        if ready and not gate.open:
            causes = tuple(action for id_ in spec.opened_by for action in world.ledger.behind[id_])
            open_gate(world, gate, causes, world.round)
            if actor and world.did("activated", actor, gate):
                world.ledger.link(causes, "gate", gate.id)
        elif gate.open and not (ready or spec.stays_open or gate.closes_after_round):
            world.set(gate, open=False)


def run_timers(world: World) -> None:
    for thing in world.things.values():
        if isinstance(thing, Lever) and thing.resets_after_round == world.round:
            world.set(thing, pulled=False, resets_after_round=0)
    for gate in world.gates:
        if gate.closes_after_round == world.round:
            world.set(gate, open=False, closes_after_round=0)
    open_timed_gates(world)


def open_timed_gates(world: World) -> None:
    for gate in world.gates:
        if world.spec(gate, GateSpec).opens_in_round == world.round + 1:
            open_gate(world, gate, (), world.round + 1)


def _settle_plate(world: World, plate: Plate) -> None:
    holder = next((s for s in world.seats.values() if s.tile == plate.tile and s.hp), None)
    if holder and not plate.held:
        world.ledger.behind[plate.id] = world.ledger.now
        world.ledger.link(world.walks_to_here(holder), "walk", holder.id)
        world.did("activated", holder, plate)
    world.set(plate, held=holder is not None)
