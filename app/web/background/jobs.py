"""The judges and counterfactuals that run inside the server. `store.jobs` has their state."""

import asyncio
import logging
from collections.abc import Iterable, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from app.analysis import (
    AnalysisMonitor,
    CceRequest,
    Judge,
    JudgingEstimate,
    episode_runner,
    episode_scope,
    estimate_judging,
    is_one_model,
    jobs_left,
    judge_of,
    judges_by_name,
    known_counterfactuals,
    open_record,
    request_to_go_on,
    run_counterfactuals_in_subprocess,
)
from app.analysis.judge_runner import JudgeJob, JudgeRunner
from app.store import CallWait, Conflict, NotFound, Store
from app.store.jobs import JobInfo
from app.studies import JUDGE_CONCURRENCY, StudyJudging, StudyJudgingState, find_study
from app.sweeps.judging import DEFAULT_JUDGE_CONCURRENCY, estimate_sweep_judging, sweep_runner
from app.web.background.sweep_requests import SweepJudgeRequest
from app.web.background.team_names import requested_team
from app.web.errors import Busy
from engine.errors import InputError, RunError
from engine.teams import TeamSpec

# Of the jobs on single episodes. One on a study or sweep never waits for its turn.
AT_ONCE = 4
# Queued jobs included.
MAX_JOBS = 2000

JobMethod = Literal["judge", "counterfactual"]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class AnalysisJob:
    """The progress of a judge, or of the counterfactuals, on one episode."""

    method: JobMethod
    judge: str | None
    guideline: str | None
    # The actions to trace and, for a judge, then the messages to review.
    total: int
    # `error` also if an action is left unjudged or a message unreviewed. Start it again to go on.
    status: Literal["running", "done", "error"]
    # Running, but still waiting for its turn.
    queued: bool
    done: int
    error: str | None
    note: str | None
    # Whether it was told to stop. It runs until the call in flight is stored, and ends in `error`.
    stopped: bool
    # This run's answered calls, and their cost in dollars. Null if that of any is unknown.
    calls: int
    cost: float | None
    # It counts the judge's earlier runs on the episode too.
    max_cost: float | None
    # Its call, while that waits to be sent or to be tried again.
    waits: list[CallWait]

    @classmethod
    def of(cls, job: JobInfo) -> Self:
        now, judge = job.progress, next(iter(job.key.judges), None)
        advice = " What it has judged is stored; start it again to go on." if judge else ""
        return cls(
            method="judge" if judge else "counterfactual",
            judge=judge,
            guideline=job.key.version or None,
            total=now.total,
            status="error" if job.status == "stopped" else job.status,
            queued=now.queued,
            done=now.done,
            error=job.reason and job.reason + advice,
            note=now.note,
            stopped=job.stop_requested,
            calls=now.calls,
            cost=now.cost,
            max_cost=now.max_cost,
            waits=now.waits,
        )


class _Plan(NamedTuple):
    runner: JudgeRunner
    jobs: Sequence[JudgeJob]
    concurrency: int = 1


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
        self._judges = judges_by_name(judges)
        self._slots, self._starting = asyncio.Semaphore(AT_ONCE), asyncio.Lock()
        self._running: dict[asyncio.Task[None], JudgeRunner] = {}
        self._closed = False
        for judge in self._judges.values():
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
        """The latest run of each judge for CCE, and of the counterfactuals. It blocks."""
        return [AnalysisJob.of(job) for job in self._on_episode(episode)]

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
        if max_cost is not None and not judge_name:
            raise InputError("Counterfactuals call no model, so they take no `max_cost`.")
        judges = [self.judge(judge_name)] if judge_name else []
        request = CceRequest(method, judges, max_cost=max_cost)
        plan = await asyncio.to_thread(self._plan_episode, episode, request)
        return AnalysisJob.of(await self._submit(plan))

    async def start_on_study(self, judging: StudyJudging) -> StudyJudgingState:
        """Start a study's judge and return its state. If the same one is running, return that."""
        job = await self._submit(_Plan(judging.runner, judging.jobs, JUDGE_CONCURRENCY))
        return StudyJudgingState.of(judging.study, job)

    def estimate_on_sweep(self, name: str, wanted: SweepJudgeRequest) -> JudgingEstimate:
        """Estimate what `start_on_sweep` would cost. It calls no model, and blocks."""
        return estimate_sweep_judging(self._store, name, self._request(wanted), lambda _: True)

    async def start_on_sweep(self, name: str, wanted: SweepJudgeRequest) -> JobInfo:
        """Start a judge on a sweep's scored episodes. If the same one is running, return that."""
        if not (wanted.max_cost or wanted.no_cap):
            raise InputError("Give the judge a cost cap, or say that it has no cap.")
        request = await asyncio.to_thread(self._request, wanted)
        return await self._submit(await asyncio.to_thread(self._plan_sweep, name, request))

    async def go_on(self, job: JobInfo, max_cost: float | None) -> JobInfo:
        """Do the rest of a job that stopped, whichever process began it. Return the new run.

        `max_cost` is the cap on all of its runs together, or None for no cap.
        """
        plan = await asyncio.to_thread(self._plan_rest, job, max_cost)
        return await self._submit(plan, replaces=job.id)

    def stop_one(self, episode: str, judge: str | None) -> AnalysisJob:
        """Stop a judge's job, or else the counterfactuals. It blocks."""
        named = (judge,) if judge else ()
        found = [job for job in self._on_episode(episode) if job.key.judges == named]
        if not found:
            raise NotFound(f"This server has started no such job on episode {episode}.")
        job = next((job for job in found if job.status == "running"), found[-1])
        if job.status == "running":
            self._store.jobs.stop(job.id)
        # A command's job leaves no record once it is done.
        with suppress(NotFound):
            job = self._store.jobs.find(job.id)
        return AnalysisJob.of(job)

    async def close(self, reason: str) -> None:
        """Stop every job, and wait until their calls in flight are stored."""
        async with self._starting:
            self._closed = True
        for runner in self._running.values():
            runner.stop(reason)
        await asyncio.gather(*self._running)

    def _on_episode(self, episode: str) -> list[JobInfo]:
        jobs = self._store.jobs.of("episode", episode)
        return [job for job in jobs if job.key.kind != "question" and len(job.key.judges) < 2]

    def _plan_episode(self, episode: str, request: CceRequest) -> _Plan:
        store, request = self._store, request.identified(self._store)
        id_, record = open_record(store, episode)
        jobs = [JudgeJob(id_, judge, not request.asks, request.review) for judge in request.judges]
        if not jobs and known_counterfactuals(store, id_, record) is None:
            jobs = [JudgeJob(id_, None, True, False)]
        monitor, replay = AnalysisMonitor(), run_counterfactuals_in_subprocess
        runner = episode_runner(store, id_, record, request, monitor, replay=replay)
        runner.record.show(queued=bool(jobs))
        return _Plan(runner, jobs)

    def _plan_rest(self, job: JobInfo, max_cost: float | None) -> _Plan:
        store, subject = self._store, job.key.subject
        request = request_to_go_on(store, job, self.judge, max_cost)
        if job.key.scope == "episode":
            return self._plan_episode(subject, request)
        if job.key.scope == "study":
            judging = StudyJudging.as_requested(store, find_study(store, subject), request)
            return _Plan(judging.runner, judging.jobs, JUDGE_CONCURRENCY)
        if not request.judges:
            raise Conflict(
                "A whole sweep's counterfactuals would keep the server busy for long. Run the "
                "command that began them again."
            )
        return self._plan_sweep(subject, request)

    def _plan_sweep(self, name: str, request: CceRequest) -> _Plan:
        store = self._store
        runner, jobs = sweep_runner(store, store.sweep(name), request, AnalysisMonitor())
        return _Plan(runner, jobs, DEFAULT_JUDGE_CONCURRENCY)

    def _request(self, wanted: SweepJudgeRequest) -> CceRequest:
        request = CceRequest("judge", [self.judge(wanted.judge)], max_cost=wanted.max_cost)
        return request.identified(self._store)

    async def _submit(self, plan: _Plan, replaces: str | None = None) -> JobInfo:
        """Begin a job unless it is running. With `replaces`, only if that is its latest run."""
        record, jobs = plan.runner.record, self._store.jobs
        async with self._starting:
            runs = await asyncio.to_thread(jobs.runs, record.key)
            if running := [job for job in runs if job.status == "running"]:
                return running[0]
            if replaces and replaces not in (job.id for job in runs):
                raise Conflict("This job has been run again since. Look at the list anew.")
            self._check_capacity()
            id_ = await asyncio.to_thread(record.begin)
            task = asyncio.create_task(self._run(plan))
            self._running[task] = plan.runner
            task.add_done_callback(self._running.pop)
            if not plan.jobs:
                await asyncio.wait([task])
            return await asyncio.to_thread(jobs.find, id_)

    def _check_capacity(self) -> None:
        if self._closed:
            raise Busy("The server is shutting down.")
        if sum(not runner.is_stopped for runner in self._running.values()) >= self._max_jobs:
            raise Busy(
                f"The server holds at most {self._max_jobs:,} analyses. Wait for one to end."
            )

    async def _run(self, plan: _Plan) -> None:
        runner = plan.runner
        try:
            async with AsyncExitStack() as stack:
                if runner.record.progress().queued:
                    await stack.enter_async_context(self._slots)
                await runner.run(plan.jobs, plan.concurrency)
        except (InputError, RunError) as error:
            log.error("An analysis broke off: %s", error)
        except (Exception, SystemExit):
            log.exception("An analysis broke off.")
