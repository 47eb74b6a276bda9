"""Gets a workflow to save: from a lead, with no episode, or from an episode's log."""

from collections.abc import Sequence

from engine import events as ev
from engine.agents.model import StoredCalls
from engine.agents.protocol import Halt
from engine.errors import InputError, RunError
from engine.runtime import MemoryHost, Setup
from engine.teams.builder import build_lead_session
from engine.workflow.lead import LEAD_ATTEMPTS, LeadSpec
from engine.workflow.validation import read_workflow
from engine.world.briefing import briefings


async def write_workflow(setup: Setup, lead: LeadSpec) -> list[ev.Event]:
    """Have a lead write a workflow. Return its events up to `WorkflowStart`, or raise RunError."""
    host, guide = MemoryHost(), next(iter(briefings(setup.new_game(), setup.order).values())).guide
    try:
        async for event in build_lead_session(lead, guide, StoredCalls(host, [])).call(0):
            await host.append(event)
    except Halt as halt:
        raise RunError(halt.reason) from None
    if isinstance(host.log[-1], ev.WorkflowStart):
        return host.log
    last = [event for event in host.log if isinstance(event, ev.WorkflowRefused)][-1]
    raise RunError(
        f"{lead.label} wrote no valid workflow in {LEAD_ATTEMPTS} attempts. Its last was:\n"
        f"{last.text}\n{last.problems}"
    )


def workflow_in(log: Sequence[ev.Event], call: int | None) -> ev.WorkflowStart:
    """Return the workflow with this number, from 1, in a log. None asks for the only one."""
    calls = [event for event in log if isinstance(event, ev.WorkflowStart)]
    if not calls:
        raise InputError("No lead called a workflow in this episode.")
    if (call is None and calls[1:]) or not 1 <= (1 if call is None else call) <= len(calls):
        raise InputError(f"The episode has workflows 1 to {len(calls)}. Name one with --call.")
    found = calls[(call or 1) - 1]
    try:
        read_workflow(found.text, f"workflow {found.call}", None)
    except InputError as error:
        raise InputError(f"It cannot run without the workflows before it.\n{error}") from None
    return found
