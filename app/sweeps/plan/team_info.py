"""Helpers that inspect a sweep's team, or adapt it to a task or an endpoint."""

from typing import Any

from app.episodes import agent_kinds
from engine.teams import TeamSpec

# They cost nothing, and play a seed the same way every time.
_FREE = {"scripted", "random", "idle"}


def is_free(team: TeamSpec) -> bool:
    """Whether the team has only built-in agents, which cost nothing and are deterministic."""
    return agent_kinds(team) <= _FREE


def fitted(team: TeamSpec, roles: dict[str, str]) -> TeamSpec:
    """Return the team without its settings for roles and seats that this task does not have."""
    own = {
        "roles": {role: spec for role, spec in team.roles.items() if role in roles.values()},
        "seats": {seat: spec for seat, spec in team.seats.items() if seat in roles},
    }
    return team.model_copy(update=own)


def at_endpoint(team: TeamSpec, api_base: str | None) -> TeamSpec:
    """Return the team with `api_base` as its default endpoint, if it has a model."""
    if api_base is None or "model" not in agent_kinds(team):
        return team
    data = team.model_dump()
    data["default"].pop("endpoint", None)
    if data["stranger"]:
        data["stranger"]["agent"].pop("endpoint", None)
        data["stranger"]["api_base"] = api_base
    return TeamSpec.model_validate(data | {"api_base": api_base})


def without(team: TeamSpec, *settings: str) -> dict[str, Any]:
    """Return the team as a dict, with these settings removed at every level."""

    def strip(value: Any, holds_names: bool = False) -> Any:
        if not isinstance(value, dict):
            return value
        # A role may be called `label`.
        kept = {k: v for k, v in value.items() if holds_names or k not in settings}
        return {k: strip(v, not holds_names and k in ("roles", "seats")) for k, v in kept.items()}

    return dict(strip(team.model_dump(mode="json")))
