"""Puts seats and things into a new world."""

from typing import Any

from engine.world import placements as p
from engine.world import things as t
from engine.world.benches import SETTLES_AHEAD
from engine.world.rules import FULL, SIGHT
from engine.world.state import World
from engine.world.task import SeatSpec

_PLAIN = {kind.kind: kind for kind in (t.Station, t.Gate, t.Lever, t.Plate, t.Portal, t.Sign)}


def populate(world: World) -> None:
    for id_, seat in world.scenario.seats.items():
        _seat(world, id_, seat)
    for id_, spec in world.scenario.things.items():
        if not (isinstance(spec, p.MonsterSpec) and spec.arrives > 1):
            world.add(new_thing(world, id_, spec))


def new_thing(world: World, id_: str, spec: p.Placement) -> t.Thing:
    x, y = world.layout.spots[id_].tile
    base: dict[str, Any] = {"id": id_, "type": spec.name, "x": x, "y": y}
    match spec:
        case p.NodeSpec():
            return t.Node(**base, stock=world.rules.resources[spec.node].harvests)
        case p.MonsterSpec():
            beast = world.rules.monsters[spec.monster]
            home = world.layout.middle(spec.marches_to) if spec.marches_to else (x, y)
            return t.Monster(**base, hp=beast.hp, max_hp=beast.hp, boss=beast.boss, home=[*home])
        case p.SiteSpec():
            stages = world.rules.structures[spec.site].stages
            first = stages[0]
            return t.Site(**base, stage=0, stages=len(stages), needs=first.uses, work=first.work)
        case p.MerchantSpec():
            return t.Merchant(**base, stock=spec.stock)
        case p.ChestSpec():
            return t.Chest(**base, items=spec.holds)
        case p.PileSpec():
            return t.Pile(**base, items=spec.holds)
        case p.WorkshopSpec():
            return t.Workshop(**base, owner=spec.owner)
        case p.PoolSpec():
            return t.Pool(**base, ends=list(spec.ends))
        case p.TentSpec():
            return t.Tent(**base, owner=spec.owner)
        case p.PostSpec():
            return t.Post(**base, open=spec.open)
        case p.BenchSpec():
            return t.Bench(
                **base,
                owner=spec.owner,
                follows=world.benches[-1].id if world.benches else "",
                recipes=[dict(recipe) for recipe in spec.recipes],
                settled=len(world.benches) < SETTLES_AHEAD,
            )
    return _PLAIN[spec.kind](**base)


def _seat(world: World, id_: str, spec: SeatSpec) -> None:
    task = world.scenario.task
    x, y = world.layout.stand(id_, spec.at)
    seat = t.Seat(
        id=id_,
        type=world.scenario.roles[id_],
        x=x,
        y=y,
        hp=0 if spec.knocked_out else spec.hp,
        max_hp=spec.hp,
        sight=0 if task.stationary else SIGHT,
        skills=spec.skills,
        bag={},
        gear={},
        food=FULL if task.hunger else None,
        warmth=FULL if task.cold else None,
        clues=[world.layout.clue_text(clue) for clue in spec.knows],
    )
    if task.channel and task.channel.allowance:
        seat.allowance = task.channel.allowance
    world.add(seat)
    world.ledger.refill(id_, "health", seat.hp, ())
    world.ledger.refill(id_, "food", FULL, ())
    world.ledger.refill(id_, "warmth", FULL, ())
    for item in spec.gear:
        world.gain(seat, item, 1)
        world.wear(seat, item)
    for item, count in spec.bag.items():
        world.gain(seat, item, count)
