"""The server's queue of judges and counterfactuals on single episodes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from annotation.judge import reviewable_messages
from app.analysis import (
    ZERO_BY_DEFINITION,
    AnalysisMonitor,
    AnalysisStage,
    CceRequest,
    Judge,
    JudgingEstimate,
    episode_scope,
    estimate_judging,
    is_one_model,
    jobs_left,
    judge_of,
    judge_runner,
    known_counterfactuals,
    open_record,
    run_counterfactuals_in_subprocess,
)
from app.store import Store
from app.web.background.team_names import requested_team
from app.web.errors import Busy
from engine.errors import InputError, RunError
from engine.teams import TeamSpec

AT_ONCE = 4
# Queued jobs included.
MAX_JOBS = 2000
# How many ended jobs are remembered. Their results are in the database.
_KEPT = 2000

JobMethod = Literal["judge", "counterfactual"]
_Work = Callable[[AnalysisMonitor], Awaitable[None]]

log = logging.getLogger(__name__)


@dataclass
class AnalysisJob:
    """The progress of a judge, or of the counterfactuals, on one episode."""

    method: JobMethod
    judge: str | None
    guideline: str | None
    # The actions to trace and, for a judge, then the messages to review.
    total: int
    # `error` also if an action is left unjudged or a message unreviewed. Start it again to go on.
    status: Literal["running", "done", "error"] = "running"
    # Running, but still waiting for its turn.
    queued: bool = True
    done: int = 0
    error: str | None = None
    note: str | None = None


class AnalysisQueue:
    """Runs a few analyses at a time, and knows which judges a request may name."""

    def __init__(
        self,
        store: Store,
        judges: Iterable[Judge] = (),
        teams: Iterable[TeamSpec] = (),
        max_jobs: int = MAX_JOBS,
    ) -> None:
        self._store, self._max_jobs = store, max_jobs
        self._judges: dict[str, Judge] = {}
        self._jobs: dict[tuple[str, str | None, str | None], AnalysisJob] = {}
        self._slots = asyncio.Semaphore(AT_ONCE)
        self._running: dict[asyncio.Task[None], AnalysisMonitor] = {}
        self._closed = False
        for judge in judges:
            if self._judges.setdefault(judge.name, judge) != judge:
                raise InputError(f"Two judges are called `{judge.name}`. Give one another `label`.")
            judge.identified(store)
        for team in filter(is_one_model, teams):
            self._judges.setdefault(team.label, judge_of(team))

    @property
    def judges(self) -> list[str]:
        """The names that the owner registered. A request may also give a plain model name."""
        return list(self._judges)

    def judge(self, name: str) -> Judge:
        """Find a registered judge, or make one from a plain model name."""
        if name in self._judges:
            return self._judges[name]
        try:
            team = requested_team(name)
        except InputError:
            raise InputError(
                "A judge is a plain model name, such as openai/gpt-5-mini, or one that was "
                "registered with `agentworld serve --judge`."
            ) from None
        return judge_of(team)

    def of(self, episode: str) -> list[AnalysisJob]:
        return [job for (id_, *_), job in list(self._jobs.items()) if id_ == episode]

    def estimate(self, episode: str, judge_name: str) -> JudgingEstimate:
        """Estimate what a judge's job would cost. It calls no model, and blocks."""
        id_ = self._store.episode(episode).id
        request = CceRequest("judge", [self.judge(judge_name)]).identified(self._store)
        jobs = jobs_left(self._store, id_, request)
        return estimate_judging(self._store, episode_scope(id_), request, jobs)

    async def start(
        self,
        episode: str,
        method: JobMethod,
        judge_name: str | None = None,
        max_cost: float | None = None,
    ) -> AnalysisJob:
        """Queue a job and return it. If the same job is running, return that one."""
        if (method == "judge") != bool(judge_name):
            raise InputError("The method `judge` needs a `judge`, and no other method takes one.")
        if judge_name:
            request = CceRequest(method, [self.judge(judge_name)], max_cost=max_cost)
            id_, job, work = await asyncio.to_thread(self._plan_judge, episode, request)
        elif max_cost is None:
            id_, job, work = await asyncio.to_thread(self._plan_counterfactuals, episode)
        else:
            raise InputError("Counterfactuals call no model, so they take no `max_cost`.")
        # Nothing is awaited from here on, so two requests cannot both find no job.
        key = (id_, job.judge, job.guideline)
        if (running := self._jobs.get(key)) and running.status == "running":
            return running
        self._check_capacity()
        self._jobs.pop(key, None)
        self._jobs[key] = job
        if job.status == "running":
            monitor = AnalysisMonitor()
            task = asyncio.create_task(self._run(job, monitor, work))
            self._running[task] = monitor
            task.add_done_callback(self._running.pop)
        return job

    def stop(self, reason: str) -> list[asyncio.Task[None]]:
        """Stop every job, and return their tasks, which end once their calls are stored."""
        self._closed = True
        for monitor in self._running.values():
            monitor.stop(reason)
        return list(self._running)

    def _plan_judge(self, episode: str, request: CceRequest) -> tuple[str, AnalysisJob, _Work]:
        store, request = self._store, request.identified(self._store)
        (judge,), (id_, record) = request.judges, open_record(store, episode)
        actions = len(record.actions)
        total = actions + len(reviewable_messages(record))
        job = AnalysisJob("judge", judge.name, request.question.version, total)
        notes = [judge.note, ZERO_BY_DEFINITION if record.has_no_progress else None]
        job.note = " ".join(filter(None, notes)) or None

        def progress(stage: AnalysisStage, done: int, _total: int) -> None:
            job.done = done + (actions if stage == "review" else 0)

        async def work(monitor: AnalysisMonitor) -> None:
            runner = await asyncio.to_thread(
                judge_runner.JudgeRunner, store, episode_scope(id_), request, monitor.part(progress)
            )
            (outcome,) = await runner.run([judge_runner.JudgeJob(id_, judge, True, True)])
            if outcome.error:
                raise RunError(outcome.error)
            if any(left := outcome.left):
                job.done = job.total - sum(left)
                raise RunError(
                    f"The judge left {left.unjudged:,} action(s) unjudged and {left.unreviewed:,} "
                    "message(s) unreviewed: its replies were unreadable, cut off or filtered."
                )

        return id_, job, work

    def _plan_counterfactuals(self, episode: str) -> tuple[str, AnalysisJob, _Work]:
        id_, record = open_record(self._store, episode)
        job = AnalysisJob("counterfactual", None, None, len(record.actions))
        if known_counterfactuals(self._store, id_, record) is not None:
            job.status, job.queued, job.done = "done", False, job.total

        def progress(_stage: AnalysisStage, done: int, _total: int) -> None:
            job.done = done

        async def work(monitor: AnalysisMonitor) -> None:
            await asyncio.to_thread(
                run_counterfactuals_in_subprocess, self._store, id_, monitor.part(progress)
            )

        return id_, job, work

    def _check_capacity(self) -> None:
        if self._closed:
            raise Busy("The server is shutting down.")
        ended = [key for key, job in self._jobs.items() if job.status != "running"]
        if len(self._jobs) - len(ended) >= self._max_jobs:
            raise Busy(
                f"The server holds at most {self._max_jobs:,} analyses. Wait for one to end."
            )
        for key in ended[:-_KEPT]:
            del self._jobs[key]

    async def _run(self, job: AnalysisJob, monitor: AnalysisMonitor, work: _Work) -> None:
        try:
            async with self._slots:
                job.queued = False
                monitor.check()
                await work(monitor)
        except (InputError, RunError) as error:
            advice = " What it has judged is stored; start it again to go on."
            job.error = f"{error}{advice if job.judge and isinstance(error, RunError) else ''}"
        except (Exception, SystemExit):
            log.exception("An analysis broke off.")
            job.error = "The server met an error of its own. Its terminal has the details."
        else:
            job.done = job.total
        job.status = "error" if job.error else "done"
