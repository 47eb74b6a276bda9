"""What monsters do: strike, heal, chase, and arrive in waves."""

from engine.world.initial_state import new_thing
from engine.world.pathfinding import pathfinder
from engine.world.placements import MonsterSpec
from engine.world.state import World
from engine.world.things import Monster, Seat
from engine.world.tiles import Tile, steps_between, within

# A monster gives up on a seat that is further than this from its home.
LEASH = 12


def rolled(world: World, average: int, entity: str, purpose: str) -> int:
    """A random amount within a fifth of the average."""
    spread = average // 5
    return average - spread + world.draw(entity, purpose, 2 * spread + 1)


def strike(world: World, monster: Monster, seat: Seat, purpose: str) -> int:
    """Hit the seat and return the damage. Armour never reduces it below 1."""
    damage = rolled(world, world.rules.monsters[monster.type].damage, monster.id, purpose)
    taken = min(damage, 1)
    if damage:
        worn = {item: world.rules.items[item].armour for item in seat.gear.values()}
        taken = max(1, damage - sum(worn.values()))
        # Armour counts as health lent: it has kept the seat going if its own would have run out.
        sources = tuple(a for i in worn if worn[i] for a in world.ledger.equipped[seat.id, i])
        if taken < seat.hp:
            world.ledger.refill(seat.id, "health", damage - taken, sources)
            world.ledger.drain(seat.id, "health", damage - taken)
        world.hurt(seat, taken)
        world.cue("hit", monster, seat, amount=taken)
    return taken


def run_monsters(world: World) -> None:
    for monster in world.monsters:
        if monster.hp:
            _heal(world, monster)
            _chase(world, monster)
    for id_, spec in world.scenario.waves.get(world.round + 1, ()):
        world.add(new_thing(world, id_, spec))


def _heal(world: World, monster: Monster) -> None:
    healed = min(world.rules.monsters[monster.type].heals, monster.max_hp - monster.hp)
    if healed:
        world.set(monster, hp=monster.hp + healed)
        world.cue("heal", monster, monster, amount=healed)
        if monster.hp == monster.max_hp:
            world.ledger.causes[monster.id] = ()


def _chase(world: World, monster: Monster) -> None:
    beast, home = world.rules.monsters[monster.type], (monster.home[0], monster.home[1])
    marching = world.spec(monster, MonsterSpec).marches_to is not None
    prey = [
        seat
        for seat in world.seats.values()
        if seat.hp
        and beast.chases
        and within(seat.tile, monster.tile, beast.chases)
        and (marching or within(seat.tile, home, LEASH))
    ]
    for seat in sorted(prey, key=lambda seat: steps_between(seat.tile, monster.tile)):
        left = _advance(world, monster, seat.tile, limit=2 * beast.chases)
        if left == 0 and (damage := strike(world, monster, seat, "attack")):
            fell = "" if seat.hp else " You were knocked out."
            world.tell(
                seat, f"{monster.id} hit you for {damage} as round {world.round} ended.{fell}"
            )
        if left is not None:
            return
    if not within(monster.tile, home, 2):
        _advance(world, monster, home, limit=None)


def _advance(world: World, monster: Monster, aim: Tile, limit: int | None) -> int | None:
    paths = pathfinder(world.grid, *[gate.tile for gate in world.gates if not gate.open])
    stride = world.rules.monsters[monster.type].stride
    route = paths.route(monster.tile, aim, stride, beside=True, limit=limit)
    if route is None:
        return None
    world.move(monster, route.steps)
    return route.left
