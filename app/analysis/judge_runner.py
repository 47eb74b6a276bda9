"""The one runner of judges and counterfactuals, for an episode, a sweep or a study.

Every reply is stored as it comes, so a run can stop anywhere, and the next goes on from there.
"""

import asyncio
import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from app.analysis.judges import Judge
from app.analysis.judging import Left, run_judge
from app.analysis.necessity import run_counterfactuals
from app.analysis.order import Order
from app.analysis.watch import Stage, Stopped, Watch
from app.spending import Cap, CapReached, Meter
from app.store import Store, StoreError, notebooks
from engine.agents.providers.errors import ModelUnusable, RetriesExhausted
from engine.errors import InputError, RunError


class Job(NamedTuple):
    """One judge's work on one episode."""

    episode: str
    # None for counterfactuals.
    judge: Judge | None
    traces: bool
    reviews: bool


class Subject(NamedTuple):
    """What a cost cap is counted over."""

    # Such as "sweep pilot".
    name: str
    episodes: Collection[str]


@dataclass
class Outcome:
    """How a job ended."""

    job: Job
    left: Left = field(default_factory=lambda: Left(0, 0))
    error: str | None = None


def cap_on(store: Store, subject: Subject, order: Order) -> Cap:
    """The order's cap. All runs of the same judges on the subject share it, in any process."""
    names = sorted(judge.name for judge in order.judges)
    with store.database.reading() as connection:
        covers = (cover for id_ in subject.episodes for cover in notebooks.covers(connection, id_))
        calls = (notebooks.replies(connection, cover) for cover in covers if cover.judge in names)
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
        subject: Subject,
        order: Order,
        watch: Watch,
        *,
        on_progress: Callable[[Job, Stage, int, int], None] | None = None,
        on_done: Callable[[Outcome], None] = lambda _: None,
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

    async def run(self, jobs: Sequence[Job], concurrency: int = 1) -> list[Outcome]:
        """Gives an outcome for each job. A judge that is down does not hold up the others."""
        outcomes = [Outcome(job) for job in jobs]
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

    async def _take(self, outcome: Outcome) -> None:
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

    async def _do(self, job: Job, on_reply: Callable[[], None]) -> Left:
        watch = self._watch.part(partial(self._on_progress, job))
        if job.judge is None:
            await asyncio.to_thread(run_counterfactuals, self._store, job.episode, watch)
            return Left(0, 0)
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

    def _note(self, job: Job, error: RunError | InputError) -> None:
        if isinstance(error, Stopped | CapReached | StoreError):
            self._watch.stop(str(error))
        elif job.judge and isinstance(error, ModelUnusable | RetriesExhausted):
            self._down.setdefault(job.judge.name, str(error))
        else:
            self._failures.append(f"Episode {job.episode}: {error}")
