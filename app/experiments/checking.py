"""Finds the mistakes in a sweep's teams, tasks and limits before anything is stored."""

from collections.abc import Iterable

from app.experiments import lineup
from app.experiments.design import Design
from app.experiments.identity import task_hash
from engine.agents.agent_names import agent_kind
from engine.errors import InputError, did_you_mean
from engine.teams.spec import TeamSpec
from tasks.loading import TaskFile


def distinct_tasks(tasks: Iterable[TaskFile]) -> dict[str, TaskFile]:
    found: dict[str, TaskFile] = {}
    for task in tasks:
        first = found.setdefault(task.id, task)
        if first is not task and task_hash(first) != task_hash(task):
            raise InputError(
                f"Two tasks are called `{task.id}`: {first.path} and {task.path}. Rename one."
            )
    return found


def distinct_teams(teams: Iterable[TeamSpec]) -> dict[str, TeamSpec]:
    found: dict[str, TeamSpec] = {}
    for team in teams:
        if found.setdefault(team.label, team) != team:
            raise InputError(
                f"Two different teams are called `{team.label}`, so their results would be mixed. "
                "Give one a `label` of its own in a team file."
            )
    return found


def check_team(team: TeamSpec, tasks: list[TaskFile], need_keys: bool) -> None:
    if "remote" in lineup.kinds(team):
        raise InputError(
            f"The team `{team.label}` has remote seats, which nobody would be there to play. In a "
            "sweep, use a model or file.py:Class."
        )
    if not need_keys:
        team = TeamSpec.model_validate(lineup.without(team, "key_env"))
    casts = [task.scenario.roles for task in tasks]
    _check_names(team.label, "role", team.roles, {r for roles in casts for r in roles.values()})
    _check_names(team.label, "seat", team.seats, {seat for roles in casts for seat in roles})
    # A check runs a user's file, so a team that is alike in every seat is checked once.
    for roles in casts if team.roles or team.seats else casts[:1]:
        lineup.fitted(team, roles).check(roles)


def _check_names(label: str, what: str, named: Iterable[str], there: set[str]) -> None:
    if stray := [name for name in named if name not in there]:
        raise InputError(
            f"The team `{label}` names the {what} `{stray[0]}`, which none of its tasks has."
            + did_you_mean(stray[0], there)
        )


def check_limits(design: Design, teams: Iterable[TeamSpec]) -> None:
    names = [n for team in teams for n in lineup.agent_names(team) if agent_kind(n) == "model"]
    providers = {name.partition("/")[0] for name in names}
    # Only litellm knows whose a bare name is.
    if names and all("/" in name for name in names):
        for provider in design.limits.keys() - providers:
            hint = did_you_mean(provider, providers) or f" They use {', '.join(sorted(providers))}."
            raise InputError(f"There is a limit for `{provider}`, which no team uses.{hint}")
