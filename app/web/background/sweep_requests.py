"""What a request may ask of a sweep. It can use only what is shipped or the owner offers."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Literal, Protocol

from pydantic import BaseModel, ConfigDict, Field

from app.store.sweeps import Sweep, SweepTask
from app.sweeps.plan import (
    MAX_REPEATS,
    SWEEP_FILE_ENDINGS,
    SweepDesign,
    SweepGrid,
    SweepSettings,
    cross_play,
    parse_seeds,
)
from engine.conditions import find_condition
from engine.errors import InputError
from engine.families import FAMILIES, parse_level
from engine.teams import TeamSpec
from engine.world.game import TurnOrder
from tasks.loading import LADDER_SUITE, TaskFile, list_tasks, task_ids

_Word = Annotated[str, Field(min_length=1, max_length=200)]
_MaxCost = Annotated[
    float | None, Field(gt=0, description="Stop once the whole sweep has cost this many dollars.")
]
_NoCap = Annotated[bool, Field(description="Play with no cost cap.")]
_STRICT = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)


class Offers(Protocol):
    """The teams and tasks that requests may name. `Launcher` has them."""

    @property
    def own_tasks(self) -> dict[str, TaskFile]: ...

    def team(self, name: str) -> TeamSpec: ...

    def team_source(self, name: str) -> str: ...

    def task(self, id_: str) -> TaskFile: ...


class SweepRequest(BaseModel):
    """A new sweep. With a team that can cost money, it needs `max_cost` or `no_cap`."""

    model_config = _STRICT

    # Up to 64 letters, digits, `-`, `_` and `.`.
    name: _Word
    # Shipped suites, or `ladder`. The sweep needs a suite or a task.
    suites: Annotated[list[_Word], Field(max_length=20)] = []
    # Ids from `/api/tasks`, levels such as `shares@24`, or families such as `shares`.
    tasks: Annotated[list[_Word], Field(max_length=1000)] = []
    # Names from `/api/choices`, or plain model names. The first is the report's baseline.
    teams: Annotated[list[_Word], Field(max_length=50)]
    conditions: Annotated[list[_Word], Field(max_length=50)] = ["full"]
    # Such as `1,2,3` or `0-9`.
    seeds: Annotated[str, Field(max_length=2000)] = "0"
    repeats: Annotated[int, Field(ge=1, le=MAX_REPEATS)] = 1
    turns: TurnOrder = "sequential"
    # Whether a team stops going up a ladder family after two levels with no win.
    climb: bool = False
    max_cost: _MaxCost = None
    no_cap: _NoCap = False


class SweepStateRequest(BaseModel):
    """The state that a sweep should have. A cap that is left out stays as it is."""

    model_config = _STRICT

    state: Literal["running", "paused"]
    max_cost: _MaxCost = None
    no_cap: _NoCap = False
    # The `version` that the caller saw. If the sweep has changed since, `running` is refused.
    version: _Word | None = None


class SweepJudgeRequest(BaseModel):
    """A judge for a whole sweep. To run, it needs `max_cost` or `no_cap`."""

    model_config = _STRICT

    judge: _Word
    max_cost: _MaxCost = None
    no_cap: _NoCap = False


def design_of(request: SweepRequest, offers: Offers) -> SweepDesign:
    """Return the design that a request asks for. It opens no file that the request names."""
    if request.name.lower().endswith(SWEEP_FILE_ENDINGS):
        raise InputError(f"A command would take `{request.name}` for a file. Give another name.")
    for what, chosen in (
        ("task", request.suites + request.tasks),
        ("team", request.teams),
        ("condition", request.conditions),
    ):
        if not chosen:
            raise InputError(f"Choose at least one {what}.")
    # Tasks are slow to read, so the other mistakes are found first.
    grid = SweepGrid(
        teams=[offers.team(name) for name in request.teams],
        conditions=[find_condition(text).name for text in request.conditions],
        seeds=parse_seeds(request.seeds),
        repeats=request.repeats,
        tasks=[
            *(task for suite in request.suites for task in _suite(suite, offers)),
            *(task for word in request.tasks for task in _tasks(word, offers)),
        ],
    )
    return SweepDesign(
        request.name, [grid], request.turns, request.climb, request.max_cost, request.no_cap
    )


def settings_of(request: SweepRequest, offers: Offers) -> SweepSettings:
    """Return the keys of a file that gives the same sweep as a valid request, from any folder."""
    own = {id_: task for id_, task in offers.own_tasks.items() if task.suite is None}
    return SweepSettings(
        name=request.name,
        suites=request.suites or None,
        tasks=[str(own[id_].path) if id_ in own else id_ for id_ in request.tasks] or None,
        teams=[offers.team_source(name) for name in request.teams],
        conditions=[find_condition(text).name for text in request.conditions],
        seeds=[request.seeds],
        repeats=request.repeats if request.repeats > 1 else None,
        turns=None if request.turns == "sequential" else request.turns,
        climb=request.climb or None,
        max_cost=request.max_cost,
    )


def why_not_offered(sweep: Sweep, offers: Offers) -> str | None:
    """Say why a request cannot play this stored sweep, which a command may have begun."""
    if sweep.origin == "import":
        return "An imported sweep cannot be played."
    cells = sweep.all_cells
    for stored in {cell.team.label: cell.team for cell in cells}.values():
        team = TeamSpec.model_validate_json(stored.spec or "")
        for side in cross_play.sides_of(team) if team.stranger else [team]:
            if not _offers_team(offers, side):
                return (
                    f"This server does not offer the team `{side.label}` as the sweep has it. "
                    "Start the server with that team's file after --team."
                )
    for task in {cell.task.id: cell.task for cell in cells}.values():
        if not _offers_task(offers, task):
            return (
                f"This server does not offer the task `{task.id}` as the sweep has it. Start the "
                "server with that task after --task."
            )
    return None


def _suite(name: str, offers: Offers) -> Sequence[TaskFile]:
    if name == LADDER_SUITE:
        return [task for family in FAMILIES for task in _levels(family, offers)]
    return list_tasks(name)


def _tasks(word: str, offers: Offers) -> Sequence[TaskFile]:
    is_family = word in FAMILIES and word not in offers.own_tasks
    return _levels(word, offers) if is_family else [offers.task(word)]


def _levels(family: str, offers: Offers) -> list[TaskFile]:
    return [offers.task(f"{family}@{level}") for level in FAMILIES[family].levels]


def _offers_team(offers: Offers, team: TeamSpec) -> bool:
    with suppress(InputError):
        return offers.team(team.label) == team
    return False


def _offers_task(offers: Offers, task: SweepTask) -> bool:
    """It generates nothing, since a page asks this again and again."""
    own = offers.own_tasks.get(task.id)
    if task.source != task.id:
        return own is not None and str(own.path) == task.source
    if task.ladder and own is None:
        with suppress(InputError):
            found = parse_level(task.id)
            return found is not None and found[1] <= max(found[0].levels)
    return task.id in task_ids() or (own is not None and own.suite is not None)
