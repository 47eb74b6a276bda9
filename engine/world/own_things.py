"""What a seat is told of the workshops, tents and benches that it owns, as data and in words."""

from collections.abc import Iterator

from engine.world.benches import recipes_text
from engine.world.placements import TentSpec, WorkshopSpec
from engine.world.state import World
from engine.world.things import Bench, Fields, Owned, Pool, Tent, Workshop


def own_things(world: World, seat: str) -> list[Fields]:
    """The seat's own things, with all that it may know of each. Observations share the dicts."""
    looks, found = world.looks, []
    for thing in world.owned[seat]:
        if thing.id not in looks:
            looks[thing.id] = {"id": thing.id, "kind": thing.kind, **_known(world, thing)}, ""
        found.append(looks[thing.id][0])
    return found


def _known(world: World, thing: Owned) -> Fields:
    if isinstance(thing, Workshop):
        spec = world.spec(thing, WorkshopSpec)
        partners = {
            pool: world.thing(end, Workshop).owner
            for pool in spec.pools
            for end in world.thing(pool, Pool).ends
            if end != thing.id
        }
        return {"pools": partners, "rows": spec.rows, "choice": thing.choice}
    if isinstance(thing, Tent):
        return {"posts": world.spec(thing, TentSpec).posts, "choice": thing.choice}
    assert isinstance(thing, Bench)
    place = world.benches.index(thing)
    before, after = world.benches[max(place - 1, 0) : place], world.benches[place + 1 : place + 2]
    return {
        "before": {bench.id: bench.owner for bench in before},
        "after": {bench.id: bench.owner for bench in after},
        "recipes": thing.recipes,
        "settled": thing.settled,
        "made": thing.made,
    }


def briefing_lines(own: list[Fields], seat: str) -> Iterator[str]:
    """The seat's things for its briefing, a line each."""
    for thing in own:
        match thing["kind"]:
            case "workshop":
                pools = ", ".join(
                    pool if partner == seat else f"{pool} (with {partner})"
                    for pool, partner in thing["pools"].items()
                )
                yield f"- Workshop {thing['id']}. Pools: {pools}. Rows: {' '.join(thing['rows'])}"
            case "tent":
                yield f"- Tent {thing['id']}. Posts: {' '.join(thing['posts'])}"
            case "bench":
                yield f"- Bench {thing['id']}: {recipes_text(thing['recipes'])}"


def scene_lines(own: list[Fields]) -> Iterator[str]:
    """How the seat's things stand now."""
    if made := [f"{thing['id']}={thing['choice']}" for thing in own if thing.get("choice")]:
        yield f"Committed: {' '.join(made)}."
    if waiting := [thing["id"] for thing in own if thing.get("choice") == ""]:
        yield f"Not committed yet: {', '.join(waiting)}."
    for thing in own:
        if thing.get("settled") and not thing["made"]:
            yield f"{thing['id']} is settled and unused: {recipes_text(thing['recipes'])}"
