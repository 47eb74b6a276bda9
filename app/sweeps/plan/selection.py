"""Expands a design's grids into episodes, and checks that they can be played."""

import math
import shlex
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress, product
from typing import Any, NamedTuple

from app.episodes import agent_kinds, agent_names
from app.store.sweeps import LADDER_SUITE, REFERENCE_TEAM, Cell, Sweep, SweepTask
from app.sweeps.plan import cross_play, team_info
from app.sweeps.plan.design import MAX_CELLS, SweepDesign, SweepGrid
from app.sweeps.plan.identity import task_hash
from app.sweeps.plan.params_grid import with_params_as_teams
from engine.agents.agent_names import agent_kind
from engine.conditions import find_condition
from engine.errors import InputError, did_you_mean
from engine.runtime import why_unplayable
from engine.teams import DRAWN, TeamSpec, parse_team
from tasks.loading import TaskFile, find_task, list_tasks

DEFAULT_SUITE = "main"
# These leave a ladder instance winnable, and its certificate has shown that it is.
_LADDER_CONTROLS = {"full", "single-agent", "clear-channel", "told-protocol"}


class GridPoint(NamedTuple):
    """One planned episode, by the id of its task and the label of its team."""

    task: str
    team: str
    condition: str
    seed: int
    repeat: int


# A set that keeps its order.
Points = dict[GridPoint, None]


@dataclass(frozen=True)
class Selection:
    """The episodes that a design asks for, with their tasks and teams."""

    points: Points
    tasks: dict[str, TaskFile]
    teams: dict[str, TeamSpec]
    # Whether the scripted team was asked for, rather than added.
    names_reference: bool
    notes: list[str]


def select(design: SweepDesign, old: Sweep | None, need_keys: bool) -> Selection:
    """Expand and validate a design. What it leaves out comes from `old`, the stored sweep."""
    grids = design.grids if old else [_with_defaults(grid) for grid in design.grids]
    grids = with_params_as_teams(grids)
    had = [point_of(cell) for cell in old.cells if not cell.team.reference] if old else []
    by_grid = _expand(grids, had)
    if len(grids) > 1 and had:
        unnamed = _unnamed_values(grids, had)
        by_grid = [_kept_apart(*pair, had, unnamed) for pair in zip(grids, by_grid, strict=True)]

    tasks = _distinct_tasks(task for grid in grids for task in grid.tasks or ())
    given = _distinct_teams(t for g in grids for t in (*(g.teams or ()), *(g.strangers or ())))
    specs = (TeamSpec.model_validate_json(team.spec or "") for team in (old.teams if old else ()))
    # An endpoint that is given for a new team must not move the strangers that it will meet.
    api_base = None if all(grid.teams for grid in grids) else design.api_base
    stored = {team.label: team_info.at_endpoint(team, api_base) for team in specs}
    teams = {label: cross_play.updated(team, given) for label, team in stored.items()}
    # A team that is named again is played again wherever it is a host or a stranger.
    changed = {label for label, team in teams.items() if team != stored[label]}
    teams |= given
    points = _with_strangers(grids, by_grid, teams)
    points |= dict.fromkeys(point for point in had if point.team in changed)
    free = {label for label, team in teams.items() if team_info.is_free(team)}
    points = dict.fromkeys(p._replace(repeat=1) if p.team in free else p for p in points)

    known = {task.id: task for task in old.tasks} if old else {}
    there = {point_of(cell) for cell in old.cells} if old else set()
    names_reference = any(point.team == REFERENCE_TEAM for point in points)
    tasks |= {id_: _reload_task(known[id_]) for id_ in {p.task for p in points} - tasks.keys()}
    tasks_by_team = defaultdict(list)
    for id_, label in dict.fromkeys(point[:2] for point in points):
        tasks_by_team[label].append(tasks[id_])
    for label, own in tasks_by_team.items():
        _check_team(teams[label], own, need_keys)
    points, notes = _playable(points, there, tasks, teams)
    if not points:
        raise InputError("\n".join(["There is nothing to play.", *notes]))

    # Whichever team has this label, a report gives its success as the scripted team's.
    scripted = parse_team(REFERENCE_TEAM)
    _distinct_teams([teams.setdefault(REFERENCE_TEAM, scripted), scripted])
    suites = {id_: task.suite for id_, task in known.items()}
    suites |= {id_: task.suite for id_, task in tasks.items()}
    ladder = {id_ for id_, suite in suites.items() if suite == LADDER_SUITE}
    if needed := references_for([*had, *points], ladder):
        # An earlier command's cells get theirs too, if this one brings the first condition.
        earlier = (point for point in map(_reference_for, had) if point not in there)
        added = dict.fromkeys(p for p in (*earlier, *map(_reference_for, points)) if p in needed)
        tasks |= {id_: _reload_task(known[id_]) for id_ in {p.task for p in added} - tasks.keys()}
        added, more_notes = _playable(added, there | points.keys(), tasks, teams)
        points, notes = points | added, notes + more_notes
    _check_size(len(there | points.keys()))

    teams = {label: teams[label] for label in dict.fromkeys(point.team for point in points)}
    _check_limits(design, teams.values())
    return Selection(points, tasks, teams, names_reference, notes)


def point_of(cell: Cell) -> GridPoint:
    return GridPoint(cell.task.id, cell.team.label, cell.condition, cell.seed, cell.repeat)


def references_for(points: Iterable[GridPoint], ladder: Container[str]) -> set[GridPoint]:
    """Return the scripted team's points, which show if a condition makes a task impossible.

    `ladder` has the ids of the ladder's tasks.
    """
    in_doubt = [
        point
        for point in points
        if point.task not in ladder or not _LADDER_CONTROLS.issuperset(point.condition.split("+"))
    ]
    is_needed = any(point.condition != "full" for point in in_doubt)
    return set(map(_reference_for, in_doubt)) if is_needed else set()


def _reference_for(point: GridPoint) -> GridPoint:
    return point._replace(team=REFERENCE_TEAM, repeat=1)


def _playable(
    points: Points, checked: set[GridPoint], tasks: dict[str, TaskFile], teams: dict[str, TeamSpec]
) -> tuple[Points, list[str]]:
    """Remove the points whose task does not allow the team or condition, with a note on why."""
    unchecked = (point for point in points if point.condition != "full" and point not in checked)
    notes = []
    refused: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for id_, label, condition in dict.fromkeys(point[:3] for point in unchecked):
        scenario = tasks[id_].scenario
        team = team_info.fitted(teams[label], scenario.roles)
        if reason := why_unplayable(scenario, team, condition):
            refused[label, condition][id_] = reason
    for (label, condition), reasons in refused.items():
        id_, reason = next(iter(reasons.items()))
        others = f" and {len(reasons) - 1:,} more task(s)" if len(reasons) > 1 else ""
        notes.append(f"Left out: `{label}` under `{condition}` on `{id_}`{others}. {reason}")
    kept = (p for p in points if p.task not in refused.get((p.team, p.condition), ()))
    return dict.fromkeys(kept), notes


def _with_defaults(grid: SweepGrid) -> SweepGrid:
    if not grid.teams:
        raise InputError("A new sweep needs a team. Give --team, such as --team scripted.")
    return replace(
        grid,
        tasks=list_tasks(DEFAULT_SUITE) if grid.tasks is None else grid.tasks,
        conditions=grid.conditions or ["full"],
        seeds=grid.seeds or [0],
        repeats=grid.repeats or 1,
    )


def _with_strangers(
    grids: Sequence[SweepGrid], by_grid: list[Points], teams: dict[str, TeamSpec]
) -> Points:
    """Return all the points, each followed by its team with each stranger. Adds those to `teams`.

    If no grid names strangers, a team that is named gets those that the sweep has.
    """
    had = [] if any(grid.strangers for grid in grids) else cross_play.strangers_in(teams.values())
    points: Points = {}
    for grid, own in zip(grids, by_grid, strict=True):
        named = [(guest, DRAWN) for guest in grid.strangers or ()]
        guests = named or (had if grid.teams or grid.stranger_seats else [])
        if grid.stranger_seats and not (guests or any(other.strangers for other in grids)):
            raise InputError("`stranger_seats` needs `strangers`, the agents to put there.")
        _check_size(len(points) + len(own) * max(len(guests), 1))
        mixed: dict[str, list[str]] = {}
        for host in (teams[label] for label in dict.fromkeys(point.team for point in own)):
            # A team with itself as the stranger is that team.
            others = [one for one in guests if one[0].label != host.label and not host.stranger]
            made = [cross_play.crossed(host, g, grid.stranger_seats or s) for g, s in others]
            for team in made:
                if not teams.get(team.label, team).stranger:
                    _distinct_teams([teams[team.label], team])
                teams[team.label] = team
            mixed[host.label] = [host.label, *(team.label for team in made)]
        points |= {p._replace(team=label): None for p in own for label in mixed[p.team]}
    return points


def _expand(grids: Sequence[SweepGrid], had: list[GridPoint]) -> list[Points]:
    """Return each grid's points. An axis that is left out takes only the combinations in `had`."""

    @cache
    def rests(given: tuple[bool, ...]) -> list[tuple[Any, ...]]:
        found = dict.fromkeys(
            tuple(None if is_given else value for is_given, value in zip(given, point, strict=True))
            for point in had
        )
        return list(found) or [(None,) * len(given)]

    # All are counted first, since a few lines can ask for more than memory holds.
    shapes = [(axes, rests(tuple(map(bool, axes)))) for axes in map(_axes, grids)]
    _check_size(sum(len(rest) * math.prod(len(a) or 1 for a in axes) for axes, rest in shapes))
    return [
        {
            GridPoint(*values): None
            for rest in combinations
            for values in product(*(axis or [v] for axis, v in zip(axes, rest, strict=True)))
        }
        for axes, combinations in shapes
    ]


def _unnamed_values(grids: Sequence[SweepGrid], had: list[GridPoint]) -> list[set[Any]]:
    """For each axis, return the sweep's values that no grid names, or else the first it got."""
    return [
        set(values).difference(*axes) or {values[0]}
        for values, *axes in zip(zip(*had, strict=True), *map(_axes, grids), strict=True)
    ]


def _kept_apart(
    grid: SweepGrid, points: Points, had: list[GridPoint], unnamed: list[set[Any]]
) -> Points:
    """Return the points of one grid of several, without those that it took from the others.

    Otherwise a file that is run again would fill the axes that one grid leaves out with the values
    of another, and play more than it did. A combination that the sweep has stays as it is, and a
    new one gets what all of those share, or else the values that no other grid names.
    """
    given = [bool(axis) for axis in _axes(grid)]
    left_out = [not is_given for is_given in given]
    named = {tuple(compress(point, given)) for point in points}
    stored = defaultdict[tuple[Any, ...], set[tuple[Any, ...]]](set)
    for point in had:
        if (key := tuple(compress(point, given))) in named:
            stored[key].add(tuple(compress(point, left_out)))
    shared = set.intersection(*stored.values()) if stored else set()

    def is_own(point: GridPoint) -> bool:
        if allowed := stored.get(tuple(compress(point, given)), shared):
            return tuple(compress(point, left_out)) in allowed
        return all(
            value in own for value, own in compress(zip(point, unnamed, strict=True), left_out)
        )

    return dict.fromkeys(filter(is_own, points))


def _axes(grid: SweepGrid) -> list[Sequence[Any]]:
    """Return a grid's axes in the order of a point's fields. One that is left out is empty."""
    given: list[Iterable[Any]] = [
        (task.id for task in grid.tasks or ()),
        (team.label for team in grid.teams or ()),
        (find_condition(text).name for text in grid.conditions or ()),
        grid.seeds or (),
    ]
    return [*(list(dict.fromkeys(axis)) for axis in given), range(1, (grid.repeats or 0) + 1)]


def _check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"That is {cells:,} episodes, and a sweep has at most {MAX_CELLS:,}.")


def _reload_task(task: SweepTask) -> TaskFile:
    try:
        return find_task(task.source or task.id)
    except InputError as error:
        raise InputError(
            f"{error}\nThe sweep has the task `{task.id}` from there. Give its new place with "
            f"--task, or take it out with --drop {shlex.quote(task.id)}."
        ) from None


def _distinct_tasks(tasks: Iterable[TaskFile]) -> dict[str, TaskFile]:
    found: dict[str, TaskFile] = {}
    for task in tasks:
        first = found.setdefault(task.id, task)
        if first is not task and task_hash(first) != task_hash(task):
            raise InputError(
                f"Two tasks are called `{task.id}`: {first.path} and {task.path}. Rename one."
            )
    return found


def _distinct_teams(teams: Iterable[TeamSpec]) -> dict[str, TeamSpec]:
    found: dict[str, TeamSpec] = {}
    for team in teams:
        if found.setdefault(team.label, team) != team:
            raise InputError(
                f"Two different teams are called `{team.label}`, so their results would be mixed. "
                "Give one a `label` of its own in a team file."
            )
    return found


def _check_team(team: TeamSpec, tasks: list[TaskFile], need_keys: bool) -> None:
    if "remote" in agent_kinds(team):
        raise InputError(
            f"The team `{team.label}` has remote seats, which nobody would be there to play. In a "
            "sweep, use a model or file.py:Class."
        )
    if not need_keys:
        team = TeamSpec.model_validate(team_info.without(team, "key_env"))
    task_roles = [task.scenario.roles for task in tasks]
    all_roles = {role for roles in task_roles for role in roles.values()}
    _check_names(team.label, "role", team.roles, all_roles)
    _check_names(team.label, "seat", team.seats, {seat for roles in task_roles for seat in roles})
    # A check runs a user's file, so a team that is alike in every seat is checked once.
    for roles in task_roles if team.roles or team.seats or team.has_selectors else task_roles[:1]:
        team_info.fitted(team, roles).check(roles)


def _check_names(label: str, what: str, named: Iterable[str], there: set[str]) -> None:
    if unknown := [name for name in named if name not in there]:
        raise InputError(
            f"The team `{label}` names the {what} `{unknown[0]}`, which none of its tasks has."
            + did_you_mean(unknown[0], there)
        )


def _check_limits(design: SweepDesign, teams: Iterable[TeamSpec]) -> None:
    names = [n for team in teams for n in agent_names(team) if agent_kind(n) == "model"]
    providers = {name.partition("/")[0] for name in names}
    # Only litellm knows whose a bare name is.
    if names and all("/" in name for name in names):
        for provider in design.limits.keys() - providers:
            hint = did_you_mean(provider, providers) or f" They use {', '.join(sorted(providers))}."
            raise InputError(f"There is a limit for `{provider}`, which no team uses.{hint}")
