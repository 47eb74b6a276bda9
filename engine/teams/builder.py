"""Puts a workflow team together for one episode: its lead, and a new agent for each worker."""

from collections.abc import Sequence
from itertools import count
from typing import TYPE_CHECKING

from engine import events as ev
from engine.agents.agent_names import agent_kind, scripted_noise
from engine.agents.model.agent import ModelAgent
from engine.agents.model.stored_calls import StoredCalls
from engine.agents.protocol import Agent, Host
from engine.errors import InputError
from engine.workflow.interpreter import StepRun
from engine.workflow.lead import Lead, LeadSpec, SavedLead
from engine.workflow.lead_session import LeadSession
from engine.workflow.model_lead import ModelLead
from engine.workflow.organiser import WorkflowOrganiser
from engine.workflow.scripted.lead import ScriptedLead
from engine.workflow.scripted.worker import ScriptedWorker
from engine.workflow.validation import read_workflow
from engine.workflow.worker import Worker, briefing_for, rules_only, with_workers_tools
from engine.world.briefing import Briefing, Guide
from engine.world.briefing_text import public_text

if TYPE_CHECKING:
    from engine.teams.spec import TeamSpec


def organise(
    team: "TeamSpec",
    briefings: dict[str, Briefing],
    seed: int,
    host: Host,
    past: Sequence[ev.Event],
) -> WorkflowOrganiser:
    """Raises InputError if the team cannot play on these terms. It spends nothing."""
    spec, guide = team.leader(), next(iter(briefings.values())).guide
    _check_terms(guide)
    if any(team.agent_in(briefing).model == "remote" for briefing in briefings.values()):
        raise InputError("A workflow team has no remote seats: each worker needs a fresh mind.")
    calls = [event for event in past if isinstance(event, ev.ModelCall)]
    paid = StoredCalls(host, calls)
    info = ev.LeadInfo(spec.mode, spec.kind, spec.label, spec.calls, public_text(rules_only(guide)))
    hire = _Hiring(team, briefings, seed, paid)
    return WorkflowOrganiser(info, leading_of(spec, guide, paid, past), hire, past)


def leading_of(
    spec: LeadSpec, guide: Guide, paid: StoredCalls, past: Sequence[ev.Event] = ()
) -> LeadSession:
    guide, roles = with_workers_tools(guide), {s: m.role for s, m in guide.members.items()}
    lead: Lead
    if spec.saved:
        read_workflow(spec.saved.text, spec.saved.label, roles)
        lead = SavedLead(spec.saved.text)
    elif spec.kind == "scripted":
        lead = ScriptedLead(guide, spec.mode)
    else:
        own = [e for e in past if isinstance(e, ev.Drafted | ev.ModelCall) and _is_leads(e)]
        unused = own[-1] if own and isinstance(own[-1], ev.ModelCall) else None
        lead = ModelLead(spec, guide, paid, unused)
    return LeadSession(spec, lead, roles, past)


def _is_leads(event: ev.Event) -> bool:
    return getattr(event, "seat", None) is None


def _check_terms(guide: Guide) -> None:
    house = guide.house
    if house.has_plan or house.discussion:
        raise InputError(
            "A workflow team is planned for by its lead and has no chat, so it cannot play under "
            "`shared-plan` or `discussion`."
        )
    if house.turns > 1:
        raise InputError("A workflow team's seats have one turn a round, and here they have more.")


class _Hiring:
    def __init__(
        self,
        team: "TeamSpec",
        briefings: dict[str, Briefing],
        seed: int,
        paid: StoredCalls,
    ) -> None:
        self._team, self._briefings, self._seed, self._paid = team, briefings, seed, paid
        self._numbers = count(1)

    def __call__(self, job: StepRun) -> Worker:
        number, briefing = next(self._numbers), briefing_for(self._briefings[job.step.seat], job)
        name = str(self._team.agent_in(briefing).model)
        agent: Agent
        if agent_kind(name) == "scripted":
            agent = ScriptedWorker(briefing, job, self._seed, scripted_noise(name))
        else:
            own = self._paid.for_worker(number)
            agent = self._team.seat(briefing, self._seed, own).agent
        if isinstance(agent, ModelAgent) and briefing.seat in self._paid.latest:
            agent.knows_provider_from(self._paid.latest[briefing.seat])
        return Worker(number, job, agent, [tool["name"] for tool in briefing.guide.tools])
