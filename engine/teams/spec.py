"""A team's settings, as they are stored with an episode."""

import os
from collections.abc import Iterable, Sequence

from pydantic import Field

from engine.agents.agent_names import agent_kind, agent_label
from engine.agents.custom import check_agent_class
from engine.agents.model import StoredCalls
from engine.agents.protocol import Host, Organiser, PlanWriter, SeatedAgent
from engine.agents.providers.settings import Endpoint
from engine.agents.shared_plan import model_planner, scripted_planner
from engine.agents.spec import AgentSpec
from engine.errors import InputError, did_you_mean
from engine.events import Event, ModelCall
from engine.teams.builder import build_agent, build_organiser
from engine.teams.selectors import FIRST, seat_count, select_seats
from engine.workflow.lead import LeadSpec
from engine.world.briefing import Briefing
from engine.yamlfile import Data

MAX_DEADLINE = 1_000_000
# Stands for the stranger among a team's selectors.
_STRANGER = "stranger"


class Stranger(Data):
    """An agent that a sweep puts into another team. It takes none of that team's settings."""

    # The labels of the team that it joins, and of its own.
    host: str
    label: str
    selector: str
    agent: AgentSpec
    api_base: Endpoint | None = None

    def seated(self) -> AgentSpec:
        endpoint = self.agent.endpoint or self.api_base
        return self.agent.model_copy(update={"label": self.label, "endpoint": endpoint})


class TeamSpec(Data):
    """The settings of a team's agents, by default, role, selector and seat. It implements `Team`.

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
    # Settings by selector, such as `drawn`.
    select: dict[str, AgentSpec] = {}
    stranger: Stranger | None = None
    # Each chosen seat's selector in one episode. `seated` works it out, so it is never stored.
    selected: dict[str, str] | None = Field(default=None, exclude=True)

    @property
    def has_selectors(self) -> bool:
        return bool(self.select or self.stranger)

    def seated(self, briefings: Iterable[Briefing], seed: int) -> "TeamSpec":
        """Return the team with its selectors' seats chosen. `seed` is the episode's team seed.

        They are chosen among the task's seats as written, so a condition does not change them.
        """
        if not self.has_selectors:
            return self
        seats = _written_seats(briefings)
        chosen = select_seats(self.select, seats, seed)
        if self.stranger:
            chosen |= dict.fromkeys(select_seats([self.stranger.selector], seats, seed), _STRANGER)
        return self._with_selected(chosen)

    def possible_agents(self, roles: dict[str, str]) -> list[AgentSpec]:
        """Return each agent that some seed could give a seat. `roles` has each seat's role."""
        fixed = self._undrawn(list(roles))
        drawn = [selector for selector in self.select if selector != FIRST]
        choices = [fixed, *(dict.fromkeys(roles, selector) | fixed for selector in drawn)]
        teams = map(self._with_selected, choices)
        specs = [team.agent_for(seat, role) for team in teams for seat, role in roles.items()]
        return [*specs, *([self.stranger.seated()] if self.stranger else [])]

    def _undrawn(self, seats: Sequence[str]) -> dict[str, str]:
        """Return the part of `selected` that no seed changes."""
        if self.stranger and self.stranger.selector == FIRST:
            return {seats[0]: _STRANGER}
        return {seats[0]: FIRST} if FIRST in self.select else {}

    def _with_selected(self, chosen: dict[str, str]) -> "TeamSpec":
        return self.model_copy(update={"selected": chosen})

    def leader(self) -> LeadSpec:
        """Return the lead's settings, at the team's endpoint if it has none of its own."""
        assert self.lead is not None
        if (agent := self.lead.agent) is None:
            return self.lead
        agent = agent.model_copy(update={"endpoint": agent.endpoint or self.api_base})
        return self.lead.model_copy(update={"agent": agent})

    def agent_for(self, seat: str, role: str) -> AgentSpec:
        """Return a seat's settings: the defaults, then its role's, its selector's and its own.

        A stranger replaces them all, unless the seat is remote. A team with selectors must be
        `seated` first.
        """
        assert self.selected is not None or not self.has_selectors
        selector = (self.selected or {}).get(seat, "")
        spec = self.default
        for own in (self.roles.get(role), self.select.get(selector), self.seats.get(seat)):
            spec = spec.overridden_by(own)
        if self.stranger and selector == _STRANGER and spec.model != "remote":
            return self.stranger.seated()
        if spec.model is None:
            raise InputError(
                f"The team `{self.label}` has nobody for the seat `{seat}` (role `{role}`). Give "
                "it a `model`, or give one for the whole team."
            )
        if spec.agent and spec.kind != "model":
            raise InputError(
                f"In the team `{self.label}`, the seat `{seat}` has an `agent` and the `model` "
                f"`{agent_label(spec.model)}`, but `agent` needs a language model."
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
        self._check_selectors(len(roles))
        specs = self.possible_agents(roles)
        specs += [self.lead.agent] if self.lead and self.lead.agent else []
        for spec in {spec.model_dump_json(): spec for spec in specs}.values():
            if spec.user_class:
                check_agent_class(spec)
            if spec.kind == "model" and spec.key_env and not os.getenv(spec.key_env, "").strip():
                raise InputError(f"{spec.model}: there is no key: {spec.key_env} is not set.")

    def _check_selectors(self, seats: int) -> None:
        if (needed := sum(seat_count(selector, seats) for selector in self.select)) > seats:
            raise InputError(
                f"The selectors of the team `{self.label}` need {needed} seats, and the task has "
                f"{seats}."
            )
        if self.stranger and seats == 1:
            raise InputError(
                f"`{self.label}` cannot play a task with one seat: the stranger would be alone."
            )

    def fill(
        self, briefings: dict[str, Briefing], seed: int, host: Host, calls: list[ModelCall]
    ) -> dict[str, SeatedAgent]:
        stored, team = StoredCalls(host, calls), self.seated(briefings.values(), seed)
        return {
            seat: build_agent(team.agent_in(briefing), briefing, seed, stored)
            for seat, briefing in briefings.items()
        }

    def organiser(
        self, briefings: dict[str, Briefing], seed: int, host: Host, past: Sequence[Event]
    ) -> Organiser | None:
        if not self.lead:
            return None
        team = self.seated(briefings.values(), seed)
        workers = {seat: team.agent_in(briefing) for seat, briefing in briefings.items()}
        return build_organiser(self.leader(), workers, briefings, seed, host, past)

    def planner(
        self, briefings: dict[str, Briefing], host: Host, calls: list[ModelCall]
    ) -> PlanWriter:
        """Have the first seat's model write the shared plan, or else the scripted team.

        No draw changes who writes it, or a team's plans would differ by seed in a second way.
        """
        team = self._with_selected(self._undrawn(_written_seats(briefings.values())))
        last_first = map(team.agent_in, reversed(briefings.values()))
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


def _written_seats(briefings: Iterable[Briefing]) -> list[str]:
    return [seat for briefing in briefings for seat in briefing.stands_for or [briefing.seat]]
