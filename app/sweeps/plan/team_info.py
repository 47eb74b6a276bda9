"""What a sweep needs to know of a team: who is in it, and how it fits each task."""

from collections.abc import Iterator
from typing import Any

from engine.agents.agent_names import AgentKind, agent_kind
from engine.teams.spec import TeamSpec

# They cost nothing, and play a seed the same way every time.
_FREE = {"scripted", "random", "idle"}


def agent_names(team: TeamSpec) -> list[str]:
    return sorted(set(_names(team.model_dump(mode="json"))))


def agent_kinds(team: TeamSpec) -> set[AgentKind]:
    return set(map(agent_kind, agent_names(team)))


def is_free(team: TeamSpec) -> bool:
    return agent_kinds(team) <= _FREE


def fitted(team: TeamSpec, roles: dict[str, str]) -> TeamSpec:
    """Without the roles and seats that belong to the sweep's other tasks."""
    own = {
        "roles": {role: spec for role, spec in team.roles.items() if role in roles.values()},
        "seats": {seat: spec for seat, spec in team.seats.items() if seat in roles},
    }
    return team.model_copy(update=own)


def at_endpoint(team: TeamSpec, api_base: str | None) -> TeamSpec:
    """As `--api-base` would have made it."""
    if api_base is None or "model" not in agent_kinds(team):
        return team
    data = team.model_dump()
    data["default"].pop("endpoint", None)
    return TeamSpec.model_validate(data | {"api_base": api_base})


def without(team: TeamSpec, *settings: str) -> dict[str, Any]:
    """The team as data, with these settings left out wherever they stand."""

    def strip(value: Any, holds_names: bool = False) -> Any:
        if not isinstance(value, dict):
            return value
        # A role may be called `label`.
        kept = {k: v for k, v in value.items() if holds_names or k not in settings}
        return {k: strip(v, not holds_names and k in ("roles", "seats")) for k, v in kept.items()}

    return dict(strip(team.model_dump(mode="json")))


def _names(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        if isinstance(name := value.get("model"), str):
            yield name
        for inner in value.values():
            yield from _names(inner)
