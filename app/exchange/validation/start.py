"""Validate a start event."""

import re
from typing import Any

import msgspec
from pydantic import ValidationError

from app.episodes import MAX_SEED
from app.exchange.staging import MAX_NAME
from app.exchange.validation.errors import InvalidEvent, require, require_among, require_within
from engine import events as ev
from engine.conditions import find_condition
from engine.errors import InputError
from engine.world.game import Game
from engine.world.rules import RULES_VERSION
from engine.world.scenario import Scenario
from engine.world.task import MAX_ROUNDS, MAX_SEATS

_AGENTS = re.compile("[a-z_]{1,40}")


class _ForeignTask(msgspec.Struct, forbid_unknown_fields=True):
    title: str
    story: str
    category: None


class _ForeignScenario(msgspec.Struct):
    id: str
    map: None
    task: _ForeignTask


def check_start(start: ev.Start) -> None:
    require(start.seats, "it has no seats")
    require(len(start.seats) <= MAX_SEATS, f"it is over the limit of {MAX_SEATS} seats")
    require_within(start.rounds, 1, MAX_ROUNDS, "rounds")
    require_within(start.seed, 0, MAX_SEED, "seed")
    require_among(start.seats, start.state, "seats", "thing in `state`")
    for id_, fields in start.state.items():
        agrees = (fields.get("kind") == "seat") == (id_ in start.seats)
        require(agrees, f"`state` and `seats` differ on `{id_}` being a seat")
    for seat in start.seats.values():
        require(_AGENTS.fullmatch(seat.agent), f"`{seat.agent}` is no kind of agent")
    for point in start.checkpoints:
        require_within(point.required, 1, MAX_SEED, "required")
    check_hash(start, start.state_hash, "state_hash")
    check_hash(start, start.task_hash, "task_hash")
    (_check_foreign if start.is_foreign else _check_ours)(start)
    for name in (start.scenario["id"], start.condition, *start.seats):
        require(
            0 < len(name) <= MAX_NAME, f"a name has 1 to {MAX_NAME} characters, unlike `{name}`"
        )
    require_within(len(start.team), 1, 1000, "the length of team")


def check_hash(start: ev.Start, hash_: str | None, name: str) -> None:
    """Check that a hash is well formed, or absent in a log from another engine."""
    if start.is_foreign:
        require(hash_ is None, f"a log with no rules has no `{name}`")
    else:
        require(re.fullmatch("[0-9a-f]{8,64}", hash_ or ""), f"`{name}` is no hash")


def _check_foreign(start: ev.Start) -> None:
    try:
        msgspec.convert(start.scenario, _ForeignScenario)
    except msgspec.ValidationError as error:
        raise InvalidEvent(
            f"`scenario` has no rules, and is no foreign one either: {error}"
        ) from None
    for name in ("rules_version", "seed", "checkpoints", "sight"):
        require(getattr(start, name) in (None, [], {}), f"a log with no rules has no `{name}`")
    require_among(start.state, start.seats, "state", "seat")


def _check_ours(start: ev.Start) -> None:
    for name in ("rules_version", "seed", "rounds"):
        require(getattr(start, name) is not None, f"`{name}` is missing")
    scenario = _scenario(start)
    require(list(scenario.seats) == list(start.seats), "`seats` are not those of the task")
    require(len(scenario.task.goal) == len(start.checkpoints), "`checkpoints` are not the task's")
    require_among(set("".join(scenario.map.rows)), start.terrain, "scenario.map.rows", "terrain")
    if start.rules_version == RULES_VERSION:
        _check_playable(start, scenario)


def _scenario(start: ev.Start) -> Scenario:
    try:
        scenario = Scenario.model_validate(start.scenario)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, ("scenario", *first["loc"])))
        newer = (start.rules_version or 0) > RULES_VERSION
        advice = ". Its rules are newer than this version's: upgrade to import it" if newer else ""
        raise InvalidEvent(f"`{where}`: {first['msg']}{advice}") from None
    # Pages read these as they are stored, without the defaults and repairs of validation.
    read: dict[str, Any] = scenario.model_dump(mode="json")
    require(start.scenario["map"] == read["map"], "`scenario.map` is not written out in full")
    for key in ("title", "category", "story"):
        require(start.scenario["task"].get(key) == read["task"][key], f"the task has no `{key}`")
    return scenario


def _check_playable(start: ev.Start, scenario: Scenario) -> None:
    """Check that the world can be built, as `verify` and the counterfactual method will do."""
    try:
        find_condition(start.condition)
    except InputError:
        # A later version's. They refuse it by name, and it can still be viewed.
        return
    game = Game(scenario, start.seed or 0, start.rounds)
    same_amounts = game.goal.required == [point.required for point in start.checkpoints]
    require(same_amounts, "`checkpoints` require other amounts than the task does")
    require(start.channel == scenario.channel, "`channel` is not the task's")
    same_things = game.world.things.keys() == start.state.keys()
    require(same_things, "`state` has other things than the task")
