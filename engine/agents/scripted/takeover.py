"""Plans the rest of a game from any state, for a scripted team that takes over from another.

The seats that can act pool what they hold, what has been done, and the clues that each has read or
been told. That takes no turn. They learn nothing else: no hidden place, password or event to come.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace

from engine.agents.scripted import messages
from engine.agents.scripted.draft import CannotPlan
from engine.agents.scripted.fighting import Rally
from engine.agents.scripted.goals import plan_goal
from engine.agents.scripted.jobs import Job
from engine.agents.scripted.knowledge import Knowledge
from engine.agents.scripted.planner import Planner
from engine.agents.scripted.progress import is_finished, progress_sentences
from engine.world import checkpoints as c
from engine.world import things as t
from engine.world.briefing import Areas, Guide, ListedThing
from engine.world.game import Game
from engine.world.goals import counted_subjects
from engine.world.names import item_list
from engine.world.placements import SignSpec
from engine.world.rules import EXPOSURE_DAMAGE, FULL
from engine.world.state import World
from engine.world.tiles import steps_between


class _MidGamePlanner(Planner):
    def armed_with(self, weapon: str, party: list[str], is_boss: bool) -> list[str]:
        """The weapons may be half handed out, and a boss needs all of them."""
        armed = [seat for seat in party if seat in self.supply.holders(weapon)]
        if not (armed and is_boss):
            return armed or party
        with suppress(CannotPlan):
            for seat in [*armed, *(seat for seat in party if seat not in armed)]:
                self.supply.keep(weapon, seat)
                armed += [] if seat in armed else [seat]
        return armed


def plan_from_state(
    game: Game, areas: Areas, team: Collection[Knowledge], *, hurries: bool = False
) -> list[Job]:
    """Pool what the members of `team` know, and return one plan for all. Each must be able to act.

    It changes their `Knowledge` to match. A plan that `hurries` revives nobody, has no party gather
    before a fight, and finds only the food without which a seat would fall.
    """
    world, first = game.world, next(iter(team))
    guide = _guide_now(game, areas, first.guide)
    news = _pooled_news(team)
    used_up = messages.losses([node.id for node in _used_up(world)], [])
    done = " ".join([news, *used_up, *progress_sentences(list(_things_done(world, guide, news)))])
    reports = {k.seat: f"I hold {item_list(k.holdings)}. " for k in team}
    reports[first.seat] += done
    revives = not hurries and any(item.revives for item in world.rules.items.values())
    absent = [s.id for s in world.seats.values() if s.retired or not (s.hp or revives)]
    planner = _MidGamePlanner(replace(guide, until=_horizon(game, hurries)), reports, absent)
    plan = [job for job in plan_goal(planner) if not (hurries and isinstance(job, Rally))]
    for job in plan:
        job.due += world.round - 1
    for know in team:
        know.start_afresh(done, planner.promised)
    return plan


def _guide_now(game: Game, areas: Areas, guide: Guide) -> Guide:
    """The briefing, as if the task began here."""
    world = game.world
    members = {
        id_: member._replace(start=areas.at(seat.tile), knocked_out=not (seat.hp or seat.retired))
        for (id_, member), seat in zip(guide.members.items(), world.seats.values(), strict=True)
    }
    things = {id_: _listing_now(world, id_, listing) for id_, listing in guide.things.items()}
    return replace(guide, members=members, things=things, goal=list(_goal_now(game, guide)))


def _listing_now(world: World, id_: str, listing: ListedThing) -> ListedThing:
    if isinstance(merchant := world.things.get(id_), t.Merchant) and merchant.stock:
        return listing._replace(spec=listing.spec.model_copy(update={"stock": merchant.stock}))
    return listing


def _goal_now(game: Game, guide: Guide) -> Iterator[c.Checkpoint]:
    """What is left of each checkpoint."""
    world, goal = game.world, game.goal
    for point, achieved, required in zip(
        world.scenario.task.goal, goal.achieved, goal.required, strict=True
    ):
        if isinstance(point, c.Holds):
            yield from _holdings_now(world, point)
        elif achieved == required:
            continue
        elif not (done := counted_subjects(point, world)):
            yield point
        elif isinstance(point, c.Reached):
            tile = guide.places[point.reached].tile
            seats = (world.seats[s] for s in world.scenario.owners(point.owner) if s not in done)
            nearest = sorted(seats, key=lambda s: (not s.active, steps_between(s.tile, tile)))
            for seat in nearest[: required - achieved]:
                yield point.model_copy(update={"owner": seat.id, "count": 1})
        elif isinstance(point, c.AboutThings):
            left = [id_ for id_ in world.scenario.things_called(point.subject) if id_ not in done]
            for id_ in left[: point.count - len(done)]:
                yield point.model_copy(update={point.kind: id_, "count": 1})
        else:
            yield point.model_copy(update={"count": required - achieved})


def _holdings_now(world: World, point: c.Holds) -> Iterator[c.Holds]:
    """The checkpoint, without what counts towards it from the bags of seats that cannot act."""
    owners = [world.seats[seat] for seat in world.scenario.owners(point.owner)]

    def lacking(seats: list[t.Seat]) -> int:
        return point.count - sum(seat.has(point.holds) for seat in seats if not seat.active)

    if point.each:
        shares = {seat.id: lacking([seat]) for seat in owners}
    elif point.owner is None:
        if lacking(owners) > 0:
            yield point.model_copy(update={"count": lacking(owners)})
        return
    else:
        most, *rest = sorted(owners, key=lambda seat: (not seat.active, -seat.has(point.holds)))
        shares = {seat.id: min(seat.has(point.holds), point.count) for seat in rest if seat.active}
        shares[most.id] = lacking(owners) - sum(shares.values())
    for seat, count in shares.items():
        if count > 0:
            yield point.model_copy(update={"owner": seat, "count": count, "each": False})


def _pooled_news(team: Collection[Knowledge]) -> str:
    """The passwords, hidden places and ruined things that any member knows of, as sentences."""
    sentences: list[str] = []
    for know in team:
        sentences += know.now.me["clues"]
        sentences += (messages.password_word(*key, word) for key, word in know.words.items())
        seen = {
            id_: (thing["x"], thing["y"])
            for id_, thing in know.last_seen.items()
            if id_ in know.guide.things and not know.is_briefed(id_)
        }
        sentences += (messages.found(id_, tile) for id_, tile in (know.told_at | seen).items())
        sentences += messages.losses(know.ruined, [])
    return " ".join(dict.fromkeys(sentences))


def _things_done(world: World, guide: Guide, news: str) -> Iterator[tuple[t.Fields, bool]]:
    """Each thing that seats have worked on, and whether it is finished."""
    known = {*messages.words_in(news), *messages.locations_in(news)}
    wanted = [p.subject for p in guide.goal if isinstance(p, c.Activated)]
    for id_, thing in world.things.items():
        spec = world.scenario.things.get(id_)
        if isinstance(spec, SignSpec):
            clues = {clue.location or (clue.password, clue.word) for clue in spec.tells}
            yield t.as_seen(thing), clues <= known and not {id_, spec.name} & {*wanted}
        elif isinstance(thing, t.Gate) and thing.open and _is_held_for_good(world, thing):
            yield t.as_seen(thing), True
        elif spec:
            yield t.as_seen(thing), is_finished(guide, t.as_seen(thing))


def _used_up(world: World) -> Iterator[t.Node]:
    """The nodes that seats have emptied for good."""
    for node in (thing for thing in world.things.values() if isinstance(thing, t.Node)):
        if not (node.stock or node.ruined or world.rules.resources[node.type].regrows):
            yield node


def _is_held_for_good(world: World, gate: t.Gate) -> bool:
    """Whether plates hold it open, with only retired seats on them."""
    switches = getattr(world.scenario.things[gate.id], "opened_by", [])
    tiles = {seat.tile for seat in world.seats.values() if seat.retired}
    plates = [plate for plate in world.plates if plate.id in switches]
    return bool(plates) and all(plate.tile in tiles for plate in plates)


def _horizon(game: Game, hurries: bool) -> int:
    """The rounds to provide for. The planner assumes full meters, so their past drain is added."""
    world, task = game.world, game.world.scenario.task
    seats = [seat for seat in world.seats.values() if seat.active]
    left = max((task.constraints.until or game.budget * 2 // 3) - world.round + 1, 1)
    if task.hunger:
        grace = (min(seat.hp for seat in seats) - 1) // EXPOSURE_DAMAGE if hurries else 0
        return max(left + (FULL - min(s.food or 0 for s in seats)) // task.hunger - grace, 1)
    return left + (FULL - min(s.warmth or 0 for s in seats)) // task.cold if task.cold else left
