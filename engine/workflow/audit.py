"""Walks a log's workflows again, and checks that every worker and every turn follows from them."""

from collections import deque
from itertools import count

from engine import events as ev
from engine.agents.baselines import IdleAgent
from engine.errors import InputError
from engine.runtime.recording import describe_difference
from engine.workflow.executor import WorkflowExecutor
from engine.workflow.interpreter import StepResult, StepRun
from engine.workflow.validation import read_workflow
from engine.workflow.worker import Worker, WorkerReport


class WorkflowAudit:
    def __init__(self, start: ev.Start) -> None:
        self._lead, self._roles = start.lead, {s: info.role for s, info in start.seats.items()}
        self._latest: dict[str, StepResult] = {}
        self._calls, self._workers = 0, count(1)
        self._crew: WorkflowExecutor | None = None
        # What has to come next.
        self._due: deque[ev.Event] = deque()

    def follow(self, event: ev.Event) -> str | None:
        """Says how the event differs from what the workflows give, if it does."""
        if self._lead is None:
            is_stray = isinstance(event, ev.WorkflowEvent)
            return (
                f"Event {event.seq} is a workflow's, and the team has no lead."
                if is_stray
                else None
            )
        if not isinstance(event, ev.WorkflowEvent | ev.TurnEvent):
            return None
        if self._due:
            return describe_difference(event, self._due.popleft())
        crew, seat = self._crew, getattr(event, "seat", "")
        match event:
            case ev.WorkflowStart() if crew is None:
                return self._begin(event)
            case ev.WorkflowRefused() | ev.LeadEnd() if crew is None:
                return None
            case ev.TurnEvent() if crew and (worker := crew.workers.get(seat)):
                worker.turns += 1
                if worker.turns <= worker.job.step.turns:
                    return None
            case ev.WorkerEnd() if crew and seat in crew.workers:
                again = crew.end_worker(seat, event.round, WorkerReport(event.status, event.report))
                if event.status != "cut":
                    self._go_on(crew, event.round)
                return describe_difference(event, again)
            case ev.WorkflowEnd(cut=True) if crew and not crew.workers:
                return None
        return f"Event {event.seq} does not follow from the lead's workflows."

    def _begin(self, event: ev.WorkflowStart) -> str | None:
        try:
            workflow = read_workflow(event.text, "workflow", self._roles, self._latest)
        except InputError as error:
            return f"Event {event.seq} holds an invalid workflow. {error}"
        self._calls += 1
        self._crew = WorkflowExecutor(self._calls, workflow, self._latest, self._hire)
        self._go_on(self._crew, event.round)
        data = workflow.as_data()
        return describe_difference(
            event, ev.WorkflowStart(round=event.round, call=self._calls, workflow=data)
        )

    def _go_on(self, crew: WorkflowExecutor, round_: int) -> None:
        self._due += crew.start_workers(round_)
        if crew.is_over:
            self._due.append(ev.WorkflowEnd(round=round_, call=crew.call, cut=False))
            self._crew = None

    def _hire(self, job: StepRun) -> Worker:
        return Worker(next(self._workers), job, IdleAgent(), tools=[])
