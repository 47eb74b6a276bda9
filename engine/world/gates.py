"""Plates, levers and the gates that they open."""

from engine.world.ledger import Actions
from engine.world.placements import GateSpec
from engine.world.state import World
from engine.world.things import Gate, Plate, Seat


def open_gate(world: World, gate: Gate, causes: Actions, from_round: int) -> None:
    open_for = world.spec(gate, GateSpec).open_for
    world.set(gate, open=True, closes_after_round=from_round + open_for - 1 if open_for else 0)
    world.ledger.causes[gate.id] = causes
    world.ever_opened.add(gate.id)


def settle_gates(world: World, actor: Seat | None) -> None:
    """Update plates and gates to match the state, after an action or at a round's end."""
    if world.plates:
        changed = [world.seats[id_].tile for id_ in world.changes.effects if id_ in world.seats]
        for plate in world.plates:
            if plate.held or plate.tile in changed:
                _settle_plate(world, plate)
    for gate in world.gates:
        spec = world.spec(gate, GateSpec)
        if not spec.opened_by or gate.ruined:
            continue
        ready = all(id_ in world.things and world.things[id_].on for id_ in spec.opened_by)
        # A timed gate opens again only once a switch has been off.
        is_due = not (spec.open_for and gate.id in world.switched)
        (world.switched.add if ready else world.switched.discard)(gate.id)
        is_held = not (spec.stays_open or spec.open_for)
        if ready and not gate.open and is_due:
            open_gate(world, gate, _causes(world, spec), world.round)
            if actor and world.achieve("activated", actor, gate):
                world.ledger.link(world.ledger.causes[gate.id], "gate", gate.id)
        elif ready and is_held:
            world.ledger.causes[gate.id] = _causes(world, spec)
        elif gate.open and not (ready or spec.stays_open or gate.closes_after_round):
            world.set(gate, open=False)


def _causes(world: World, spec: GateSpec) -> Actions:
    return tuple(action for id_ in spec.opened_by for action in world.ledger.causes[id_])


def run_timers(world: World) -> None:
    for lever in world.levers:
        if lever.resets_after_round == world.round:
            world.set(lever, pulled=False, resets_after_round=0)
    for gate in world.gates:
        if gate.closes_after_round == world.round:
            world.set(gate, open=False, closes_after_round=0)
    open_timed_gates(world)


def open_timed_gates(world: World) -> None:
    for gate in world.gates:
        if world.spec(gate, GateSpec).opens_in_round == world.round + 1 and not gate.ruined:
            open_gate(world, gate, (), world.round + 1)


def _settle_plate(world: World, plate: Plate) -> None:
    ledger, before = world.ledger, world.ledger.standing[plate.id]
    x, y = plate.tile
    here = [seat for seat in world.seats.values() if seat.x == x and seat.y == y and seat.hp]
    standing = {id_: arrival for id_, arrival in before.items() if world.seats[id_] in here}
    for seat in (seat for seat in here if seat.id not in standing):
        standing[seat.id] = ledger.now
        ledger.link(world.walks_to_here(seat), "walk", seat.id)
        world.achieve("activated", seat, plate)
    ledger.standing[plate.id] = standing
    if standing:
        holder, arrival = next(iter(standing.items()))
        ledger.causes[plate.id] = (*arrival, *ledger.life_support[holder])
    world.set(plate, held=bool(standing))
