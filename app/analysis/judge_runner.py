"""The one runner of judges and counterfactuals, for an episode, a sweep or a study.

Every reply is stored as it comes, so a run can stop anywhere, and the next goes on from there.
"""

import asyncio
import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from annotation.cce.judged import JudgeVerdict, contributions
from annotation.guideline import Guideline, shipped_guideline
from annotation.judge.chat_review import REVIEW_VERSION, Review, review_chat, reviewable_messages
from annotation.judge.client import DEFAULT_CONTEXT
from annotation.judge.trace import has_no_progress, trace_episode
from app.analysis.counterfactuals import run_counterfactuals
from app.analysis.judges import Judge
from app.analysis.progress import AnalysisMonitor, AnalysisStage, Stopped
from app.analysis.queries import open_record
from app.analysis.request import CceRequest
from app.analysis.verdict_store import DatabaseVerdictStore
from app.spending import Cap, CapReached, Meter
from app.store import Store, StoreError
from app.store.analysis import judge_runs
from app.store.analysis.judge_runs import JudgeRunKey
from engine.agents.providers.client import ModelClient
from engine.agents.providers.errors import ModelUnusable, RetriesExhausted
from engine.errors import InputError, RunError


class MissingVerdicts(NamedTuple):
    """How many actions and messages the judge gave no readable verdict on."""

    unjudged: int
    unreviewed: int


async def run_judge(
    store: Store,
    id_: str,
    judge: Judge,
    guideline: Guideline | None = None,
    *,
    context: int = DEFAULT_CONTEXT,
    review: bool = True,
    only_review: bool = False,
    watch: AnalysisMonitor | None = None,
    on_reply: Callable[[], None] = lambda: None,
) -> MissingVerdicts:
    """Raises RunError at an outage or a stop. Every reply until then is stored.

    It pays through the meter that is in force. Commands and routes go through `JudgeRunner`.
    """
    guideline, watch = guideline or shipped_guideline(), watch or AnalysisMonitor()
    id_, record = await asyncio.to_thread(open_record, store, id_)
    judge = await asyncio.to_thread(judge.identified, store)
    client = ModelClient(judge.settings, watch.gate)
    actions, messages = len(record.actions), len(reviewable_messages(record))
    cover = JudgeRunKey(id_, judge.name, "trace", guideline.version)
    traced = DatabaseVerdictStore(store, cover, JudgeVerdict, judge, guideline)
    cover = JudgeRunKey(id_, judge.name, "review", REVIEW_VERSION)
    reviewed = DatabaseVerdictStore(store, cover, Review, judge, None)

    def unjudged() -> int:
        return contributions(record, traced.verdicts).count(None)

    def report_trace() -> None:
        watch.progress("trace", actions - unjudged(), actions)

    def report_review() -> None:
        watch.progress("review", len(reviewed.verdicts), messages)

    if not only_review and not has_no_progress(record):
        async with traced.held(report_trace, on_reply):
            if unjudged():
                report_trace()
                await trace_episode(record, client, guideline, traced, context)
            elif record.succeeded and not traced.verdicts:
                # A win that is all success actions leaves nothing to ask, yet a report needs it.
                await traced.save(None, {})
    if review and messages:
        async with reviewed.held(report_review, on_reply):
            report_review()
            if len(reviewed.verdicts) < messages:
                await review_chat(record, client, reviewed, context)
    unreviewed = messages - len(reviewed.verdicts) if review else 0
    return MissingVerdicts(0 if only_review else unjudged(), unreviewed)


class JudgeJob(NamedTuple):
    """One judge's work on one episode."""

    episode: str
    # None for counterfactuals.
    judge: Judge | None
    traces: bool
    reviews: bool


class CapScope(NamedTuple):
    """What a cost cap is counted over."""

    # Such as "sweep pilot".
    name: str
    episodes: Collection[str]


@dataclass
class JudgeJobResult:
    """How a job ended."""

    job: JudgeJob
    left: MissingVerdicts = field(default_factory=lambda: MissingVerdicts(0, 0))
    error: str | None = None


def cap_on(store: Store, subject: CapScope, order: CceRequest) -> Cap:
    """The order's cap. All runs of the same judges on the subject share it, in any process."""
    names = sorted(judge.name for judge in order.judges)
    with store.database.reading() as connection:
        covers = (
            cover for id_ in subject.episodes for cover in judge_runs.of_episode(connection, id_)
        )
        calls = (judge_runs.replies(connection, cover) for cover in covers if cover.judge in names)
        stored = sum((call.usage.cost or 0.0 for some in calls for call in some), 0.0)
    return Cap(order.max_cost, f"judges {json.dumps(names)} on {subject.name}", stored)


class JudgeRunner:
    """Runs an order's jobs under its cost cap and the providers' shared back-off.

    Args:
        order: Its judges must be `identified`.
        watch: Stops the run, and hears of each job's progress unless `on_progress` does.
        on_progress: Gets a job, its stage, how much of that is done, and its total.
        on_done: Gets each job that was begun, as it ends.
    """

    def __init__(
        self,
        store: Store,
        subject: CapScope,
        order: CceRequest,
        watch: AnalysisMonitor,
        *,
        on_progress: Callable[[JudgeJob, AnalysisStage, int, int], None] | None = None,
        on_done: Callable[[JudgeJobResult], None] = lambda _: None,
    ) -> None:
        self._store, self._order, self._watch = store, order, watch
        self._on_progress = on_progress or (lambda _, *progress: watch.progress(*progress))
        self._on_done = on_done
        self.meter = Meter(store, cap_on(store, subject, order))
        # By judge: set once its first call is over, and why it was dropped, if it was.
        self._tried: dict[str, asyncio.Event] = {}
        self._down: dict[str, str] = {}
        self._failures: list[str] = []

    @property
    def problems(self) -> list[str]:
        """Why the run stopped, which judges were dropped, and which episodes failed."""
        down = [f"The judge `{name}` broke off. {why}" for name, why in self._down.items()]
        return [*filter(None, [self._watch.stop_reason]), *down, *self._failures]

    async def run(self, jobs: Sequence[JudgeJob], concurrency: int = 1) -> list[JudgeJobResult]:
        """Gives an outcome for each job. A judge that is down does not hold up the others."""
        outcomes = [JudgeJobResult(job) for job in jobs]
        waiting = iter(outcomes)

        async def work() -> None:
            try:
                for outcome in waiting:
                    await self._take(outcome)
            except Exception:
                self._watch.stop("The program met an error of its own.")
                raise

        async with self.meter:
            # Even after an error, the other calls in flight are waited for and stored.
            workers = (work() for _ in range(concurrency))
            ends = await asyncio.gather(*workers, return_exceptions=True)
        for error in filter(None, ends):
            raise error
        for judge in self._order.judges:
            if judge.note and not self.problems:
                await asyncio.to_thread(judge.confirm, self._store)
        return outcomes

    async def _take(self, outcome: JudgeJobResult) -> None:
        job = outcome.job
        name = job.judge.name if job.judge else ""
        # A judge's first call goes alone, so that a wrong key, model or price costs one call.
        if tried := self._tried.get(name):
            await tried.wait()
        else:
            tried = self._tried[name] = asyncio.Event()
        try:
            outcome.error = self._watch.stop_reason or self._down.get(name)
            if outcome.error:
                return
            outcome.left = await self._do(job, tried.set)
        except (RunError, InputError) as error:
            outcome.error = str(error)
            self._note(job, error)
        finally:
            tried.set()
        self._on_done(outcome)

    async def _do(self, job: JudgeJob, on_reply: Callable[[], None]) -> MissingVerdicts:
        watch = self._watch.part(partial(self._on_progress, job))
        if job.judge is None:
            await asyncio.to_thread(run_counterfactuals, self._store, job.episode, watch)
            return MissingVerdicts(0, 0)
        return await run_judge(
            self._store,
            job.episode,
            job.judge,
            self._order.guideline,
            context=self._order.context,
            review=job.reviews,
            only_review=not job.traces,
            watch=watch,
            on_reply=on_reply,
        )

    def _note(self, job: JudgeJob, error: RunError | InputError) -> None:
        if isinstance(error, Stopped | CapReached | StoreError):
            self._watch.stop(str(error))
        elif job.judge and isinstance(error, ModelUnusable | RetriesExhausted):
            self._down.setdefault(job.judge.name, str(error))
        else:
            self._failures.append(f"Episode {job.episode}: {error}")
