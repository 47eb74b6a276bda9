"""Turns each checkpoint and hazard of a task into jobs."""

from contextlib import suppress

from engine.agents.scripted.draft import CannotPlan
from engine.agents.scripted.jobs import Approach, Job, Reach
from engine.agents.scripted.planner import Planner
from engine.agents.scripted.schedule import Schedule
from engine.world import checkpoints as c
from engine.world.rules import FULL

# What one checkpoint leaves over can serve the next, so those that make things are planned first.
_ORDER = ["crafted", "traded", "holds", "built", "defeated", "activated", "reached", "discovered"]


def plan_goal(planner: Planner) -> list[Job]:
    """Plan the whole task, and return its jobs in order. What cannot be planned is left out."""
    guide = planner.guide
    with suppress(CannotPlan):
        _plan_warmth(planner)
    finals: dict[int, list[Job]] = {}
    for number, point in sorted(enumerate(guide.goal, 1), key=lambda p: _ORDER.index(p[1].kind)):
        with suppress(CannotPlan):
            finals[number] = list(dict.fromkeys(_plan_checkpoint(planner, point)))
    with suppress(CannotPlan):
        _plan_meals(planner)
    for number in range(1, len(guide.goal) if guide.in_order else 0):
        following = [job for job in finals.get(number + 1, []) if job not in finals.get(number, [])]
        for job in finals.get(number, []):
            planner.signal(f"{job.seat} has done its part of checkpoint {number}.", job, following)
    return Schedule(planner.draft).jobs


def _plan_checkpoint(planner: Planner, point: c.Checkpoint) -> list[Job]:
    draft, supply = planner.draft, planner.supply
    owners, called = draft.owners(point.owner), draft.called(point.subject)
    things = sorted(called, key=lambda id_: id_ not in planner.progress.finished)[: point.count]
    match point:
        case c.Crafted() if point.crafted not in planner.guide.rules.recipes:
            raise CannotPlan
        case c.Crafted():
            left = point.count - planner.progress.item_actions["craft", point.crafted]
            runs = -(-left // planner.guide.rules.recipes[point.crafted].makes)
            return [supply.craft(point.crafted, owners) for _ in range(runs)]
        case c.Traded():
            left = point.count - planner.progress.item_actions[point.side, point.traded]
            return [supply.trade(point.side, point.traded, owners) for _ in range(left)]
        case c.Holds(owner=None, each=False):
            batches = supply.claim(point.holds, point.count, None)
            return [job for batch in batches for job in batch.after]
        case c.Holds():
            seats = owners if point.each else [draft.choose(owners, None)]
            return [job for s in seats for job in supply.hold(point.holds, point.count, s)]
        case c.Built():
            return [job for site in things for job in planner.build(site, owners)]
        case c.Defeated():
            return [job for monster in things for job in planner.defeat(monster, owners)]
        case c.Activated():
            return [job for thing in things for job in planner.activate(thing, owners)]
        case c.Reached():
            return _plan_arrivals(planner, point, owners)
    return [_plan_sighting(planner, thing, owners) for thing in things]


def _plan_arrivals(planner: Planner, point: c.Reached, owners: list[str]) -> list[Job]:
    place, jobs = planner.guide.places[point.reached], list[Job]()
    last = not (point.by_round or planner.guide.in_order)
    for _ in range(point.count):
        free = [s for s in planner.draft.able({}, owners) if all(job.seat != s for job in jobs)]
        seat = planner.draft.choose(free, place)
        jobs.append(planner.add(Reach(seat=seat, point=place, last=last)))
    return jobs


def _plan_sighting(planner: Planner, thing: str, owners: list[str]) -> Job:
    for job in planner.draft.jobs:
        if job.targets == [thing] and job.seat in owners:
            return job
    point = planner.draft.point_of(thing)
    seat = planner.draft.choose(planner.draft.able({}, owners), point)
    return planner.add(Approach(seat=seat, targets=[thing], point=point))


def _plan_warmth(planner: Planner) -> None:
    guide = planner.guide
    fires = [name for name, station in guide.rules.stations.items() if station.warm]
    cloaks = [name for name, item in guide.rules.items.items() if item.warm]
    has_fire = any(planner.draft.called(fire, "station") for fire in fires)
    if has_fire or guide.cold * _horizon(planner) < FULL:
        return
    if fires:
        planner.stations(fires[0])
    elif cloaks:
        for seat in guide.members:
            planner.supply.keep(cloaks[0], seat)


def _plan_meals(planner: Planner) -> None:
    guide = planner.guide
    lacking = guide.hunger * _horizon(planner) - FULL
    items = guide.rules.items.items()
    foods = {n: item.feeds for n, item in items if item.feeds and planner.supply.can_get(n)}
    if lacking > 0 and foods:
        food = max(foods, key=foods.__getitem__)
        # Fighters first: they can least afford to lose health to hunger.
        for seat in sorted(guide.members, key=lambda s: "combat" not in guide.members[s].skills):
            planner.supply.bring(food, -(-lacking // foods[food]), seat, None)


def _horizon(planner: Planner) -> int:
    """The rounds that the team should be ready to last."""
    return planner.guide.until or planner.guide.rounds * 2 // 3
