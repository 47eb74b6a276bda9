"""What a workflow team adds to a dry run's estimate, if its lead uses every call that it has."""

from typing import NamedTuple

from engine.workflow.prompts import lead_prompt
from engine.workflow.spec import LeadSpec
from engine.workflow.worker import with_workers_tools
from engine.world.briefing import Guide

CHARACTERS_A_TOKEN = 4
# In each workflow: the steps of a seat, and the tokens of a step as written and of its report.
STEPS_A_SEAT = 3
_TOKENS_A_STEP = 70


class LeadUse(NamedTuple):
    """In one episode."""

    calls: int
    input_tokens: float
    output_tokens: float
    # The workers' reports, each of which is one more call on a seat.
    reports: int


def lead_use(lead: LeadSpec, guide: Guide) -> LeadUse:
    steps = STEPS_A_SEAT * len(guide.members)
    if lead.kind != "model":
        return LeadUse(0, 0.0, 0.0, steps * lead.calls)
    prompt = len(lead_prompt(with_workers_tools(guide), lead.mode, lead.calls))
    written = steps * _TOKENS_A_STEP
    read = sum(prompt / CHARACTERS_A_TOKEN + 2 * written * n for n in range(lead.calls))
    return LeadUse(lead.calls, read, written * lead.calls, steps * lead.calls)
