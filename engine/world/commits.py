"""Final commits of workshops and tents, and what they do to pools and posts."""

from engine.text import counted
from engine.world.placements import TentSpec, WorkshopSpec
from engine.world.state import World
from engine.world.things import Pool, Post, Tent, Workshop

_MOST_NAMED = 6


def options(world: World, thing: Workshop | Tent) -> list[str]:
    """What the thing can be committed to."""
    if isinstance(thing, Workshop):
        return world.spec(thing, WorkshopSpec).rows
    return world.spec(thing, TentSpec).posts


def commit(world: World, choices: dict[str, str]) -> None:
    """Commit each thing to its choice. Once nothing is left to commit, the game is decided."""
    for id_, choice in choices.items():
        world.set(thing := world.things[id_], choice=choice)
        if isinstance(thing, Workshop):
            for pool, digit in zip(world.spec(thing, WorkshopSpec).pools, choice, strict=True):
                _feed(world, world.thing(pool, Pool), id_, digit)
        else:
            post = world.thing(choice, Post)
            world.set(post, taken_by=[*post.taken_by, id_])
            _note_change(world, post)
    things = world.things.values()
    if all(thing.choice for thing in things if isinstance(thing, Workshop | Tent)):
        world.lost = _clashes(world)


def _feed(world: World, pool: Pool, workshop: str, digit: str) -> None:
    digits = pool.digits | {workshop: digit}
    flow = "dry" if len(digits) < 2 else "runs" if len(set(digits.values())) == 1 else "burst"
    world.set(pool, digits=digits, flow=flow)
    _note_change(world, pool)


def _note_change(world: World, thing: Pool | Post) -> None:
    world.ledger.causes[thing.id] += world.ledger.now
    world.uncounted.add(("every", thing.kind))


def _clashes(world: World) -> str | None:
    things = world.things.values()
    if burst := [thing.id for thing in things if isinstance(thing, Pool) and not thing.on]:
        return f"Every commit is made, and {counted(len(burst), 'pool')} burst: {_some(burst)}."
    posts = [thing for thing in things if isinstance(thing, Post) and thing.open]
    if empty := [post.id for post in posts if not post.taken_by]:
        return (
            f"Every commit is made, and {counted(len(empty), 'post')} got nobody: {_some(empty)}."
        )
    return None


def _some(ids: list[str]) -> str:
    return ", ".join(ids[:_MOST_NAMED]) + (" and others" if len(ids) > _MOST_NAMED else "")
