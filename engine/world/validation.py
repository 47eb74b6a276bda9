"""Finds what is wrong with a task that has the right shape, such as names that lead nowhere."""

from collections import Counter
from collections.abc import Iterator

from engine.errors import did_you_mean
from engine.world import placements as p
from engine.world.game import Game
from engine.world.names import name_key
from engine.world.rules import average_damage
from engine.world.scenario import Scenario
from engine.world.task import SeatSpec
from engine.yamlfile import Problem

_TABLES = {"node": "resources", "monster": "monsters", "station": "stations", "site": "structures"}
_SWITCHES = ("lever", "plate", "site", "monster")


def reference_problems(scenario: Scenario) -> Iterator[Problem]:
    task = scenario.task
    yield from ((("rules", *where), text) for where, text in scenario.rules.problems())
    for name, seat in task.seats.items():
        yield from ((("seats", name), text) for text in _seat(scenario, seat))
    for number, spec in enumerate(task.things):
        yield from ((("things", number), text) for text in _thing(scenario, spec))
    for number, point in enumerate(task.goal):
        texts = [*point.problems(scenario), *scenario.missing_owners(point.owner)]
        yield from ((("goal", number), text) for text in texts)
    yield from ((("constraints",), text) for text in _constraints(scenario))
    for number, event in enumerate(task.events):
        yield from ((("events", number), text) for text in event.problems(scenario))
    yield from _plan(scenario)
    yield from (((), text) for text in _clashes(scenario))


def play_problems(scenario: Scenario) -> Iterator[Problem]:
    """For a scenario with sound references, trimmed to the rules that can come into play."""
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
            if any(step.problems(scenario)):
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
    yield from scenario.missing_places(*spec.at_one_of)
    yield from scenario.rules.unknown("items", *spec.item_names())
    if table := _TABLES.get(spec.kind):
        yield from scenario.rules.unknown(table, spec.name)
    match spec:
        case p.MonsterSpec():
            yield from scenario.missing_places(spec.marches_to)
        case p.PortalSpec():
            yield from scenario.missing_places(spec.to)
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
                yield from scenario.not_one_thing(id_, _SWITCHES)


def _position(scenario: Scenario, where: p.Where | None) -> Iterator[str]:
    yield from scenario.missing_places(where)
    if isinstance(where, tuple) and not scenario.map.walkable(*where):
        yield f"nobody can stand on the tile {where}."


def _clue(scenario: Scenario, clue: p.Clue) -> Iterator[str]:
    yield from scenario.not_one_thing(str(clue.password or clue.location), ())
    if clue.password in scenario.things:
        words = getattr(scenario.things[clue.password], "password", 0)
        if clue.word > words:
            yield f"the password of {clue.password} has {words} words, so no word {clue.word}."


def _plan(scenario: Scenario) -> Iterator[Problem]:
    """Its author knows the task, so a plan is allowed only where that can give no seat an edge."""
    task = scenario.task
    for owner, steps in task.plan.items():
        yield from ((("plan", owner), text) for text in scenario.missing_owners(owner))
        for number, step in enumerate(steps):
            yield from ((("plan", owner, number), text) for text in step.problems(scenario))
    if task.plan and task.events:
        yield ("plan",), "a plan would foresee the task's `events`. Remove one or the other."
    for number, spec in enumerate(task.things if task.plan else []):
        if spec.hidden and len(set(spec.at_one_of)) < 2:
            text = "the `plan` could give away a fixed place. Hide it with `at_one_of`."
            yield ("things", number), text


def _constraints(scenario: Scenario) -> Iterator[str]:
    constraints, rounds = scenario.task.constraints, scenario.task.rounds
    if isinstance(constraints.alive, list):
        yield from scenario.missing_owners(*constraints.alive)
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
