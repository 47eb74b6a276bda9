"""Reads or changes every agent's settings in a team: by default, role, seat and so on."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from pydantic import BaseModel

from engine.agents.agent_names import params_label
from engine.agents.custom import signature_of
from engine.agents.spec import AgentSpec
from engine.teams.spec import TeamSpec


def agent_entries(value: object, place: str = "") -> Iterator[tuple[str, AgentSpec]]:
    """Yield each agent's own settings in a team, with their place, such as `/roles/mage`."""
    if isinstance(value, AgentSpec):
        yield place, value
    elif isinstance(value, BaseModel | dict):
        for name, inner in dict(value).items():
            yield from agent_entries(inner, f"{place}/{name}")


def with_entries(team: TeamSpec, change: Callable[[AgentSpec], AgentSpec]) -> TeamSpec:
    """Return the team with `change` applied to each agent's own settings."""

    def changed(value: Any) -> Any:
        if isinstance(value, AgentSpec):
            return change(value)
        if isinstance(value, BaseModel):
            return value.model_copy(update=changed(dict(value)))
        return {k: changed(v) for k, v in value.items()} if isinstance(value, dict) else value

    return team.model_copy(update=changed(dict(team)))


def params_taken(team: TeamSpec, names: list[str]) -> dict[str, list[str]]:
    """Return, for each class of the team, which of these parameters it takes. It loads them."""
    classes = {spec.user_class: spec for _, spec in agent_entries(team) if spec.user_class}
    signatures = {reference: signature_of(spec) for reference, spec in classes.items()}
    return {
        reference: [name for name in names if signature and signature.takes(name)]
        for reference, signature in signatures.items()
    }


def with_params(
    team: TeamSpec, values: Mapping[str, Any], taken: dict[str, list[str]] | None = None
) -> TeamSpec:
    """Return the team with these values for each class that takes them. Its label tells them.

    `taken` is `params_taken`, if that is known. Without it, every class gets every value.
    """

    def change(spec: AgentSpec) -> AgentSpec:
        if spec.user_class:
            names = set(values if taken is None else taken[spec.user_class])
        else:
            # It overrides a class's params for a role or seat, and so would undo the value.
            names = values.keys() & (spec.params or {}).keys()
        if not names:
            return spec
        params = (spec.params or {}) | {n: value for n, value in values.items() if n in names}
        return AgentSpec(**spec.model_dump() | {"params": params})

    old = params_label(team.default.params)
    if old and old in team.label:
        label = team.label.replace(old, params_label({**(team.default.params or {}), **values}), 1)
    else:
        label = team.label + params_label(values)
    return with_entries(team, change).model_copy(update={"label": label})
