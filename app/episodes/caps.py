"""The caps on an episode's model calls: its own, and those of its sweeps."""

import asyncio
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection

from app.episodes.spec import EpisodeSettings
from app.episodes.team_agents import agents_of, may_pay_unseen
from app.spending import Cap, spent_under
from app.store import Conflict, Store, spending, sweeps
from engine.agents.agent_names import agent_kind
from engine.agents.spec import AgentSpec
from engine.errors import InputError
from engine.fold import Tally
from engine.teams import TeamSpec


class SweepCapReached(Conflict):
    """The episode belongs to a sweep that has spent its cap."""


def check_cappable(team: TeamSpec, agents: Iterable[AgentSpec]) -> None:
    """Raise InputError if a cap would not see all that these agents spend."""
    if any(map(may_pay_unseen, agents)):
        raise InputError(
            f"A cap cannot be held for `{team.label}`: its own Python agent may make model calls "
            "that are not seen here. Play with no cap. If the agent pays for nothing, say so in "
            "a team file: `price: {input: 0, output: 0}`."
        )


def sweep_cap(connection: Connection, name: str) -> Cap:
    """Read a sweep's current cost cap, which counts every episode that the sweep has played."""
    limit = spending.sweep_limit(connection, name)
    logged = sweeps.spent(connection, name) if limit else 0.0
    advice = f"To go on, raise it: agentworld sweep {name} --max-cost DOLLARS"
    return Cap(limit, f"sweep {name}", logged, name="The sweep's", advice=advice)


async def caps_from_sweeps(
    store: Store, settings: EpisodeSettings, roles: dict[str, str], names: Sequence[str] = ()
) -> list[Cap]:
    """Return the caps of the sweeps in `names`.

    Raises InputError if one of them is reached, or if these caps or the episode's own cannot be
    enforced for the team.
    """
    agents = agents_of(settings.team, roles)
    pays = any(agent_kind(str(agent.model)) == "model" or may_pay_unseen(agent) for agent in agents)
    caps = await asyncio.to_thread(_unspent_caps, store, names) if pays and names else []
    if settings.max_cost or settings.max_tokens or any(cap.limit for cap in caps):
        check_cappable(settings.team, agents)
    return caps


def _unspent_caps(store: Store, names: Sequence[str]) -> list[Cap]:
    with store.database.reading() as connection:
        caps = [sweep_cap(connection, name) for name in names]
    for cap in caps:
        if cap.limit and cap.is_reached_by(spent := spent_under(store, cap)):
            raise SweepCapReached(cap.reached(spent))
    return caps


def episode_account(episode: str) -> str:
    return f"episode {episode}"


def own_caps(settings: EpisodeSettings, episode: str, spent: Tally) -> list[Cap]:
    """Return the episode's token and cost caps. They count from its first call, across resumes."""
    account, advice = episode_account(episode), f"To go on, raise it: agentworld resume {episode}"
    tokens, cost = f"{advice} --max-tokens N", f"{advice} --max-cost DOLLARS"
    return [
        Cap(settings.max_tokens, account, spent.known_tokens, unit="token", advice=tokens),
        Cap(settings.max_cost, account, spent.known_cost, advice=cost),
    ]
