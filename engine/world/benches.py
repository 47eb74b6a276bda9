"""A chain of benches with private recipes, down which one part travels.

Each bench makes the next part from the one before. When a bench is used, the second one after it
settles: its planned change happens, and only its owner is told.
"""

from collections.abc import Iterable

from engine.world.names import Refusal, match_name
from engine.world.placements import BenchRecipe, BenchSpec
from engine.world.state import World
from engine.world.things import Bench, Fields, Seat

# So many benches at the start of a chain are settled from the beginning.
SETTLES_AHEAD = 2


def craft(world: World, seat: Seat, name: str, count: int) -> str:
    """Use one of the seat's benches, and return what the seat is told."""
    if count != 1:
        raise Refusal("A bench makes one part, once.")
    bench, item, uses = _find_recipe(world, seat, name)
    for used in uses:
        world.spend(seat, used, 1)
    world.gain(seat, item, 1)
    world.cue("gain", bench, seat, item, 1)
    world.ledger.link_messages(seat.id)
    world.ledger.causes[bench.id] = world.ledger.now
    world.uncounted.add(("every", bench.kind))

    if world.live_parts is None:
        world.live_parts = live_parts([world.spec(each, BenchSpec) for each in world.benches])
    world.set(bench, made=item, dead_end=item not in world.live_parts)
    if bench.dead_end:
        world.lost = f"{seat.id} made {item} at {bench.id}, and no way leads on from it."
    elif (number := world.benches.index(bench) + SETTLES_AHEAD) < len(world.benches):
        _settle(world, world.benches[number])
    return f"You made {item} from {' + '.join(uses)} at {bench.id}."


def held_part(name: str, own: list[str]) -> str:
    """The exact name of an item that a seat holds. Which other parts exist is a secret."""
    if (item := match_name(name, own)) is None:
        raise Refusal(f"You hold no `{name[:60]}`, only: {', '.join(own) or 'nothing'}.")
    return item


def check_hand_over(world: World, to: Seat, item: str) -> None:
    """Refuse any hand-over but the part's next step, since others could carry a signal."""
    bench = next(bench for bench in world.benches if not bench.made)
    if not bench.follows or item != world.thing(bench.follows, Bench).made:
        raise Refusal("You can hand over only a part that you have just made.")
    if to.id != bench.owner:
        raise Refusal(f"{item} can go only to {bench.owner}, who owns {bench.id}.")


def final_recipes(spec: BenchSpec) -> list[BenchRecipe]:
    """The recipes that can be used once the bench has settled."""
    return [recipe for recipe in spec.change or spec.recipes if spec.spoils not in recipe.uses]


def live_parts(chain: list[BenchSpec]) -> set[str]:
    """The parts from which the last bench can still be used."""
    live = {item for recipe in final_recipes(chain[-1]) for item in recipe.makes}
    for spec in reversed(chain):
        live.update([r.uses[0] for r in final_recipes(spec) if not live.isdisjoint(r.makes)])
    return live


def recipes_text(recipes: Iterable[Fields]) -> str:
    return "; ".join(f"{' + '.join(r['uses'])} -> {' or '.join(r['makes'])}" for r in recipes)


def _find_recipe(world: World, seat: Seat, name: str) -> tuple[Bench, str, list[str]]:
    ways = [
        (bench, item, recipe["uses"])
        for bench in world.benches
        if bench.owner == seat.id and not bench.made
        for recipe in bench.recipes
        if (item := match_name(name, recipe["makes"]))
    ]
    if not ways:
        raise Refusal(f"None of your unused benches makes `{name[:60]}`.")
    for way in ways:
        if all(map(seat.has, way[2])):
            return way
    needs = ", or ".join(" + ".join(uses) for _, _, uses in ways)
    raise Refusal(f"{ways[0][1]} needs {needs}, which you do not have.")


def _settle(world: World, bench: Bench) -> None:
    spec, owner = world.spec(bench, BenchSpec), world.seats[bench.owner]
    world.set(bench, settled=True, recipes=[dict(recipe) for recipe in final_recipes(spec)])
    if spec.spoils:
        world.spend(owner, spec.spoils, 1)
        world.set(bench, changed="stock")
        world.tell(owner, f"{bench.id} has settled, and your {spec.spoils} has spoiled.")
    elif spec.change:
        world.set(bench, changed="recipes")
        world.tell(owner, f"{bench.id} has settled, and its recipes have changed.")
    else:
        world.tell(owner, f"{bench.id} has settled, with no change.")
