"""Runs judges and counterfactuals inside the server, in the background."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from annotation.judge.chat_review import reviewable
from annotation.judge.guideline import shipped_guideline
from app.analysis import Judge, run_counterfactuals, run_judge
from app.analysis.judges import is_one_model, judge_of
from app.analysis.stored import open_record
from app.analysis.watch import Stage, Watch
from app.store import Store
from app.web.errors import Busy
from app.web.team_names import requested_team
from engine.agents.teams import TeamSpec
from engine.errors import InputError, RunError

AT_ONCE = 4
# Those that wait for their turn included.
MAX_JOBS = 2000
# How many ended jobs are remembered. Their results are in the database.
_KEPT = 2000

JobMethod = Literal["judge", "counterfactual"]

log = logging.getLogger(__name__)


@dataclass
class Job:
    """For a judge, `total` counts the actions to trace and then the messages to review."""

    method: JobMethod
    judge: str | None
    guideline: str | None
    total: int
    status: Literal["running", "done", "error"] = "running"
    # Running, but still waiting for its turn.
    queued: bool = True
    done: int = 0
    error: str | None = None


class Jobs:
    def __init__(
        self,
        store: Store,
        judges: Iterable[Judge] = (),
        teams: Iterable[TeamSpec] = (),
        max_jobs: int = MAX_JOBS,
    ) -> None:
        self._store, self._max_jobs = store, max_jobs
        self._judges: dict[str, Judge] = {}
        self._jobs: dict[tuple[str, str | None, str | None], Job] = {}
        self._turns = asyncio.Semaphore(AT_ONCE)
        self._running: dict[asyncio.Task[None], Watch] = {}
        self._closed = False
        for judge in judges:
            if self._judges.setdefault(judge.name, judge) != judge:
                raise InputError(f"Two judges are called `{judge.name}`. Give one another `label`.")
            judge.check(store)
        for team in filter(is_one_model, teams):
            self._judges.setdefault(team.label, judge_of(team))

    @property
    def judges(self) -> list[str]:
        """The names that the owner registered. A request may also give a plain model name."""
        return list(self._judges)

    def judge(self, name: str) -> Judge:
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

    def of(self, episode: str) -> list[Job]:
        return [job for (id_, *_), job in list(self._jobs.items()) if id_ == episode]

    async def start(self, episode: str, method: JobMethod, judge_name: str | None = None) -> Job:
        """If the same job is running, gives that one."""
        if (method == "judge") != bool(judge_name):
            raise InputError("The method `judge` needs a `judge`, and no other method takes one.")
        judge = self.judge(judge_name) if judge_name else None
        guideline = shipped_guideline()
        id_, actions, messages = await asyncio.to_thread(self._measure, episode, judge)
        # Nothing is awaited from here on, so two requests cannot both find no job.
        key = (id_, judge.name, guideline.version) if judge else (id_, None, None)
        if (job := self._jobs.get(key)) and job.status == "running":
            return job
        self._check_room()
        self._jobs.pop(key, None)
        total = actions + (messages if judge else 0)
        self._jobs[key] = started = Job(method, key[1], key[2], total)

        def progress(stage: Stage, done: int, _total: int) -> None:
            started.done = done + (actions if stage == "review" else 0)

        async def work() -> None:
            if judge is None:
                await asyncio.to_thread(run_counterfactuals, self._store, id_, watch)
                return
            left = await run_judge(self._store, id_, judge, guideline, watch=watch)
            if any(left):
                started.done = total - sum(left)
                raise RunError(
                    f"The judge left {left.unjudged:,} action(s) unjudged and "
                    f"{left.unreviewed:,} message(s) unreviewed: its replies could not be read."
                )

        watch = Watch(progress)
        task = asyncio.create_task(self._run(started, watch, work))
        self._running[task] = watch
        task.add_done_callback(self._running.pop)
        return started

    def stop(self, reason: str) -> list[asyncio.Task[None]]:
        """Takes no more jobs. The tasks that it gives end once their calls are stored."""
        self._closed = True
        for watch in self._running.values():
            watch.stop(reason)
        return list(self._running)

    def _measure(self, episode: str, judge: Judge | None) -> tuple[str, int, int]:
        id_, record = open_record(self._store, episode)
        if judge:
            judge.check(self._store)
        else:
            record.need_ledger("counterfactual")
        return id_, len(record.actions), len(reviewable(record))

    def _check_room(self) -> None:
        if self._closed:
            raise Busy("The server is shutting down.")
        ended = [key for key, job in self._jobs.items() if job.status != "running"]
        if len(self._jobs) - len(ended) >= self._max_jobs:
            raise Busy(
                f"The server holds at most {self._max_jobs:,} analyses. Wait for one to end."
            )
        for key in ended[:-_KEPT]:
            del self._jobs[key]

    async def _run(self, job: Job, watch: Watch, work: Callable[[], Awaitable[None]]) -> None:
        try:
            async with self._turns:
                job.queued = False
                watch.check()
                await work()
        except (InputError, RunError) as error:
            go_on = " What it has judged is stored; start it again to go on."
            job.error = f"{error}{go_on if job.judge and isinstance(error, RunError) else ''}"
        except (Exception, SystemExit):
            log.exception("An analysis broke off.")
            job.error = "The server met an error of its own. Its terminal has the details."
        else:
            job.done = job.total
        job.status = "error" if job.error else "done"
