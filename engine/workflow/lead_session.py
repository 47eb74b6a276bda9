"""The lead's side of an episode: asking for drafts, validating them, and the limit on calls."""

from collections import deque
from collections.abc import AsyncIterator, Mapping, Sequence

from engine import events as ev
from engine.agents.sanitize import fix_surrogates
from engine.errors import InputError
from engine.workflow import language as wf
from engine.workflow.interpreter import StepResult
from engine.workflow.lead import LEAD_ATTEMPTS, Lead, LeadDraft, LeadExchange, LeadSpec
from engine.workflow.validation import read_workflow


class LeadSession:
    """Gets one valid workflow after another from a lead, and tells it their results."""

    def __init__(
        self, spec: LeadSpec, lead: Lead, roles: Mapping[str, str], past: Sequence[ev.Event] = ()
    ) -> None:
        """The drafts in `past` are reused, so the lead is asked only for new ones."""
        self._spec, self._lead, self._roles = spec, lead, roles
        drafts = (event for event in past if isinstance(event, ev.Drafted))
        self._logged = deque(e for e in drafts if e.text or not isinstance(e, ev.LeadEnd))
        self._exchanges: list[LeadExchange] = []
        self.calls = 0
        # By step, over all calls.
        self.latest: dict[str, StepResult] = {}
        # The workflow that the lead has just called, or None if it is done.
        self.workflow: wf.Workflow | None = None

    def hear(self, round_: int, results: list[StepResult]) -> None:
        """Record the results of the workflow that has just ended."""
        last = self._exchanges[-1]
        last.results, last.round, last.calls_left = results, round_, self._spec.calls - self.calls

    async def call(self, round_: int) -> AsyncIterator[ev.Event]:
        """Ask for the next workflow and set `workflow`. Yield each event before asking again."""
        self.workflow, number = None, self.calls + 1
        if self.calls >= self._spec.calls and not self._logged:
            used_up = f"The lead has called all of its {self.calls} workflows."
            reason = "The workflow has ended." if self._spec.mode == "static" else used_up
            yield ev.LeadEnd(round=round_, call=self.calls, reason=reason)
            return
        for _ in range(LEAD_ATTEMPTS):
            draft = await self._draft(round_)
            text, reasoning = draft.text, draft.reasoning
            self._exchanges.append(exchange := LeadExchange(draft, round=max(round_, 1)))
            try:
                workflow = self._read(draft)
            except InputError as error:
                exchange.problems = problems = fix_surrogates(str(error))
                yield ev.WorkflowRefused(
                    round=round_, call=number, text=text, reasoning=reasoning, problems=problems
                )
                continue
            if not workflow.steps:
                reason = "The lead chose to stop."
                yield ev.LeadEnd(
                    round=round_, call=self.calls, text=text, reasoning=reasoning, reason=reason
                )
                return
            self.workflow, self.calls = workflow, number
            data = workflow.as_data()
            yield ev.WorkflowStart(
                round=round_, call=number, text=text, reasoning=reasoning, workflow=data
            )
            return
        reason = f"The lead wrote no valid workflow in {LEAD_ATTEMPTS} attempts."
        yield ev.LeadEnd(round=round_, call=self.calls, reason=reason)

    async def _draft(self, round_: int) -> LeadDraft:
        if not self._logged:
            return await self._lead.write(round_, self._exchanges)
        event = self._logged.popleft()
        problem = event.problems if isinstance(event, ev.WorkflowRefused) else ""
        return LeadDraft(event.text, event.reasoning, problem)

    def _read(self, draft: LeadDraft) -> wf.Workflow:
        if draft.problem:
            raise InputError(draft.problem)
        roles, may_stop = self._roles, self._spec.mode == "dynamic"
        return read_workflow(draft.text, "workflow", roles, self.latest, may_be_empty=may_stop)
