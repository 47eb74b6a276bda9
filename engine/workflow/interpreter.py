"""The workflow interpreter. It says which steps are due, and knows nothing of the world."""

from collections.abc import Iterator
from dataclasses import dataclass

from engine.workflow import language as wf
from engine.workflow.language import Part, Path
from engine.workflow.outline import WorkflowOutline

# A part under way. It yields whenever it has to wait.
_Thread = Iterator[None]


@dataclass(frozen=True)
class StepResult:
    """How one run of a step ended."""

    worker: int
    step: str
    seat: str
    round: int
    status: str
    report: str
    turns: int


@dataclass(eq=False)
class StepRun:
    """One run of a step. `given` has the results that it asked for, None if one did not run."""

    step: wf.Step
    given: dict[str, StepResult | None]
    is_over: bool = False


@dataclass(frozen=True)
class QuestionResult:
    """The answer to the `if` or `until` of the block at `path`."""

    path: Path
    holds: bool


class Interpreter:
    """Runs one workflow. Call `advance` for the steps that are due, and `finish` as each ends."""

    def __init__(self, workflow: wf.Workflow, results: dict[str, StepResult]) -> None:
        """`results` holds the latest of each step, and is kept up to date for later workflows."""
        self._outline, self._results = WorkflowOutline(workflow), results
        for id_ in self._outline.steps:
            results.pop(id_, None)
        self._ended: set[Path] = set()
        self._pending: list[StepRun | QuestionResult] = []
        self._main = self._in_sequence(workflow.steps, ("steps",))
        self._moves = 0
        self.is_over = False

    def advance(self) -> list[StepRun | QuestionResult]:
        """Run until every part has to wait. Return the new runs and answers, in order."""
        before = -1
        while before != self._moves and not self.is_over:
            before = self._moves
            self.is_over = not _resume(self._main)
        pending, self._pending = self._pending, []
        return pending

    def finish(self, step_run: StepRun, result: StepResult) -> None:
        self._results[step_run.step.id], step_run.is_over = result, True

    def _in_sequence(self, parts: list[Part], path: Path) -> _Thread:
        for index, part in enumerate(parts):
            yield from self._run(part, (*path, index))

    def _run(self, part: Part, path: Path) -> _Thread:
        match part:
            case wf.Step():
                yield from self._await(part.results, path)
                step_run = StepRun(part, {id_: self._results.get(id_) for id_ in part.results})
                self._pending.append(step_run)
                while not step_run.is_over:
                    yield
            case wf.Sequence():
                yield from self._in_sequence(part.steps, (*path, "steps"))
            case wf.Parallel():
                # In a loop, what ended in the last pass has to end again.
                self._ended -= {inner for inner, _ in wf.walk(part, path)}
                threads = [
                    self._run(p, (*path, "parallel", i)) for i, p in enumerate(part.parallel)
                ]
                while threads := list(filter(_resume, threads)):
                    yield
            case wf.Branch():
                yield from self._await([part.question.step], path)
                key = "then" if self._ask(part.question, path) else "else"
                yield from self._in_sequence(wf.lists_in(part)[key], (*path, key))
            case wf.Loop():
                for _ in range(part.repeat):
                    yield from self._in_sequence(part.steps, (*path, "steps"))
                    # It does not wait, so that a loop can keep a seat busy until another is done.
                    if part.until and self._ask(part.until, path):
                        break
        self._ended.add(path)
        self._moves += 1

    def _await(self, ids: list[str], user: Path) -> _Thread:
        awaited = {path for id_ in ids if (path := self._outline.awaited(user, id_))}
        while not awaited <= self._ended:
            yield

    def _ask(self, question: wf.StepQuestion, path: Path) -> bool:
        """Answer a question. Every question about a step that has not run is false."""
        result = self._results.get(question.step)
        if result is None:
            holds = False
        elif question.ended:
            holds = True
        elif question.contains:
            holds = question.contains.casefold() in result.report.casefold()
        else:
            holds = (result.status == "succeeded") == (question.succeeded is not None)
        self._pending.append(QuestionResult(path, holds))
        return holds


def _resume(thread: _Thread) -> bool:
    return any(True for _ in thread)
