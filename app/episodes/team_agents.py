"""Which agents a team has."""

from engine.agents.agent_names import AgentKind, agent_kind
from engine.agents.spec import AgentSpec
from engine.teams import TeamSpec, agent_entries


def agent_names(team: TeamSpec) -> list[str]:
    """Return every agent that a team names, such as `scripted` or `openai/gpt-5`, sorted."""
    return sorted({spec.model for _, spec in agent_entries(team) if spec.model})


def agent_kinds(team: TeamSpec) -> set[AgentKind]:
    """Return the kinds of the agents that a team names, its lead included."""
    return set(map(agent_kind, agent_names(team)))


def agents_of(team: TeamSpec, roles: dict[str, str]) -> list[AgentSpec]:
    """Return each agent that a seat can get, and then the lead. `roles` has each seat's role."""
    lead = team.leader().agent if team.lead else None
    return [*team.possible_agents(roles), *filter(None, [lead])]


def may_pay_unseen(agent: AgentSpec) -> bool:
    """Whether it is a user's own class, which may call models, and not priced as free."""
    is_free = agent.price is not None and not (agent.price.input or agent.price.output)
    return agent_kind(str(agent.model)) == "custom" and not is_free
