"""Runs judges and counterfactuals, for an episode, a sweep or a study.

Every reply is stored as it arrives, so a run can stop at any point and the next one resumes.
"""

import asyncio
import json
import logging
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from annotation.cce import JudgeVerdict, contributions
from annotation.guideline import Guideline, shipped_guideline
from annotation.judge import DEFAULT_CONTEXT, trace_episode
from annotation.questions import Question
from app.analysis.answers import inquiry_of
from app.analysis.counterfactuals import run_counterfactuals
from app.analysis.judges import Judge
from app.analysis.progress import AnalysisMonitor, AnalysisStage, Stopped
from app.analysis.queries import open_record, withdrawal_note
from app.analysis.request import CceRequest
from app.analysis.verdict_store import DatabaseVerdictStore
from app.spending import Cap, CapReached, Meter
from app.store import Store, StoreError
from app.store.analysis import judge_runs
from app.store.analysis.judge_runs import JudgeRunKey
from engine.agents.providers.client import ModelClient
from engine.agents.providers.errors import ModelUnusable, RetriesExhausted
from engine.errors import InputError, RunError

log = logging.getLogger(__name__)


class JudgeJob(NamedTuple):
    """One judge's work on one episode."""

    episode: str
    # None for counterfactuals.
    judge: Judge | None
    traces: bool
    # Whether it reviews the chat or, if the request has one, answers the question.
    reviews: bool


class CapScope(NamedTuple):
    """The episodes over which a cost cap is counted."""

    # Such as "sweep pilot".
    name: str
    episodes: Collection[str]


class MissingVerdicts(NamedTuple):
    """How many actions, and how many messages or other items, have no readable verdict."""

    unjudged: int
    unreviewed: int


@dataclass
class JudgeJobResult:
    job: JudgeJob
    left: MissingVerdicts = field(default_factory=lambda: MissingVerdicts(0, 0))
    error: str | None = None


def cap_on(store: Store, scope: CapScope, request: CceRequest) -> Cap:
    """The request's cost cap. All runs of the same judges in the scope share it, in any process.

    Each question has a cap of its own, apart from that on CCE and the chat review.
    """
    names = sorted(judge.name for judge in request.judges)
    asked = request.asks.version if request.asks else None

    def counts(key: JudgeRunKey) -> bool:
        return key.judge in names and (key.version if key.question == "answers" else None) == asked

    with store.database.reading() as connection:
        keys = (key for id_ in scope.episodes for key in judge_runs.of_episode(connection, id_))
        calls = (judge_runs.replies(connection, key) for key in keys if counts(key))
        stored = sum((call.usage.cost or 0.0 for some in calls for call in some), 0.0)
    name = f"judges {json.dumps(names)} on {scope.name}" + (f" asked {asked}" if asked else "")
    return Cap(request.max_cost, name, stored)


def retracing_note(store: Store, request: CceRequest, jobs: Sequence[JudgeJob]) -> str | None:
    """A note if any of the jobs pays again for a trace that was withdrawn."""
    version = request.question.version
    named = ((job.episode, job.judge.name) for job in jobs if job.judge and job.traces)
    return withdrawal_note(store, (JudgeRunKey(*names, "trace", version) for names in named))


class JudgeRunner:
    """Runs a request's jobs under its cost cap and the providers' shared back-off.

    Args:
        request: Its judges must be `identified`.
        monitor: Stops the run. It also gets each job's progress, unless `on_progress` is given.
        on_progress: Called with a job, its stage, how much of that is done, and its total.
        on_done: Called when a job that was started ends.
    """

    def __init__(
        self,
        store: Store,
        scope: CapScope,
        request: CceRequest,
        monitor: AnalysisMonitor,
        *,
        on_progress: Callable[[JudgeJob, AnalysisStage, int, int], None] | None = None,
        on_done: Callable[[JudgeJobResult], None] = lambda _: None,
    ) -> None:
        self._store, self._request, self._monitor = store, request, monitor
        self._on_progress = on_progress or (lambda _, *progress: monitor.progress(*progress))
        self._on_done = on_done
        self.meter = Meter(store, cap_on(store, scope, request))
        # By judge: set once its first call is over, and why it was dropped, if it was.
        self._tried: dict[str, asyncio.Event] = {}
        self._down: dict[str, str] = {}
        self._failures: list[str] = []

    @property
    def problems(self) -> list[str]:
        """Why the run stopped, which judges were dropped, and which episodes failed."""
        down = [f"The judge `{name}` broke off. {why}" for name, why in self._down.items()]
        return [*filter(None, [self._monitor.stop_reason]), *down, *self._failures]

    async def run(self, jobs: Sequence[JudgeJob], concurrency: int = 1) -> list[JudgeJobResult]:
        """Run the jobs and return their results. A judge that is down does not delay the others."""
        results = [JudgeJobResult(job) for job in jobs]
        waiting = iter(results)
        if note := await asyncio.to_thread(retracing_note, self._store, self._request, jobs):
            log.warning(note)

        async def work() -> None:
            try:
                for result in waiting:
                    await self._start_job(result)
            except Exception:
                self._monitor.stop("The program met an error of its own.")
                raise

        async with self.meter:
            # Even after an error, the other calls in flight are waited for and stored.
            workers = (work() for _ in range(concurrency))
            ends = await asyncio.gather(*workers, return_exceptions=True)
        for error in filter(None, ends):
            raise error
        for judge in self._request.judges:
            if judge.note and not self.problems:
                await asyncio.to_thread(judge.confirm, self._store)
        return results

    async def _start_job(self, result: JudgeJobResult) -> None:
        job = result.job
        name = job.judge.name if job.judge else ""
        # A judge's first call goes alone, so that a wrong key, model or price costs one call.
        if tried := self._tried.get(name):
            await tried.wait()
        else:
            tried = self._tried[name] = asyncio.Event()
        try:
            result.error = self._monitor.stop_reason or self._down.get(name)
            if result.error:
                return
            result.left = await self._run_job(job, tried.set)
        except (RunError, InputError) as error:
            result.error = str(error)
            self._record_error(job, error)
        finally:
            tried.set()
        self._on_done(result)

    async def _run_job(self, job: JudgeJob, on_reply: Callable[[], None]) -> MissingVerdicts:
        monitor = self._monitor.part(partial(self._on_progress, job))
        if job.judge is None:
            await asyncio.to_thread(run_counterfactuals, self._store, job.episode, monitor)
            return MissingVerdicts(0, 0)
        return await run_judge(
            self._store,
            job.episode,
            job.judge,
            self._request.guideline,
            context=self._request.context,
            review=job.reviews,
            only_review=not job.traces,
            question=self._request.asks,
            monitor=monitor,
            on_reply=on_reply,
        )

    def _record_error(self, job: JudgeJob, error: RunError | InputError) -> None:
        if isinstance(error, Stopped | CapReached | StoreError):
            self._monitor.stop(str(error))
        elif job.judge and isinstance(error, ModelUnusable | RetriesExhausted):
            self._down.setdefault(job.judge.name, str(error))
        else:
            self._failures.append(f"Episode {job.episode}: {error}")


async def run_judge(
    store: Store,
    id_: str,
    judge: Judge,
    guideline: Guideline | None = None,
    *,
    context: int = DEFAULT_CONTEXT,
    review: bool = True,
    only_review: bool = False,
    question: Question | None = None,
    monitor: AnalysisMonitor | None = None,
    on_reply: Callable[[], None] = lambda: None,
) -> MissingVerdicts:
    """Have a judge trace an episode and review its chat, asking only for what is not stored.

    With a `question`, it answers that in place of the chat review. It pays through the current
    meter, so commands and routes call it through `JudgeRunner`. Raises RunError at an outage or a
    stop; every reply until then is stored.
    """
    guideline, monitor = guideline or shipped_guideline(), monitor or AnalysisMonitor()
    id_, record = await asyncio.to_thread(open_record, store, id_)
    judge = await asyncio.to_thread(judge.identified, store)
    client = ModelClient(judge.settings, monitor.gate)
    key = JudgeRunKey(id_, judge.name, "trace", guideline.version)
    traced = DatabaseVerdictStore(store, key, JudgeVerdict, judge, guideline)
    key, inquiry = inquiry_of(id_, record, judge.name, question)
    words = question.guideline if question else None
    reviewed = DatabaseVerdictStore(store, key, inquiry.verdict_type, judge, words)
    actions, items = len(record.actions), len(inquiry.items)

    def unjudged() -> int:
        return contributions(record, traced.verdicts).count(None)

    def report_trace() -> None:
        monitor.progress("trace", actions - unjudged(), actions)

    def report_review() -> None:
        monitor.progress("answers" if question else "review", len(reviewed.verdicts), items)

    if not only_review and not record.has_no_progress:
        async with traced.held(report_trace, on_reply):
            if unjudged():
                report_trace()
                await trace_episode(record, client, guideline, traced, context)
            elif record.succeeded and not traced.verdicts:
                # A win that is all success actions leaves nothing to ask, yet a report needs it.
                await traced.save(None, {})
    if review and items:
        async with reviewed.held(report_review, on_reply):
            report_review()
            if len(reviewed.verdicts) < items:
                await inquiry.run(client, reviewed, context)
    unreviewed = items - len(reviewed.verdicts) if review else 0
    return MissingVerdicts(0 if only_review else unjudged(), unreviewed)
