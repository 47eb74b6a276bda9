"""How a member gets to a point, or to a thing whose place it may not know."""

from collections.abc import Sequence

from engine.agents.protocol import Call
from engine.agents.scripted.knowledge import NEAR, Knowledge
from engine.world.briefing import MapPoint
from engine.world.placements import MonsterSpec
from engine.world.tiles import Tile, steps_between, within

WAIT = Call("sleep")


def walk_to(know: Knowledge, where: MapPoint | Tile, near: int = NEAR) -> Call | None:
    """Return the next move towards a point, or None once the seat is within `near` tiles."""
    place, tile = (where.place, where.tile) if isinstance(where, MapPoint) else (None, where)
    call = Call("move_character", {"target": place} if place else {"x": tile[0], "y": tile[1]})
    if within(tile, know.tile, near) or know.ends.get(str(call.args)) == know.tile:
        know.visited.add(tile)
        return None
    return call


def nearest(know: Knowledge, things: Sequence[str]) -> str:
    def distance(thing: str) -> float:
        tile = know.position(thing)
        return float("inf") if tile is None else steps_between(tile, know.tile)

    return min(things, key=distance)


def seek(know: Knowledge, thing: str) -> Call | None:
    """Return the next call to find a fixed thing, or None once the seat can name it as a target."""
    if thing in know.last_seen or know.is_briefed(thing):
        return None
    if thing in know.told_at and (call := walk_to(know, know.told_at[thing])):
        return call
    if know.can_chat and thing in know.promised and thing not in know.told_at:
        return WAIT
    return search(know, thing)


def track(know: Knowledge, monster: str) -> Call:
    """Go to where a monster that is out of sight should be. Wait for one that marches."""
    listing = know.guide.things[monster]
    spec = listing.spec
    assert isinstance(spec, MonsterSpec)
    if spec.marches_to:
        return walk_to(know, know.guide.places[spec.marches_to]) or WAIT
    home = listing.points[0] if know.is_briefed(monster) else know.position(monster)
    if home and (call := walk_to(know, home)):
        return call
    return WAIT if home else seek(know, monster) or WAIT


def search(know: Knowledge, thing: str) -> Call:
    """Visit the places where the thing may be, nearest first, and then all the others."""
    area = know.guide.members[know.seat].start.area
    everywhere = [point for point in know.guide.places.values() if point.area == area]
    for points in (know.guide.things[thing].points, everywhere):
        for point in sorted(points, key=lambda point: steps_between(point.tile, know.tile)):
            if point.tile not in know.visited and (call := walk_to(know, point)):
                return call
    know.visited.clear()
    return WAIT
