"""Builds the agents of one episode from their settings, and a workflow team's lead and workers."""

from collections.abc import Sequence
from itertools import count

from engine import events as ev
from engine.agents.agent_names import (
    agent_kind,
    agent_label,
    mark_scripted,
    params_label,
    scripted_noise,
)
from engine.agents.baselines import IdleAgent, RandomAgent
from engine.agents.custom import CustomAgent
from engine.agents.metered import MeteredAgent
from engine.agents.model import ModelAgent, StoredCalls
from engine.agents.protocol import Agent, Host, SeatedAgent
from engine.agents.remote import RemoteAgent
from engine.agents.scripted import ScriptedAgent
from engine.agents.spec import AgentSpec
from engine.errors import InputError
from engine.families import FAMILIES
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


def build_agent(spec: AgentSpec, briefing: Briefing, seed: int, calls: StoredCalls) -> SeatedAgent:
    """Build the agent that `spec` names, for one seat."""
    name, params = str(spec.model), (spec.params or {}) if spec.user_class else {}
    if spec.agent:
        label = spec.label or f"{agent_label(spec.agent)}{params_label(params)} on {name}"
        return SeatedAgent(MeteredAgent(spec, briefing, calls), "metered", label, params)
    agent: Agent
    match kind := agent_kind(name):
        case "scripted":
            family = FAMILIES.get(briefing.guide.family or "")
            agent = (family.agent if family else ScriptedAgent)(
                briefing, seed, scripted_noise(name)
            )
        case "random":
            agent = RandomAgent(briefing, seed)
        case "idle":
            agent = IdleAgent()
        case "remote":
            agent = RemoteAgent(calls.host, spec.deadline)
        case "custom":
            agent = CustomAgent(spec, briefing)
        case "model":
            agent = ModelAgent(spec, briefing, calls)
    label = mark_scripted(spec.label or agent_label(name) + params_label(params), [name])
    return SeatedAgent(agent, kind, label, params)


def build_organiser(
    lead: LeadSpec,
    workers: dict[str, AgentSpec],
    briefings: dict[str, Briefing],
    seed: int,
    host: Host,
    past: Sequence[ev.Event],
) -> WorkflowOrganiser:
    """Build a workflow team for one episode, without calling a model.

    `workers` has the settings of each seat's workers, and `past` is the log so far. Raises
    InputError if a workflow team cannot play under the episode's condition.
    """
    guide = next(iter(briefings.values())).guide
    _check_condition(guide)
    if any(spec.model == "remote" for spec in workers.values()):
        raise InputError("A workflow team has no remote seats: each worker needs a fresh mind.")
    calls = StoredCalls(host, [event for event in past if isinstance(event, ev.ModelCall)])
    numbers = count(1)

    def new_worker(run: StepRun) -> Worker:
        seat, number = run.step.seat, next(numbers)
        spec, briefing = workers[seat], briefing_for(briefings[seat], run)
        agent: Agent
        if agent_kind(name := str(spec.model)) == "scripted":
            agent = ScriptedWorker(briefing, run, seed, scripted_noise(name))
        else:
            agent = build_agent(spec, briefing, seed, calls.for_worker(number)).agent
        if isinstance(agent, ModelAgent | MeteredAgent) and seat in calls.latest:
            agent.restore_provider_state(calls.latest[seat])
        return Worker(number, run, agent, [tool["name"] for tool in briefing.guide.tools])

    info = ev.LeadInfo(lead.mode, lead.kind, lead.label, lead.calls, public_text(rules_only(guide)))
    return WorkflowOrganiser(info, build_lead_session(lead, guide, calls, past), new_worker, past)


def build_lead_session(
    spec: LeadSpec, guide: Guide, calls: StoredCalls, past: Sequence[ev.Event] = ()
) -> LeadSession:
    """Build the lead and its session. `past` is the log so far, whose drafts are reused."""
    guide, roles = with_workers_tools(guide), {s: m.role for s, m in guide.members.items()}
    lead: Lead
    if spec.saved:
        read_workflow(spec.saved.text, spec.saved.label, roles)
        lead = SavedLead(spec.saved.text)
    elif spec.kind == "scripted":
        lead = ScriptedLead(guide, spec.mode)
    else:
        written = [e for e in past if isinstance(e, ev.Drafted | ev.ModelCall)]
        own = [e for e in written if getattr(e, "seat", None) is None]
        unused = own[-1] if own and isinstance(own[-1], ev.ModelCall) else None
        lead = ModelLead(spec, guide, calls, unused)
    return LeadSession(spec, lead, roles, past)


def _check_condition(guide: Guide) -> None:
    house = guide.house
    if house.has_plan or house.discussion:
        raise InputError(
            "A workflow team is planned for by its lead and has no chat, so it cannot play under "
            "`shared-plan` or `discussion`."
        )
    if guide.channel or house.is_stationary:
        raise InputError(
            "A workflow team cannot play over a limited channel or on the ladder: its lead and its "
            "workers' reports would get round the limits on chat."
        )
    if house.turns > 1:
        raise InputError("A workflow team's seats have one turn a round, and here they have more.")
