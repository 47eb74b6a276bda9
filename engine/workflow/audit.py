"""Checks that every worker and every turn in a log follows from the log's workflows."""

from collections import deque
from itertools import count

from engine import events as ev
from engine.agents.baselines import IdleAgent
from engine.errors import InputError
from engine.runtime import describe_difference
from engine.workflow.executor import WorkflowExecutor
from engine.workflow.interpreter import StepResult, StepRun
from engine.workflow.validation import read_workflow
from engine.workflow.worker import Worker, WorkerReport


class WorkflowAudit:
    """Runs a log's workflows again. Give each event to `follow`, in order."""

    def __init__(self, start: ev.Start) -> None:
        self._lead, self._roles = start.lead, {s: info.role for s, info in start.seats.items()}
        self._latest: dict[str, StepResult] = {}
        self._calls, self._workers = 0, count(1)
        self._executor: WorkflowExecutor | None = None
        # What has to come next.
        self._due: deque[ev.Event] = deque()

    def follow(self, event: ev.Event) -> str | None:
        """Say how the event differs from what the workflows give, or return None."""
        if self._lead is None:
            if isinstance(event, ev.WorkflowEvent):
                return f"Event {event.seq} is a workflow's, and the team has no lead."
            return None
        if not isinstance(event, ev.WorkflowEvent | ev.TurnEvent):
            return None
        if self._due:
            return describe_difference(event, self._due.popleft())
        executor, seat = self._executor, getattr(event, "seat", "")
        match event:
            case ev.WorkflowStart() if executor is None:
                return self._begin(event)
            case ev.WorkflowRefused() | ev.LeadEnd() if executor is None:
                return None
            case ev.TurnEvent() if executor and (worker := executor.workers.get(seat)):
                worker.turns += 1
                if worker.turns <= worker.step_run.step.turns:
                    return None
            case ev.WorkerEnd() if executor and seat in executor.workers:
                report = WorkerReport(event.status, event.report)
                again = executor.end_worker(seat, event.round, report)
                if event.status != "cut":
                    self._advance(executor, event.round)
                return describe_difference(event, again)
            case ev.WorkflowEnd(cut=True) if executor and not executor.workers:
                return None
        return f"Event {event.seq} does not follow from the lead's workflows."

    def _begin(self, event: ev.WorkflowStart) -> str | None:
        try:
            workflow = read_workflow(event.text, "workflow", self._roles, self._latest)
        except InputError as error:
            return f"Event {event.seq} holds an invalid workflow. {error}"
        self._calls += 1
        self._executor = WorkflowExecutor(self._calls, workflow, self._latest, self._new_worker)
        self._advance(self._executor, event.round)
        again = ev.WorkflowStart(round=event.round, call=self._calls, workflow=workflow.as_data())
        return describe_difference(event, again)

    def _advance(self, executor: WorkflowExecutor, round_: int) -> None:
        self._due += executor.start_workers(round_)
        if executor.is_over:
            self._due.append(ev.WorkflowEnd(round=round_, call=executor.call, cut=False))
            self._executor = None

    def _new_worker(self, step_run: StepRun) -> Worker:
        return Worker(next(self._workers), step_run, IdleAgent(), tools=[])
