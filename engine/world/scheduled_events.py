"""A task's `events`: changes after a given round, which the briefing does not reveal."""

from engine.world.state import World
from engine.world.task import Surprise
from engine.world.things import Gate, Node, Seat, Thing

# How a notice heads each list of names.
RUINED, KNOCKED_OUT, SPOILED = "Ruined for good", "Knocked out", "Lost from every bag"

CAN_BE_RUINED = ("node", "station", "merchant", "gate", "lever", "portal", "chest", "pile")


def run_scheduled_events(world: World) -> None:
    for surprise in world.scenario.task.events:
        if surprise.after_round == world.round:
            _happen(world, surprise)


def _happen(world: World, surprise: Surprise) -> None:
    scenario = world.scenario
    called = [id_ for name in surprise.ruins for id_ in scenario.things_called(name)]
    ruined = [id_ for id_ in called if scenario.things[id_].kind in CAN_BE_RUINED]
    fallen = [seat for owner in surprise.knocks_out for seat in scenario.owners(owner)]
    for id_ in ruined:
        _ruin(world, world.things[id_])
    for seat in world.seats.values():
        _spoil(world, seat, surprise.spoils)
        if seat.id in fallen:
            world.hurt(seat, seat.hp)
    told = {seat for owner in surprise.told for seat in scenario.owners(owner)}
    for seat in world.seats.values():
        if not told or seat.id in told:
            # An isolated seat hears nothing of its teammates.
            known = [id_ for id_ in fallen if world.house.sees_teammates or id_ == seat.id]
            if notice := _notice(world, surprise, ruined, known):
                world.tell(seat, notice)
            world.memories[seat.id].ruined.update(ruined)


def _notice(world: World, surprise: Surprise, ruined: list[str], fallen: list[str]) -> str:
    facts = {RUINED: ruined, KNOCKED_OUT: fallen, SPOILED: surprise.spoils}
    sentences = [f"{what}: {', '.join(names)}." for what, names in facts.items() if names]
    sentences += [f"{seat} is at {world.seats[seat].tile}." for seat in fallen]
    return " ".join([surprise.says, *sentences]).strip() if sentences else ""


def _ruin(world: World, thing: Thing) -> None:
    world.set(thing, ruined=True)
    world.ruined.add(thing.id)
    if isinstance(thing, Node):
        world.set(thing, stock=0, regrows_in_round=0)
    elif isinstance(thing, Gate):
        world.set(thing, open=False, closes_after_round=0)


def _spoil(world: World, seat: Seat, items: list[str]) -> None:
    for item in items:
        if count := seat.has(item):
            world.spend(seat, item, count)
            world.tell(seat, f"You lost {count} {item}.")
