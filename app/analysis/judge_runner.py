"""Runs judges and counterfactuals, for an episode, a sweep or a study.

Every reply is stored as it arrives, so a run can stop at any point and the next one resumes.
"""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from annotation.cce import JudgeVerdict, contributions
from annotation.guideline import Guideline, shipped_guideline
from annotation.judge import DEFAULT_CONTEXT, trace_episode
from annotation.questions import Question
from app.analysis.answers import inquiry_of
from app.analysis.counterfactuals import run_counterfactuals
from app.analysis.job_record import JobRecord
from app.analysis.judge_caps import CapScope
from app.analysis.judges import Judge
from app.analysis.progress import AnalysisMonitor, AnalysisStage, Stopped
from app.analysis.queries import open_record, withdrawal_note
from app.analysis.request import CceRequest
from app.analysis.verdict_store import DatabaseVerdictStore
from app.spending import CapReached, Meter
from app.store import Store, StoreError
from app.store.analysis import judge_runs
from app.store.analysis.judge_runs import JudgeRunKey
from engine.agents.providers.client import ModelClient
from engine.agents.providers.errors import ModelUnusable, RetriesExhausted
from engine.errors import InputError, RunError
from engine.text import counted

# On a sweep or study, a judge that has never given a verdict is dropped after this many replies.
_MOST_UNREAD_REPLIES = 12
_OWN_ERROR = "The program met an error of its own."

log = logging.getLogger(__name__)


class JudgeJob(NamedTuple):
    """One judge's work on one episode."""

    episode: str
    # None for counterfactuals.
    judge: Judge | None
    traces: bool
    # Whether it reviews the chat or, if the request has one, answers the question.
    reviews: bool


class MissingVerdicts(NamedTuple):
    """How many actions, and how many messages or other items, have no readable verdict."""

    unjudged: int
    unreviewed: int


@dataclass
class JudgeJobResult:
    job: JudgeJob
    left: MissingVerdicts = field(default_factory=lambda: MissingVerdicts(0, 0))
    error: str | None = None


def retracing_note(store: Store, request: CceRequest, jobs: Sequence[JudgeJob]) -> str | None:
    """A note if any of the jobs pays again for a trace that was withdrawn."""
    version = request.question.version
    named = ((job.episode, job.judge.name) for job in jobs if job.judge and job.traces)
    return withdrawal_note(store, (JudgeRunKey(*names, "trace", version) for names in named))


class JudgeRunner:
    """Runs a request's jobs under its cost cap and the providers' shared back-off.

    The run is stored as a job, whose counts the caller gives to `record.show`.

    Args:
        request: Its judges must be `identified`.
        monitor: Stops the run. It also gets each job's progress, unless `on_progress` is given.
        on_progress: Called with a job, its stage, how much of that is done, and its total.
        on_done: Called when a job that was started ends.
        replay: Does the counterfactuals of an episode.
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
        replay: Callable[[Store, str, AnalysisMonitor], object] = run_counterfactuals,
    ) -> None:
        self._store, self._request, self._monitor = store, request, monitor
        self._on_progress = on_progress or (lambda _, *progress: monitor.progress(*progress))
        self._on_done, self._replay = on_done, replay
        self.record = JobRecord(store, scope, request, monitor)
        # Why the last run left something to do, if it did.
        self.unfinished: str | None = None
        # By judge: set once its first call is over, and why it was dropped, if it was.
        self._tried: dict[str, asyncio.Event] = {}
        self._down: dict[str, str] = {}
        self._failures: list[str] = []
        self._replies = Counter[str]()
        self._monitors = {judge.name: monitor.part(monitor.progress) for judge in request.judges}

    @property
    def meter(self) -> Meter:
        return self.record.meter

    @property
    def is_stopped(self) -> bool:
        return self._monitor.stop_reason is not None

    def stop(self, reason: str) -> None:
        self._monitor.stop(reason)

    @property
    def problems(self) -> list[str]:
        """Why the run stopped, which judges were dropped, and which episodes failed."""
        down = [f"The judge `{name}` broke off. {why}" for name, why in self._down.items()]
        return [*filter(None, [self._monitor.stop_reason]), *down, *self._failures]

    async def run(self, jobs: Sequence[JudgeJob], concurrency: int = 1) -> list[JudgeJobResult]:
        """Run the jobs and return their results. A judge that is down does not delay the others."""
        if jobs:
            await asyncio.to_thread(self.record.begin)
        self.unfinished = _OWN_ERROR
        try:
            if self.record.progress().queued and not self.is_stopped:
                self.record.show(queued=False)
                # Another run may have added to what its cap counts while it waited.
                await asyncio.to_thread(self.record.open_meter)
            results = await self._run_all(jobs, concurrency)
            self.unfinished = self._why_unfinished(results)
        except (InputError, RunError) as error:
            self.unfinished = str(error)
            raise
        finally:
            await asyncio.to_thread(self.record.end, self.unfinished)
        return results

    def _why_unfinished(self, results: Sequence[JudgeJobResult]) -> str | None:
        if any(result.error for result in results):
            return self.problems[0]
        unjudged = sum(result.left.unjudged for result in results)
        unreviewed = sum(result.left.unreviewed for result in results)
        unit = self._request.asks.unit if self._request.asks else "message"
        left = [counted(n, noun) for n, noun in ((unjudged, "action"), (unreviewed, unit)) if n]
        why = "the replies were unreadable, cut off or filtered"
        return f"There is no readable verdict on {' and '.join(left)}: {why}." if left else None

    async def _run_all(self, jobs: Sequence[JudgeJob], concurrency: int) -> list[JudgeJobResult]:
        results = [JudgeJobResult(job) for job in jobs]
        waiting = iter(results)
        if note := await asyncio.to_thread(retracing_note, self._store, self._request, jobs):
            log.warning(note)

        async def work() -> None:
            try:
                for result in waiting:
                    await self._start_job(result)
            except Exception:
                self._monitor.stop(_OWN_ERROR)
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
            result.left = await self._run_job(job, partial(self._count_reply, name))
        except (RunError, InputError) as error:
            result.error = str(error)
            self._record_error(job, error)
        finally:
            tried.set()
        self._on_done(result)

    def _count_reply(self, judge: str) -> None:
        self._tried[judge].set()
        self._replies[judge] += 1
        if self._replies[judge] != _MOST_UNREAD_REPLIES or self.record.key.scope == "episode":
            return
        asked = self._request.asks.version if self._request.asks else None
        with self._store.database.reading() as connection:
            if judge_runs.has_a_verdict(connection, judge, asked):
                return
        self._down[judge] = (
            f"Its first {_MOST_UNREAD_REPLIES} replies held no readable verdict, so it was "
            "stopped. Try a model that can answer in JSON."
        )
        self._monitors[judge].stop(self._down[judge])

    async def _run_job(self, job: JudgeJob, on_reply: Callable[[], None]) -> MissingVerdicts:
        whole = self._monitors[job.judge.name] if job.judge else self._monitor
        monitor = whole.part(partial(self._on_progress, job))
        if job.judge is None:
            await asyncio.to_thread(self._replay, self._store, job.episode, monitor)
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
        if isinstance(error, Stopped) and job.judge and job.judge.name in self._down:
            return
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
