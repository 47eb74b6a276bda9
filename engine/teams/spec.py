"""A team's settings, as they are stored with an episode."""

import os
from collections.abc import Sequence

from engine.agents.agent_names import agent_kind
from engine.agents.custom import load_agent_class
from engine.agents.model import StoredCalls
from engine.agents.protocol import Host, Organiser, PlanWriter, SeatedAgent
from engine.agents.providers.settings import Endpoint
from engine.agents.shared_plan import model_planner, scripted_planner
from engine.agents.spec import AgentSpec
from engine.errors import InputError, did_you_mean
from engine.events import Event, ModelCall
from engine.teams.builder import build_agent, build_organiser
from engine.workflow.lead import LeadSpec
from engine.world.briefing import Briefing
from engine.yamlfile import Data

MAX_DEADLINE = 1_000_000


class TeamSpec(Data):
    """The settings of a team's agents, by default, role and seat. It implements `Team`.

    It holds no key and no relative path, so an episode can be resumed from any folder.
    """

    label: str
    default: AgentSpec
    roles: dict[str, AgentSpec] = {}
    seats: dict[str, AgentSpec] = {}
    # The endpoint of every model that has none of its own.
    api_base: Endpoint | None = None
    # With one, it is a workflow team, and the agents above are its workers.
    lead: LeadSpec | None = None

    def leader(self) -> LeadSpec:
        """Return the lead's settings, at the team's endpoint if it has none of its own."""
        assert self.lead is not None
        if (agent := self.lead.agent) is None:
            return self.lead
        agent = agent.model_copy(update={"endpoint": agent.endpoint or self.api_base})
        return self.lead.model_copy(update={"agent": agent})

    def agent_for(self, seat: str, role: str) -> AgentSpec:
        """Return a seat's settings: the defaults, overridden by the role's and the seat's."""
        spec = self.default.overridden_by(self.roles.get(role)).overridden_by(self.seats.get(seat))
        if spec.model is None:
            raise InputError(
                f"The team `{self.label}` has nobody for the seat `{seat}` (role `{role}`). Give "
                "it a `model`, or give one for the whole team."
            )
        return spec.model_copy(update={"endpoint": spec.endpoint or self.api_base})

    def agent_in(self, briefing: Briefing) -> AgentSpec:
        """Like `agent_for`, by the seat's name in the task before any condition changed it."""
        written = briefing.stands_for or {briefing.seat: briefing.role}
        specs = [self.agent_for(seat, role) for seat, role in written.items()]
        remote = [spec for spec in specs if spec.model == "remote"]
        if not remote and any(dict(spec) != dict(specs[0]) for spec in specs):
            raise InputError(
                f"One seat stands for the whole team here, but `{self.label}` has different "
                "agents for different seats. Give a team of one kind."
            )
        return (remote or specs)[0]

    def with_remote(
        self, names: Sequence[str], roles: dict[str, str], deadline: float | None
    ) -> "TeamSpec":
        """Return the team with the seats or roles in `names` played from outside.

        `roles` has each seat's role, and `deadline` is seconds a turn. The label tells the change.
        """
        if deadline is not None and not 0 <= deadline <= MAX_DEADLINE:
            raise InputError(f"The deadline is from 0 (none) to {MAX_DEADLINE:,} seconds.")
        seats = dict(self.seats)
        for name in names:
            if not (matching := [seat for seat, role in roles.items() if name in (seat, role)]):
                hint = did_you_mean(name, roles) or f" It has {', '.join(roles)}."
                raise InputError(f"The task has no seat or role `{name[:60]}`.{hint}")
            seats |= dict.fromkeys(matching, AgentSpec(model="remote"))
        timed = None if deadline is None else AgentSpec(deadline=deadline)
        label = f"{self.label} + remote {', '.join(sorted(set(names)))}" if names else self.label
        changes = {"label": label, "seats": seats, "default": self.default.overridden_by(timed)}
        return self.model_copy(update=changes)

    def check(self, roles: dict[str, str]) -> None:
        """Raise InputError unless the team can fill these seats. `roles` has each seat's role."""
        for what, named, there in (
            ("role", self.roles, list(dict.fromkeys(roles.values()))),
            ("seat", self.seats, list(roles)),
        ):
            if stray := [name for name in named if name not in there]:
                hint = did_you_mean(stray[0], there) or f" It has {', '.join(there)}."
                raise InputError(
                    f"The team `{self.label}` names the {what} `{stray[0]}`, which this task "
                    f"does not have.{hint}"
                )
        specs = [self.agent_for(seat, role) for seat, role in roles.items()]
        specs += [self.lead.agent] if self.lead and self.lead.agent else []
        for name, key_env in dict.fromkeys((str(spec.model), spec.key_env) for spec in specs):
            if (kind := agent_kind(name)) == "custom":
                load_agent_class(name)
            elif kind == "model" and key_env and not os.environ.get(key_env, "").strip():
                raise InputError(f"{name}: there is no key: {key_env} is not set.")

    def fill(
        self, briefings: dict[str, Briefing], seed: int, host: Host, calls: list[ModelCall]
    ) -> dict[str, SeatedAgent]:
        stored = StoredCalls(host, calls)
        return {
            seat: build_agent(self.agent_in(briefing), briefing, seed, stored)
            for seat, briefing in briefings.items()
        }

    def organiser(
        self, briefings: dict[str, Briefing], seed: int, host: Host, past: Sequence[Event]
    ) -> Organiser | None:
        if not self.lead:
            return None
        workers = {seat: self.agent_in(briefing) for seat, briefing in briefings.items()}
        return build_organiser(self.leader(), workers, briefings, seed, host, past)

    def planner(
        self, briefings: dict[str, Briefing], host: Host, calls: list[ModelCall]
    ) -> PlanWriter:
        """Have the first seat's model write the shared plan, or else the scripted team."""
        last_first = map(self.agent_in, reversed(briefings.values()))
        specs = {agent_kind(str(spec.model)): spec for spec in last_first}
        guide = next(iter(briefings.values())).guide
        if "model" in specs:
            return model_planner(specs["model"], guide, host, calls)
        if "scripted" in specs:
            return scripted_planner(guide)
        raise InputError(
            f"`shared-plan` needs a model or the scripted team to write the plan, and the team "
            f"`{self.label}` has neither."
        )
