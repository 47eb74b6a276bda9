"""Cross-play: teams in which some seats go to a stranger, an agent from another team."""

from collections.abc import Iterable, Mapping

from engine.errors import InputError
from engine.teams import DRAWN, Stranger, TeamSpec


def crossed_label(host: str, stranger: str, selector: str) -> str:
    return f"{host} with {stranger}" + ("" if selector == DRAWN else f" ({selector})")


def crossed(host: TeamSpec, guest: TeamSpec, selector: str) -> TeamSpec:
    """Return `host`, with the agent of `guest` in the seats that `selector` chooses."""
    if guest.roles or guest.seats or guest.select or guest.lead:
        raise InputError(
            f"`{guest.label}` cannot be a stranger, since it is not one kind of agent. Give a "
            "model, a class, or a team file without `roles`, `seats`, `select` or a lead."
        )
    stranger = Stranger(
        host=host.label,
        label=guest.label,
        selector=selector,
        agent=guest.default,
        api_base=guest.api_base,
    )
    label = crossed_label(host.label, guest.label, selector)
    return host.model_copy(update={"label": label, "stranger": stranger})


def sides_of(team: TeamSpec) -> tuple[TeamSpec, TeamSpec]:
    """Return the host and the stranger that a crossed team was made from."""
    stranger = team.stranger
    assert stranger is not None
    host = team.model_copy(update={"label": stranger.host, "stranger": None})
    return host, TeamSpec(label=stranger.label, default=stranger.agent, api_base=stranger.api_base)


def updated(team: TeamSpec, given: Mapping[str, TeamSpec]) -> TeamSpec:
    """Return a crossed team with each side replaced by the team of its label in `given`.

    Otherwise, after a team file is edited, one label would stand for two teams in the matrix.
    """
    if team.stranger is None:
        return team
    host, guest = (given.get(side.label, side) for side in sides_of(team))
    return crossed(host, guest, team.stranger.selector)


def strangers_in(teams: Iterable[TeamSpec]) -> list[tuple[TeamSpec, str]]:
    """Return each stranger of these teams once, with its selector."""
    found = {
        (team.stranger.label, team.stranger.selector): sides_of(team)[1]
        for team in teams
        if team.stranger
    }
    return [(guest, selector) for (_, selector), guest in found.items()]
