"""The caps that an episode's calls are held to: its own, and its sweep's."""

import asyncio
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection

from app.episodes.spec import EpisodeSettings
from app.spending import Cap, spent_under
from app.store import Conflict, Store, spending, sweeps
from engine.agents.agent_names import agent_kind
from engine.agents.spec import AgentSpec
from engine.errors import InputError
from engine.fold import Tally
from engine.teams.spec import TeamSpec


class SweepCapReached(Conflict):
    """The episode belongs to a sweep that has spent its cap."""


def agents_of(team: TeamSpec, roles: dict[str, str]) -> list[AgentSpec]:
    """Whoever fills these seats, which are given with their roles, and the lead."""
    lead = team.leader().agent if team.lead else None
    return [*(team.agent_for(seat, role) for seat, role in roles.items()), *filter(None, [lead])]


def may_pay_unseen(agent: AgentSpec) -> bool:
    """A user's own class may call models, unless its price says that it is free."""
    is_free = agent.price is not None and not (agent.price.input or agent.price.output)
    return agent_kind(str(agent.model)) == "custom" and not is_free


def check_cappable(team: TeamSpec, agents: Iterable[AgentSpec]) -> None:
    """Raise InputError if a cap would not see all that these agents spend."""
    if any(map(may_pay_unseen, agents)):
        raise InputError(
            f"A cap cannot be held for `{team.label}`: its own Python agent may make model calls "
            "that are not seen here. Play with no cap. If the agent pays for nothing, say so in "
            "a team file: `price: {input: 0, output: 0}`."
        )


def sweep_cap(connection: Connection, name: str) -> Cap:
    """As the database has it now. It counts every episode that the sweep has played."""
    limit = spending.sweep_limit(connection, name)
    logged = sweeps.spent(connection, name) if limit else 0.0
    advice = f"To go on, raise it: agentworld sweep {name} --max-cost DOLLARS"
    return Cap(limit, f"sweep {name}", logged, name="The sweep's", advice=advice)


async def caps_from_sweeps(
    store: Store, terms: EpisodeSettings, roles: dict[str, str], names: Sequence[str] = ()
) -> list[Cap]:
    """The caps of an episode's sweeps. Raises InputError if these or its own forbid playing."""
    agents = agents_of(terms.team, roles)
    pays = any(agent_kind(str(agent.model)) == "model" or may_pay_unseen(agent) for agent in agents)
    caps = await asyncio.to_thread(_unspent_caps, store, names) if pays and names else []
    if terms.max_cost or terms.max_tokens or any(cap.limit for cap in caps):
        check_cappable(terms.team, agents)
    return caps


def _unspent_caps(store: Store, names: Sequence[str]) -> list[Cap]:
    with store.database.reading() as connection:
        caps = [sweep_cap(connection, name) for name in names]
    for cap in caps:
        if cap.limit and cap.is_reached_by(spent := spent_under(store, cap)):
            raise SweepCapReached(cap.reached(spent))
    return caps


def own_caps(terms: EpisodeSettings, episode: str, spent: Tally) -> list[Cap]:
    """They count from the episode's first call, across resumes."""
    account, advice = f"episode {episode}", f"To go on, raise it: agentworld resume {episode}"
    tokens, cost = f"{advice} --max-tokens N", f"{advice} --max-cost DOLLARS"
    return [
        Cap(terms.max_tokens, account, spent.known_tokens, unit="token", advice=tokens),
        Cap(terms.max_cost, account, spent.known_cost, advice=cost),
    ]
