"""Run a judge on a study's episodes, a few at a time. Stored verdicts are not asked for again."""

import asyncio
import logging
from dataclasses import dataclass
from typing import Literal

from annotation.guideline import Guideline
from annotation.judge import DEFAULT_CONTEXT, by_definition
from annotation.questions import items_of
from app.analysis import (
    AnalysisMonitor,
    AnalysisStage,
    CceRequest,
    Judge,
    JudgingEstimate,
    estimate_judging,
    load_record,
    own_verdicts,
    stored_answers,
)
from app.analysis.judge_runner import CapScope, JudgeJob, JudgeRunner
from app.store import Store
from app.store.studies import queries
from app.store.studies.records import Study
from engine.errors import InputError

CONCURRENCY = 4
# The server estimates too, and must not be kept busy by it.
_ESTIMATE_SAMPLE = 25
# A judge whose first calls give no verdict is stopped after this many.
_MOST_UNREAD_CALLS = 12

log = logging.getLogger(__name__)


@dataclass
class StudyJudgingState:
    """A judge's progress on a study. It judges whole episodes, so unsampled items count too."""

    study: str
    judge: str
    guideline: str
    status: Literal["running", "done", "error"] = "running"
    episodes: int = 0
    episodes_done: int = 0
    # For a question, its items: actions, messages, seats or episodes.
    actions: int = 0
    judged: int = 0
    error: str | None = None
    # Of this run. None is unknown.
    calls: int = 0
    cost: float | None = 0.0
    note: str | None = None


class StudyJudging:
    """`state` is kept up to date as it runs. `watch` hears of its progress, and can stop it."""

    def __init__(
        self,
        store: Store,
        study: Study,
        judge: Judge,
        guideline: Guideline | None = None,
        watch: AnalysisMonitor | None = None,
        *,
        context: int | None = None,
        max_cost: float | None = None,
    ) -> None:
        """Count what is left to judge, which blocks. The guideline defaults to the raters'."""
        question, self._unit = study.question, study.unit
        if question and guideline:
            raise InputError("This study has a question, which its judge is asked word for word.")
        judge, guideline = judge.identified(store), guideline or study.guideline
        self.order = CceRequest(
            "judge",
            [judge],
            guideline,
            context or DEFAULT_CONTEXT,
            bool(question),
            max_cost,
            question,
        )
        self._store, self.watch = store, watch or AnalysisMonitor()
        with store.database.reading() as connection:
            episodes = {item.episode: None for item in queries.items(connection, study.id).values()}
        self._subject = CapScope(f"study {study.id}", episodes)
        self._runner = JudgeRunner(
            store, self._subject, self.order, self.watch, on_progress=self._progress
        )
        self.state = StudyJudgingState(study.name, judge.name, guideline.version, note=judge.note)
        # By episode: how many actions the judge has yet to judge.
        self._left: dict[str, int] = {}
        for episode in episodes:
            record = load_record(store, episode)
            if question:
                asked = len(items_of(record, question.unit))
                with store.database.reading() as connection:
                    judged = len(stored_answers(connection, episode, judge.name, question.version))
            else:
                asked = len(record.actions) - len(by_definition(record))
                judged = len(own_verdicts(store, episode, record, judge.name, guideline.version))
            self._left[episode] = asked - judged
            self.state.actions += asked
        self.state.episodes = len(episodes)
        self._jobs = [
            JudgeJob(id_, judge, not question, bool(question))
            for id_, left in self._left.items()
            if left
        ]
        self._count()
        self._judged_before = self.state.judged

    def estimate(self) -> JudgingEstimate:
        """Estimate the cost of what is left. This calls no model, and blocks."""
        return estimate_judging(
            self._store, self._subject, self.order, self._jobs, _ESTIMATE_SAMPLE
        )

    async def run(self, concurrency: int = CONCURRENCY) -> StudyJudgingState:
        """Judge what is left, and return the final state. A failure is reported in `error`."""
        try:
            await self._runner.run(self._jobs, concurrency)
        except Exception:
            log.exception("The judging of the study %s broke off.", self.state.study)
        self._count()
        state = self.state
        if left := state.actions - state.judged:
            unread = f"It gave no readable verdict on {left:,} {self._unit}(s)."
            why = next(iter(self._runner.problems), unread)
            state.error = f"{why} What the judge has said is stored; run it again to go on."
        state.status = "error" if state.error else "done"
        return state

    def _progress(self, job: JudgeJob, stage: AnalysisStage, done: int, total: int) -> None:
        self._left[job.episode] = total - done
        self._count()
        if self.state.calls >= _MOST_UNREAD_CALLS and self.state.judged <= self._judged_before:
            self.watch.stop(
                f"Its first {_MOST_UNREAD_CALLS} replies held no readable verdict, so it was "
                "stopped. Try a model that can answer in JSON."
            )
        self.watch.progress(stage, self.state.judged, self.state.actions)

    def _count(self) -> None:
        state, left, meter = self.state, list(self._left.values()), self._runner.meter
        state.judged, state.episodes_done = state.actions - sum(left), left.count(0)
        state.calls, state.cost = meter.calls, meter.cost


class BackgroundJudges:
    """The judges that a server runs on studies: the latest for each study, judge and guideline."""

    def __init__(self) -> None:
        self._runs: dict[tuple[str, str, str], StudyJudging] = {}
        self._tasks: set[asyncio.Task[StudyJudgingState]] = set()

    def start(self, judging: StudyJudging) -> StudyJudgingState:
        """Start a judge in the background, unless the same one is running. Return its state."""
        key = judging.state.study, judging.state.judge, judging.state.guideline
        if key not in self._runs or self._runs[key].state.status != "running":
            self._runs[key] = judging
            self._tasks.add(task := asyncio.create_task(judging.run()))
            task.add_done_callback(self._tasks.discard)
        return self._runs[key].state

    def of(self, study: Study) -> list[StudyJudgingState]:
        return [run.state for run in self._runs.values() if run.state.study == study.name]

    def stop(self, study: Study, reason: str, judge: str = "", guideline: str = "") -> None:
        """Stop a study's judges, or only the one named, once the calls in flight are stored."""
        for (name, own, version), run in self._runs.items():
            if name == study.name and judge in ("", own) and guideline in ("", version):
                run.watch.stop(reason)

    async def close(self) -> None:
        for run in self._runs.values():
            run.watch.stop("The server was shut down.")
        await asyncio.gather(*self._tasks)
