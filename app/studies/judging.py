"""Run a judge on a study's episodes, a few at a time. Stored verdicts are not asked for again."""

import logging
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from annotation.guideline import Guideline
from annotation.judge import DEFAULT_CONTEXT, by_definition
from annotation.questions import items_of
from app.analysis import (
    AnalysisMonitor,
    AnalysisStage,
    CapScope,
    CceRequest,
    Judge,
    JudgingEstimate,
    estimate_judging,
    load_record,
    own_verdicts,
    stored_answers,
)
from app.analysis.judge_runner import JudgeJob, JudgeRunner
from app.store import CallWait, Conflict, Store
from app.store.jobs import JobInfo, JobKey, JobProgress
from app.store.studies import queries
from app.store.studies.records import Study
from engine.errors import InputError

JUDGE_CONCURRENCY = 4
# The server estimates too, and must not be kept busy by it.
_ESTIMATE_SAMPLE = 25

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
    # It counts the judge's earlier runs on the study's episodes too.
    max_cost: float | None = None
    # Its calls that wait to be sent or to be tried again.
    waits: list[CallWait] = field(default_factory=list)

    @classmethod
    def at(cls, study: Study, key: JobKey, now: JobProgress) -> Self:
        """The state of a run that has come this far."""
        return cls(
            study=study.name,
            judge=key.judges[0],
            guideline=key.version,
            episodes=now.episodes,
            episodes_done=now.episodes_done,
            actions=now.total,
            judged=now.done,
            calls=now.calls,
            cost=now.cost,
            note=now.note,
            max_cost=now.max_cost,
            waits=now.waits,
        )

    @classmethod
    def of(cls, study: Study, job: JobInfo) -> Self:
        state = cls.at(study, job.key, job.progress)
        return state if job.status == "running" else state.ended(job.reason)

    def ended(self, reason: str | None) -> Self:
        """This state, once the run is done or, with a `reason`, has stopped short."""
        error = reason and f"{reason} What the judge has said is stored; run it again to go on."
        return replace(self, status="error" if error else "done", error=error)


class StudyJudging:
    """A judge's `runner` and `jobs` on a study. `watch` hears of its progress, and can stop it."""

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
        question, self.study = study.question, study
        if question and guideline:
            raise InputError("This study has a question, which its judge is asked word for word.")
        judge, guideline = judge.identified(store), guideline or study.guideline
        self.request = CceRequest(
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
            if (judge.name, guideline.version) in queries.removed_judges(connection, study.id):
                raise Conflict(
                    f"The judge `{judge.name}` was removed from this study, so its verdicts would "
                    "be in no figure. Put it back first."
                )
        self._scope = CapScope("study", study.id, episodes)
        self.runner = JudgeRunner(
            store, self._scope, self.request, self.watch, on_progress=self._progress
        )
        self._actions = 0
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
            self._actions += asked
        self.runner.record.show(total=self._actions, unit=study.unit, episodes=len(episodes))
        self.jobs = [
            JudgeJob(id_, judge, not question, bool(question))
            for id_, left in self._left.items()
            if left
        ]
        self._count()

    @classmethod
    def as_requested(cls, store: Store, study: Study, request: CceRequest) -> Self:
        """The judging that had this request."""
        (judge,), guideline = request.judges, None if study.question else request.guideline
        return cls(
            store, study, judge, guideline, context=request.context, max_cost=request.max_cost
        )

    def estimate(self) -> JudgingEstimate:
        """Estimate the cost of what is left. This calls no model, and blocks."""
        return estimate_judging(self._store, self._scope, self.request, self.jobs, _ESTIMATE_SAMPLE)

    async def run(self, concurrency: int = JUDGE_CONCURRENCY) -> StudyJudgingState:
        """Judge what is left, and return the final state. A failure is reported in `error`."""
        try:
            await self.runner.run(self.jobs, concurrency)
        except Exception:
            log.exception("The judging of the study %s broke off.", self.study.name)
        record = self.runner.record
        state = StudyJudgingState.at(self.study, record.key, record.progress())
        return state.ended(self.runner.unfinished)

    def _progress(self, job: JudgeJob, stage: AnalysisStage, done: int, total: int) -> None:
        self._left[job.episode] = total - done
        self.watch.progress(stage, self._count(), self._actions)

    def _count(self) -> int:
        left = list(self._left.values())
        judged = self._actions - sum(left)
        self.runner.record.show(done=judged, episodes_done=left.count(0))
        return judged


def judge_runs_of(store: Store, study: Study) -> list[StudyJudgingState]:
    """The latest run of each judge on a study: a server's, or a command's that is unfinished."""
    return [StudyJudgingState.of(study, job) for job in store.jobs.of("study", study.id)]


def stop_judges(store: Store, study: Study, judge: str = "", guideline: str = "") -> None:
    """Stop a study's judges, or only the one named, once the calls in flight are stored."""
    for job in store.jobs.of("study", study.id):
        is_named = judge in ("", *job.key.judges) and guideline in ("", job.key.version)
        if is_named and job.status == "running":
            store.jobs.stop(job.id)
