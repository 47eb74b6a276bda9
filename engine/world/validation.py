"""Finds the problems in a task that its schema cannot, such as unknown names."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from engine.errors import did_you_mean
from engine.world import checkpoints as c
from engine.world import placements as p
from engine.world import plan
from engine.world.game import Game
from engine.world.names import name_key
from engine.world.rules import average_damage
from engine.world.scenario import Scenario
from engine.world.scheduled_events import CAN_BE_RUINED
from engine.world.task import SeatSpec, Surprise, Task
from engine.yamlfile import Problem

_TABLES = {"node": "resources", "monster": "monsters", "station": "stations", "site": "structures"}
_SWITCHES = ("lever", "plate", "site", "monster")
_INTERACTIVE = ("lever", "plate", "gate", "portal", "chest", "pile", "sign")


def reference_problems(scenario: Scenario) -> Iterator[Problem]:
    """Yield each name that refers to nothing, and each setting that contradicts another."""
    task = scenario.task
    yield from ((("rules", *where), text) for where, text in scenario.rules.problems())
    for name, seat in task.seats.items():
        yield from ((("seats", name), text) for text in _seat(scenario, seat))
    for number, spec in enumerate(task.things):
        yield from ((("things", number), text) for text in _thing(scenario, spec))
    for number, point in enumerate(task.goal):
        yield from ((("goal", number), text) for text in _checkpoint(scenario, point))
    yield from ((("constraints",), text) for text in _constraints(scenario))
    for number, event in enumerate(task.events):
        yield from ((("events", number), text) for text in _event(scenario, event))
    yield from ((("channel", "links"), text) for text in _links(scenario))
    yield from _plan(scenario)
    yield from (((), text) for text in _clashes(scenario))


def generated_only(task: Task) -> Iterator[Problem]:
    """Yield each part of a task file that only a generated task may have."""
    text = "only a generated task, such as `shares@24`, can have this."
    yield from (((key,), text) for key in ("stationary", "ladder") if getattr(task, key))
    for key, entries in (("things", task.things), ("goal", task.goal)):
        for number, entry in enumerate(entries):
            if entry.kind in (*p.GENERATED_KINDS, "every"):
                yield (key, number), text


def play_problems(scenario: Scenario) -> Iterator[Problem]:
    """Yield the problems that would show in play. The scenario must be valid and trimmed."""
    weapon = max((item.damage for item in scenario.rules.items.values()), default=0)
    average = max(average_damage(seat.skills, weapon) for seat in scenario.seats.values())
    best = average + average // 5
    for number, spec in enumerate(scenario.task.things):
        beast = scenario.rules.monsters[spec.name] if spec.kind == "monster" else None
        if beast and beast.boss and (beast.heals < best or beast.hp <= best):
            text = f"one seat can hit for {best}, so a boss needs `heals` and `hp` above that."
            yield ("things", number), text
    for owner, steps in scenario.task.plan.items():
        for number, step in enumerate(steps):
            if any(_plan_step(scenario, step)):
                yield ("plan", owner, number), "nothing in the task can give or make this."
    game = Game(scenario, 0)
    if game.goal.achieved == game.goal.required:
        yield ("goal",), "every checkpoint is met at the start. Add one that an action meets."
    elif game.verdict:
        yield ("goal",), f"the task is lost before its first round. {game.verdict.reason}"


def _seat(scenario: Scenario, seat: SeatSpec) -> Iterator[str]:
    yield from _position(scenario, seat.at)
    yield from scenario.rules.unknown("items", *seat.bag, *seat.gear)
    items = scenario.rules.items
    slots = [items[item].slot for item in seat.gear if item in items]
    if None in slots or len(set(slots)) < len(slots):
        yield "`gear` takes at most one tool, one weapon and one armour. Put the rest in `bag`."
    for clue in seat.knows:
        yield from _clue(scenario, clue)


def _thing(scenario: Scenario, spec: p.Placement) -> Iterator[str]:
    yield from _position(scenario, spec.at)
    yield from _places(scenario, *spec.at_one_of)
    yield from scenario.rules.unknown("items", *spec.item_names())
    if table := _TABLES.get(spec.kind):
        yield from scenario.rules.unknown(table, spec.name)
    match spec:
        case p.MonsterSpec():
            yield from _places(scenario, spec.marches_to)
        case p.PortalSpec():
            yield from _places(scenario, spec.to)
        case p.MerchantSpec():
            roles = scenario.roles.values()
            for role in (role for role in spec.for_roles if role not in roles):
                yield f"no seat has the role `{role}`.{did_you_mean(role, roles)}"
        case p.SignSpec():
            for clue in spec.tells:
                yield from _clue(scenario, clue)
        case p.GateSpec():
            if spec.at is None or spec.count > 1:
                yield "a gate stands on one tile: give it `at`, and no `count`."
            if not spec.by_hand and (spec.key or spec.skill or spec.password):
                yield "only a gate that opens by hand can have `key`, `skill` or `password`."
            if spec.opened_by and spec.opens_in_round:
                yield "give either `opened_by` or `opens_in_round`."
            for id_ in spec.opened_by:
                yield from _one_thing(scenario, id_, _SWITCHES)


def _position(scenario: Scenario, where: p.Where | None) -> Iterator[str]:
    yield from _places(scenario, where)
    if isinstance(where, tuple) and not scenario.map.walkable(*where):
        yield f"nobody can stand on the tile {where}."


def _clue(scenario: Scenario, clue: p.Clue) -> Iterator[str]:
    yield from _one_thing(scenario, str(clue.password or clue.location), ())
    if clue.password in scenario.things:
        words = getattr(scenario.things[clue.password], "password", 0)
        if clue.word > words:
            yield f"the password of {clue.password} has {words} words, so no word {clue.word}."


def _checkpoint(scenario: Scenario, point: c.Checkpoint) -> Iterator[str]:
    match point:
        case c.AboutThings():
            yield from _things(scenario, point.subject, point.kinds, point.count)
        case c.Reached():
            yield from _places(scenario, point.reached)
            if 0 < (seats := len(scenario.owners(point.owner))) < point.count:
                yield f"it asks for {point.count} seats, but only {seats} can count."
        case c.Every():
            pass
        case c.Crafted():
            yield from scenario.rules.unknown("recipes", point.subject)
        case _:
            yield from scenario.rules.unknown("items", point.subject)
    yield from _owners(scenario, point.owner)


def _event(scenario: Scenario, event: Surprise) -> Iterator[str]:
    for name in event.ruins:
        yield from _things(scenario, name, CAN_BE_RUINED)
    yield from _owners(scenario, *event.knocks_out, *event.told)
    yield from scenario.rules.unknown("items", *event.spoils)
    if event.after_round >= scenario.task.rounds:
        yield f"the task has only {scenario.task.rounds} rounds, so nobody would notice it."


def _links(scenario: Scenario) -> Iterator[str]:
    channel = scenario.task.channel
    for pair in channel.links if channel and isinstance(channel.links, list) else ():
        for seat in pair:
            yield from _one_seat(scenario, seat)
        if pair[0] == pair[1]:
            yield f"a link joins two seats, not `{pair[0]}` and itself."


def _plan(scenario: Scenario) -> Iterator[Problem]:
    """Check the reference plan. Its author knows the task, so it must not reveal a secret."""
    task = scenario.task
    for owner, steps in task.plan.items():
        yield from ((("plan", owner), text) for text in _owners(scenario, owner))
        for number, step in enumerate(steps):
            yield from ((("plan", owner, number), text) for text in _plan_step(scenario, step))
    if task.plan and task.events:
        yield ("plan",), "a plan would foresee the task's `events`. Remove one or the other."
    for number, spec in enumerate(task.things if task.plan else []):
        if spec.hidden and len(set(spec.at_one_of)) < 2:
            text = "the `plan` could give away a fixed place. Hide it with `at_one_of`."
            yield ("things", number), text


def _plan_step(scenario: Scenario, step: plan.PlanStep) -> Iterable[str]:
    items = partial(scenario.rules.unknown, "items")
    match step:
        case plan.GoStep():
            return _places(scenario, step.go)
        case plan.MeetStep():
            return chain(_places(scenario, step.at), _owners(scenario, *step.meet))
        case plan.FindStep():
            return _one_thing(scenario, step.find, ())
        case plan.HarvestStep():
            return _things(scenario, step.harvest, ("node",))
        case plan.CraftStep():
            return scenario.rules.unknown("recipes", step.craft)
        case plan.BuyStep() | plan.SellStep():
            return chain(_one_thing(scenario, step.merchant, ("merchant",)), items(step.item))
        case plan.GiveStep():
            return chain(items(step.give), _places(scenario, step.at), _one_seat(scenario, step.to))
        case plan.GetStep():
            return chain(items(step.get), _places(scenario, step.at))
        case plan.BuildStep():
            return chain(_one_thing(scenario, step.build, ("site",)), items(step.item))
        case plan.InteractStep():
            gate = _one_thing(scenario, step.until_open, ("gate",)) if step.until_open else ()
            return chain(_one_thing(scenario, step.interact, _INTERACTIVE), gate)
        case plan.FightStep():
            return _things(scenario, step.fight, ("monster",))
        case plan.EquipStep():
            return items(step.equip)
        case plan.UseStep():
            return chain(items(step.use), _one_seat(scenario, step.target) if step.target else ())
        case plan.HearStep():
            steps = chain.from_iterable(scenario.task.plan.values())
            if not any(isinstance(s, plan.SayStep) and step.hear in s.say for s in steps):
                return [f"no seat's plan says `{step.hear[:60]}`."]
    return ()


def _constraints(scenario: Scenario) -> Iterator[str]:
    constraints, rounds = scenario.task.constraints, scenario.task.rounds
    if isinstance(constraints.alive, list):
        yield from _owners(scenario, *constraints.alive)
    if constraints.until > rounds:
        yield f"`until` is {constraints.until}, but the task has only {rounds} rounds."


def _clashes(scenario: Scenario) -> Iterator[str]:
    task = scenario.task
    declared = sum(spec.count for spec in task.seats.values()) + sum(t.count for t in task.things)
    if len(scenario.seats) + len(scenario.things) < declared:
        yield "a name such as `x-1` clashes with the numbered copies of `x`. Rename it."
    keys = Counter(name_key(name) for name in [*scenario.seats, *scenario.things])
    for key in (key for key, count in keys.items() if count > 1):
        yield f"`{key}` names more than one seat or thing. Rename one."


# Each of these yields a message for a name that the task lacks.


def _things(scenario: Scenario, name: str, kinds: tuple[str, ...], count: int = 1) -> Iterator[str]:
    fitting = [id_ for id_, spec in scenario.things.items() if not kinds or spec.kind in kinds]
    found = [id_ for id_ in scenario.things_called(name) if id_ in fitting]
    if not found:
        what = " or ".join(kinds) or "thing"
        yield f"the task has no {what} called `{name}`.{did_you_mean(name, fitting)}"
    elif len(found) < count:
        yield f"it asks for {count} of `{name}`, but the task has {len(found)}."


def _one_thing(scenario: Scenario, id_: str, kinds: tuple[str, ...]) -> Iterator[str]:
    if id_ not in scenario.things and (ids := scenario.things_called(id_)):
        yield f"name `{id_}` by its id: {', '.join(ids)}."
    else:
        yield from _things(scenario, id_, kinds)


def _owners(scenario: Scenario, *owners: str | None) -> Iterator[str]:
    for owner in owners:
        if owner and not scenario.owners(owner):
            yield f"there is no seat or role `{owner}`.{did_you_mean(owner, scenario.seats)}"


def _one_seat(scenario: Scenario, id_: str) -> Iterator[str]:
    if id_ not in scenario.seats and (ids := scenario.owners(id_)):
        yield f"name `{id_}` by its seat: {', '.join(ids)}."
    else:
        yield from _owners(scenario, id_)


def _places(scenario: Scenario, *names: object) -> Iterator[str]:
    for name in names:
        if isinstance(name, str) and name not in scenario.map.places:
            yield f"the map has no place `{name}`.{did_you_mean(name, scenario.map.places)}"
