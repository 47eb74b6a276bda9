"""Runs one workflow: starts a worker for each step that is due, once its seat is free."""

from collections.abc import Callable

from engine import events as ev
from engine.workflow import language as wf
from engine.workflow.interpreter import Interpreter, QuestionResult, StepResult, StepRun
from engine.workflow.prompts import assignment
from engine.workflow.worker import Worker, WorkerReport


class WorkflowExecutor:
    """The running workers of one workflow. Each change returns the events that record it."""

    def __init__(
        self,
        call: int,
        workflow: wf.Workflow,
        latest: dict[str, StepResult],
        new_worker: Callable[[StepRun], Worker],
    ) -> None:
        """`call` is the workflow's number, from 1. `latest` has the latest result of each step."""
        self.call, self._new_worker = call, new_worker
        self._interpreter = Interpreter(workflow, latest)
        self._waiting: list[StepRun] = []
        # By seat.
        self.workers: dict[str, Worker] = {}
        self.results: list[StepResult] = []

    @property
    def is_over(self) -> bool:
        return self._interpreter.is_over

    def start_workers(self, round_: int) -> list[ev.Event]:
        """Start the steps that can start, in the order in which they became due."""
        events: list[ev.Event] = []
        for due in self._interpreter.advance():
            if isinstance(due, QuestionResult):
                path = list(due.path)
                events.append(
                    ev.WorkflowAnswer(round=round_, call=self.call, path=path, holds=due.holds)
                )
            else:
                self._waiting.append(due)
        for step_run in self._waiting.copy():
            if step_run.step.seat not in self.workers and len(self.workers) < wf.MAX_AT_ONCE:
                self._waiting.remove(step_run)
                events.append(self._start(step_run, round_))
        return events

    def end_worker(
        self, seat: str, round_: int, report: WorkerReport, observation: str = ""
    ) -> ev.Event:
        worker = self.workers.pop(seat)
        step, turns = worker.step_run.step.id, worker.turns
        result = StepResult(worker.number, step, seat, round_, report.status, report.text, turns)
        self.results.append(result)
        self._interpreter.finish(worker.step_run, result)
        return ev.WorkerEnd(
            round=round_,
            call=self.call,
            worker=worker.number,
            step=step,
            seat=seat,
            status=report.status,
            report=report.text,
            turns=turns,
            observation=observation,
            reasoning=report.reasoning,
        )

    def _start(self, step_run: StepRun, round_: int) -> ev.Event:
        step = step_run.step
        worker = self.workers[step.seat] = self._new_worker(step_run)
        return ev.WorkerStart(
            round=round_,
            call=self.call,
            worker=worker.number,
            step=step.id,
            seat=step.seat,
            instruction=step.instruction,
            allowance=step.turns,
            given=[result.worker for result in step_run.given.values() if result],
            told=assignment(step, step_run.given),
        )
