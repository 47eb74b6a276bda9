"""The server's queue of judges and counterfactuals on single episodes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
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
from app.spending import Meter
from app.store import CallWait, NotFound, Store
from app.web.background.team_names import requested_team
from app.web.errors import Busy
from engine.errors import InputError, RunError
from engine.teams import TeamSpec

AT_ONCE = 4
# Queued jobs included.
MAX_JOBS = 2000
# How many ended jobs are remembered. Their results are in the database.
_KEPT = 2000
_STOPPED = "It was stopped."

JobMethod = Literal["judge", "counterfactual"]
# The episode, the judge and the guideline.
_Key = tuple[str, str | None, str | None]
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
    # Whether it was told to stop. It runs until the call in flight is stored, and ends in `error`.
    stopped: bool = False
    # This run's answered calls, and their cost in dollars. Null if that of any is unknown.
    calls: int = 0
    cost: float | None = 0.0
    # It counts the judge's earlier runs on the episode too.
    max_cost: float | None = None
    # Its call, while that waits to be sent or to be tried again.
    waits: list[CallWait] = field(default_factory=list)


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
        self._jobs: dict[_Key, AnalysisJob] = {}
        # Of the jobs that have not ended.
        self._monitors: dict[_Key, AnalysisMonitor] = {}
        self._meters: dict[_Key, Meter] = {}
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
        return [self._metered(key) for key in list(self._jobs) if key[0] == episode]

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
            return self._metered(key)
        self._check_capacity()
        self._jobs.pop(key, None)
        self._jobs[key] = job
        if job.status == "running":
            monitor = self._monitors[key] = AnalysisMonitor()
            task = asyncio.create_task(self._run(key, job, monitor, work))
            self._running[task] = monitor
            task.add_done_callback(self._running.pop)
        return job

    def stop_one(self, episode: str, judge: str | None) -> AnalysisJob:
        """Stop a judge's job, or else the counterfactuals. A job that has ended stays as it is."""
        key = next((key for key in self._jobs if key[:2] == (episode, judge)), None)
        if key is None:
            raise NotFound(f"This server has started no such job on episode {episode}.")
        if (job := self._metered(key)).status == "running":
            job.stopped = True
            self._monitors[key].stop(_STOPPED)
            if job.queued:
                job.status, job.queued, job.error = "error", False, _STOPPED
        return job

    def stop(self, reason: str) -> list[asyncio.Task[None]]:
        """Stop every job, and return their tasks, which end once their calls are stored."""
        self._closed = True
        for monitor in self._running.values():
            monitor.stop(reason)
        return list(self._running)

    def _metered(self, key: _Key) -> AnalysisJob:
        """The job, with what its meter has counted by now."""
        job = self._jobs[key]
        if meter := self._meters.get(key):
            job.calls, job.cost, job.waits = meter.calls, meter.cost, meter.waits
        return job

    def _plan_judge(self, episode: str, request: CceRequest) -> tuple[str, AnalysisJob, _Work]:
        store, request = self._store, request.identified(self._store)
        (judge,), (id_, record) = request.judges, open_record(store, episode)
        actions = len(record.actions)
        total = actions + len(reviewable_messages(record))
        job = AnalysisJob("judge", judge.name, request.question.version, total)
        job.max_cost = request.max_cost
        notes = [judge.note, ZERO_BY_DEFINITION if record.has_no_progress else None]
        job.note = " ".join(filter(None, notes)) or None

        def progress(stage: AnalysisStage, done: int, _total: int) -> None:
            job.done = done + (actions if stage == "review" else 0)

        async def work(monitor: AnalysisMonitor) -> None:
            runner = await asyncio.to_thread(
                judge_runner.JudgeRunner, store, episode_scope(id_), request, monitor.part(progress)
            )
            self._meters[id_, job.judge, job.guideline] = runner.meter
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

    async def _run(
        self, key: _Key, job: AnalysisJob, monitor: AnalysisMonitor, work: _Work
    ) -> None:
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
        # One that was stopped in the queue may have been started again by now.
        if self._monitors.get(key) is monitor:
            del self._monitors[key]
            if meter := self._meters.pop(key, None):
                job.calls, job.cost = meter.calls, meter.cost
        job.status, job.waits = "error" if job.error else "done", []
