"""A worker: plays many episodes at once on one event loop, on any backend."""

import asyncio
import threading
from collections.abc import Callable, Iterable
from functools import partial

from app.episodes import (
    EpisodeSpec,
    Runner,
    SweepCapReached,
    describe_error,
    resume_episode,
    start_episode,
)
from app.spending import Meter
from app.store import Conflict, LeaseLost, Store, StoreError, sweeps
from app.sweeps.execution import messages as m
from app.sweeps.plan import team_info
from app.sweeps.plan.identity import differences_here
from engine.agents.providers.errors import ModelUnusable, PromptCut
from engine.events import NO_REPLY, Event, ModelCall
from tasks.certificate import is_proven
from tasks.loading import TaskFile


def run_worker(
    store: Store, commands: Iterable[m.Command], send: Callable[[m.Message], None]
) -> None:
    """Carry out commands until they end and every running episode is stopped and stored."""
    asyncio.run(_Worker(store, send).run(commands))


class _Worker:
    def __init__(self, store: Store, send: Callable[[m.Message], None]) -> None:
        self._store, self._send = store, send
        self._tasks: dict[str, TaskFile] = {}
        self._jobs: set[asyncio.Task[None]] = set()
        self._runners: set[Runner] = set()
        self._stop_reason: str | None = None

    async def run(self, commands: Iterable[m.Command]) -> None:
        loop, ended = asyncio.get_running_loop(), asyncio.Event()

        def listen() -> None:
            for command in commands:
                loop.call_soon_threadsafe(self._handle, command)
            loop.call_soon_threadsafe(ended.set)

        threading.Thread(target=listen, name="sweep-orders", daemon=True).start()
        self._send(m.Ready())
        await ended.wait()
        self._handle(m.Stop("The sweep's command is gone."))
        await asyncio.gather(*self._jobs)

    def _handle(self, command: m.Command) -> None:
        match command:
            case m.LoadTask():
                self._tasks[command.task.id] = command.task
            case m.Prove() | m.Play():
                self._jobs.add(job := asyncio.create_task(self._run_job(command)))
                job.add_done_callback(self._jobs.discard)
            case m.Stop():
                self._stop_reason = self._stop_reason or command.reason
                for runner in self._runners:
                    runner.stop(self._stop_reason)

    async def _run_job(self, job: m.Prove | m.Play) -> None:
        try:
            self._send(await (self._prove(job) if isinstance(job, m.Prove) else self._play(job)))
        except SweepCapReached as error:
            self._send(m.Finished(job.job, "stopped", str(error), "cap"))
        except (Conflict, LeaseLost):
            self._send(m.Finished(job.job, "busy"))
        except StoreError as error:
            self._send(m.FatalError(str(error)))
            self._send(m.Finished(job.job, "stopped"))
        except BaseException as error:
            # Whatever it is: the dispatcher would wait for ever for a job that sends nothing.
            self._send(m.Finished(job.job, "refused", describe_error(error)))

    async def _prove(self, job: m.Prove) -> m.Finished:
        won = await asyncio.to_thread(is_proven, self._tasks[job.task], job.seed, job.order)
        return m.Finished(job.job, "proven" if won else "unproven")

    async def _play(self, job: m.Play) -> m.Finished:
        # A team's code is read anew for each episode, and a cluster has its own environment.
        if changed := differences_here(job.key, job.team, job.condition):
            what = " and ".join(changed)
            reason = f"The worker differs from what the sweep began with in {what}."
            return m.Finished(job.job, "refused", reason, "barred")
        task = self._tasks[job.task]
        team = team_info.fitted(job.team, task.scenario.roles)
        if (id_ := await asyncio.to_thread(self._episode_of, job)) is None:
            spec = EpisodeSpec.of(
                task, team, seed=job.seed, condition=job.condition, order=job.order
            )
            runner = await start_episode(self._store, spec, job.cell)
        elif (info := await asyncio.to_thread(self._store.episode, id_)).is_decided:
            return m.Finished(job.job, info.status)
        else:
            runner = await resume_episode(self._store, id_, team=team)
        self._send(m.Began(job.job, runner.id))
        if self._stop_reason:
            runner.stop(self._stop_reason)
        runner.watch(partial(self._report_call, job.job, runner))
        self._runners.add(runner)
        try:
            info = await runner.run(job.limits)
        finally:
            self._runners.discard(runner)
        if info.is_decided and job.digests:
            await asyncio.to_thread(self._digest, info.id)
        return m.Finished(job.job, info.status, info.reason, _fault(runner.meter))

    def _report_call(self, job: int, runner: Runner, event: Event) -> None:
        if isinstance(event, ModelCall):
            is_answered, slowed = event.finish_reason != NO_REPLY, frozenset(runner.meter.slowed)
            self._send(m.Called(job, is_answered, event.usage.cost, slowed))

    def _digest(self, episode: str) -> None:
        """Digest the log now, so that the report need not read every log on one core."""
        # Imported late, since it would delay every worker's start.
        from app.analysis import keep_digest

        keep_digest(self._store, episode)

    def _episode_of(self, job: m.Play) -> str | None:
        with self._store.database.reading() as connection:
            return sweeps.episode_of(connection, *job.cell)


def _fault(meter: Meter) -> m.Fault | None:
    if meter.refusal:
        return "unmeasured" if meter.is_unmeasured else "cap"
    if isinstance(meter.error, PromptCut):
        return "prompt_cut"
    if meter.error:
        return "barred" if isinstance(meter.error, ModelUnusable) else "outage"
    return None
