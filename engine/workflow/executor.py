"""Runs one workflow: gives each step that is due a worker, once its seat and a place are free."""

from collections.abc import Callable

from engine import events as ev
from engine.workflow import language as wf
from engine.workflow.interpreter import Interpreter, QuestionResult, StepResult, StepRun
from engine.workflow.prompts import assignment
from engine.workflow.worker import Worker, WorkerReport


class WorkflowExecutor:
    """Each change returns the events that record it."""

    def __init__(
        self,
        call: int,
        workflow: wf.Workflow,
        latest: dict[str, StepResult],
        hire: Callable[[StepRun], Worker],
    ) -> None:
        self.call, self._hire = call, hire
        self._interpreter = Interpreter(workflow, latest)
        self._waiting: list[StepRun] = []
        # By seat.
        self.workers: dict[str, Worker] = {}
        self.results: list[StepResult] = []

    @property
    def is_over(self) -> bool:
        return self._interpreter.is_over

    def start_workers(self, round_: int) -> list[ev.Event]:
        """Steps start in the order in which they fell due."""
        events: list[ev.Event] = []
        for news in self._interpreter.advance():
            if isinstance(news, QuestionResult):
                path = list(news.path)
                events.append(
                    ev.WorkflowAnswer(round=round_, call=self.call, path=path, holds=news.holds)
                )
            else:
                self._waiting.append(news)
        for job in self._waiting.copy():
            if job.step.seat not in self.workers and len(self.workers) < wf.MAX_AT_ONCE:
                self._waiting.remove(job)
                events.append(self._start(job, round_))
        return events

    def end_worker(
        self, seat: str, round_: int, report: WorkerReport, observation: str = ""
    ) -> ev.Event:
        worker = self.workers.pop(seat)
        step, turns = worker.job.step.id, worker.turns
        self.results.append(
            StepResult(worker.number, step, seat, round_, report.status, report.text, turns)
        )
        self._interpreter.finish(worker.job, self.results[-1])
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

    def _start(self, job: StepRun, round_: int) -> ev.Event:
        step = job.step
        worker = self.workers[step.seat] = self._hire(job)
        return ev.WorkerStart(
            round=round_,
            call=self.call,
            worker=worker.number,
            step=step.id,
            seat=step.seat,
            instruction=step.instruction,
            allowance=step.turns,
            given=[result.worker for result in job.given.values() if result],
            told=assignment(step, job.given),
        )
