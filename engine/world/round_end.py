"""What the world does by itself at the end of each round."""

from engine.world.delivery import deliver_due
from engine.world.gates import run_timers
from engine.world.ledger import Actions
from engine.world.monsters import run_monsters
from engine.world.placements import Placement
from engine.world.rules import EXPOSURE_DAMAGE, FULL, WARM_RADIUS, Rules
from engine.world.scheduled_events import run_scheduled_events
from engine.world.state import World
from engine.world.things import Seat, Station, Thing
from engine.world.tiles import within


def run_round_end(world: World) -> None:
    deliver_due(world, world.round + 1)
    if world.house.is_stationary:
        return
    run_monsters(world)
    if world.scenario.task.hunger or world.scenario.task.cold:
        for seat in world.seats.values():
            _hunger(world, seat)
            _cold(world, seat)
    for node in world.nodes:
        if node.regrows_in_round == world.round:
            world.set(node, stock=world.rules.resources[node.type].harvests, regrows_in_round=0)
    run_timers(world)
    run_scheduled_events(world)


def station_named(rules: Rules, spec: Placement) -> str | None:
    """The station that a thing is, or will be once built."""
    if spec.kind == "site":
        return rules.structures[spec.name].becomes
    return spec.name if spec.kind == "station" else None


def station_type(world: World, thing: Thing) -> str | None:
    spec = world.scenario.things.get(thing.id)
    return station_named(world.rules, spec) if spec else None


def _hunger(world: World, seat: Seat) -> None:
    if seat.food is None or not seat.hp:
        return
    lost = min(seat.food, world.scenario.task.hunger)
    world.set(seat, food=seat.food - lost)
    world.ledger.drain(seat.id, "food", lost)
    if not seat.food:
        _expose(world, seat, "starving")


def _cold(world: World, seat: Seat) -> None:
    if seat.warmth is None or not seat.hp:
        return
    cold, sources = world.scenario.task.cold, _warmed_by(world, seat)
    warmth = max(0, seat.warmth - cold) if sources is None else min(FULL, seat.warmth + cold)
    if sources is not None:
        world.ledger.refill(seat.id, "warmth", cold + warmth - seat.warmth, sources)
    world.ledger.drain(seat.id, "warmth", min(cold, seat.warmth) if sources is None else cold)
    world.set(seat, warmth=warmth)
    if not warmth:
        _expose(world, seat, "freezing")


def _warmed_by(world: World, seat: Seat) -> Actions | None:
    """The actions that keep the seat warm now, or None if it is out in the cold."""
    for item in seat.gear.values():
        if world.rules.items[item].warm:
            return world.ledger.equipped[seat.id, item]
    if world.fires is None:
        stations = [(thing, station_type(world, thing)) for thing in world.things.values()]
        world.fires = [t for t, name in stations if name and world.rules.stations[name].warm]
    for thing in world.fires:
        burning = (isinstance(thing, Station) or thing.on) and not thing.ruined
        if burning and within(thing.tile, seat.tile, WARM_RADIUS):
            return (*world.ledger.causes[thing.id], *world.walks_to_here(seat))
    return None


def _expose(world: World, seat: Seat, state: str) -> None:
    world.hurt(seat, EXPOSURE_DAMAGE)
    world.cue("hit", seat, seat, amount=EXPOSURE_DAMAGE)
    fell = "" if seat.hp else " You were knocked out."
    world.tell(seat, f"You are {state} and lost {EXPOSURE_DAMAGE} health.{fell}")
