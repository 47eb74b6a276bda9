"""Runs episodes inside the server. A request can use only what the owner has registered."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from app.analysis import Judge
from app.episodes import (
    MAX_SEED,
    EpisodeSettings,
    EpisodeSpec,
    ForkSpec,
    Runner,
    estimate_start,
    fork_episode,
    start_episode,
)
from app.spending import CostEstimate, check_cap
from app.store import Conflict, NotFound, Store
from app.store.episodes.queries import RUNNER_GONE
from app.store.jobs import JobKey
from app.sweeps.resume import resume_alone
from app.web.background.explainer import Explainer
from app.web.background.jobs import MAX_JOBS, AnalysisQueue
from app.web.background.sweep_launcher import SweepLauncher
from app.web.background.sweep_requests import SweepStateRequest
from app.web.background.team_names import requested_team
from app.web.errors import Busy
from app.work import Work
from engine.errors import InputError, RunError, did_you_mean
from engine.families import parse_level
from engine.runtime import Setup
from engine.teams import TeamSpec
from engine.world.game import TurnOrder
from engine.world.task import MAX_ROUNDS, MAX_SEATS
from tasks.catalogue import CatalogueEntry, catalogue_entry, list_catalogue
from tasks.loading import TaskFile, shipped_task, task_ids

BUILT_IN_TEAMS = (
    "scripted",
    "scripted:noise=0.3",
    "random",
    "idle",
    "static:scripted",
    "dynamic:scripted",
)
MAX_RUNNING = 16
WAITING = "Waiting to store the model calls in flight. Press Ctrl-C again to exit at once."
# Work that calls no model has stopped by then, so `WAITING` is printed only after this long.
_QUIET_SECONDS = 1.0
_WAIT_TO_GENERATE = 5.0
_SHUT_DOWN = "The server was shut down."

Name = Annotated[str, Field(min_length=1, max_length=200)]
RemoteSeats = Annotated[
    list[Name], Field(max_length=MAX_SEATS, description="Seats or roles to play from outside.")
]
Deadline = Annotated[
    float | None, Field(description="Seconds for a remote seat's turn: 300 by default, 0 for none.")
]
MaxCost = Annotated[
    float | None, Field(gt=0, description="Stop once the episode has cost this many dollars.")
]
MaxTokens = Annotated[
    int | None, Field(gt=0, description="Stop once the episode has used this many tokens.")
]
NoCap = Annotated[bool, Field(description="Remove the caps that were given before.")]
StartKey = Annotated[
    Name | None,
    Field(description="Sent again with the same key and settings, a request starts no other."),
]

log = logging.getLogger(__name__)


class StartRequest(BaseModel):
    """The settings of a new episode."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)

    # An id from `/api/tasks`, or a family and level such as `shares@24`.
    task: Name
    # A name from `/api/choices`, or a plain model name.
    team: Name = "scripted"
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] = 0
    condition: Name = "full"
    turns: TurnOrder = "sequential"
    pace: Annotated[float, Field(ge=0, le=60, description="Least seconds between turns.")] = 0
    # Replaces the task's own round budget.
    max_rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS)] | None = None
    remote: RemoteSeats = []
    deadline: Deadline = None
    max_cost: MaxCost = None
    max_tokens: MaxTokens = None
    key: StartKey = None


class ResumeRequest(BaseModel):
    """New caps for a resumed episode. They count what was spent before; those left out stay."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    max_cost: MaxCost = None
    max_tokens: MaxTokens = None
    no_cap: NoCap = False


class Launcher:
    """Starts, resumes and forks episodes as asyncio tasks, and stops them at shutdown.

    `teams`, `tasks` and `judges` are the owner's own, which requests may name beside the built-in
    ones. `team_sources` says, by label, how a command would name each of those teams. The methods
    that launch an episode return its id.
    """

    def __init__(
        self,
        store: Store,
        teams: Iterable[TeamSpec] = (),
        tasks: Iterable[TaskFile] = (),
        max_running: int = MAX_RUNNING,
        *,
        team_sources: Mapping[str, str] | None = None,
        judges: Iterable[Judge] = (),
        max_jobs: int = MAX_JOBS,
        say: Callable[[str], None] = log.warning,
    ) -> None:
        self._store, self._max_running, self._say = store, max_running, say
        self._teams: dict[str, TeamSpec] = {}
        self._team_sources = team_sources or {}
        self._tasks: dict[str, TaskFile] = {}
        self._entries: list[CatalogueEntry] = []
        self._running: dict[asyncio.Task[None], Runner] = {}
        self._launching = asyncio.Lock()
        # The episode that each request with a key has started.
        self._started: dict[str, str] = {}
        self._generating = threading.Lock()
        self._closed = False
        self.welcome: str | None = None
        for team in teams:
            self._register_team(team)
        for task in tasks:
            self._register_task(task)
        self.jobs = AnalysisQueue(store, judges, self._teams.values(), max_jobs)
        self.explainer = Explainer(store)
        self.sweeps = SweepLauncher(store, self)

    @property
    def teams(self) -> list[str]:
        return list(dict.fromkeys((*BUILT_IN_TEAMS, *self._teams)))

    def team(self, name: str) -> TeamSpec:
        return self._teams.get(name) or requested_team(name)

    def team_source(self, name: str) -> str:
        return self._team_sources.get(name, name)

    @property
    def own_tasks(self) -> dict[str, TaskFile]:
        return self._tasks

    def catalogue(self) -> list[CatalogueEntry]:
        """The owner's own tasks, and then the shipped ones."""
        return [*self._entries, *list_catalogue()]

    def task(self, id_: str) -> TaskFile:
        """Find a task. It blocks while it generates one of the ladder."""
        if id_ not in self._tasks and (found := parse_level(id_)):
            family, level = found
            if level > (highest := max(family.levels)):
                raise InputError(
                    f"This server plays `{family.name}` up to level {highest}, since a larger "
                    f"instance is slow to generate. Serve it with `--task {family.name}@{level}`."
                )
            with self._turn_to_generate():
                return shipped_task(id_)
        try:
            return self._tasks.get(id_) or shipped_task(id_)
        except InputError:
            hint = did_you_mean(id_, [*self._tasks, *task_ids()])
            raise NotFound(f"There is no task `{id_[:60]}`.{hint}") from None

    async def start(self, request: StartRequest) -> str:
        spec = await asyncio.to_thread(self._spec, request)
        identity = request.key and repr(request)
        return await self._launch(partial(start_episode, self._store, spec), identity)

    def estimate(self, request: StartRequest) -> CostEstimate:
        """Estimate what `start` would spend. It blocks."""
        return estimate_start(self._store, self._spec(request))

    async def resume(self, episode: str, request: ResumeRequest | None = None) -> str:
        caps = dict(request or ResumeRequest())
        return await self._launch(partial(resume_alone, self._store, episode, **caps))

    async def resume_if_interrupted(self, episode: str) -> None:
        """Resume an episode that a restart stopped, but not one that a user stopped or paused."""
        info = await asyncio.to_thread(self._store.episode, episode)
        was_interrupted = info.status == "stopped" and info.reason in (_SHUT_DOWN, RUNNER_GONE)
        if was_interrupted and not info.requested:
            # Another seat may be doing the same, or this server may be closing too.
            with suppress(InputError):
                await self.resume(episode)

    async def go_on(self, work: Work, max_cost: float | None) -> str:
        """Go on with stopped work under this cap, or none. Return the id of what then runs."""
        check_cap(max_cost)
        if work.is_running:
            raise Conflict("It is still running.")
        work.check_cap(max_cost)
        if work.kind == "sweep":
            wanted = SweepStateRequest(state="running", max_cost=max_cost, no_cap=not max_cost)
            await self.sweeps.set_state(work.subject, wanted)
            runs = await asyncio.to_thread(self._store.jobs.runs, JobKey.of_sweep(work.subject))
            return runs[-1].id if runs else work.id
        if work.kind != "episode":
            job = await asyncio.to_thread(self._store.jobs.find, work.id)
            return (await self.jobs.go_on(job, max_cost)).id
        if max_cost == work.max_cost:
            return await self.resume(work.id)
        # Taking the cost cap away must leave the token cap.
        stored = await asyncio.to_thread(EpisodeSettings.stored, self._store, work.id)
        caps = ResumeRequest(max_cost=max_cost, max_tokens=stored.max_tokens, no_cap=not max_cost)
        return await self.resume(work.id, caps)

    async def fork(self, parent: str, spec: ForkSpec, identity: str | None = None) -> str:
        """`identity` is the text of a request that has a key."""
        fork = partial(fork_episode, self._store, parent, spec)
        return await self._launch(fork, identity and f"{parent} {identity}")

    async def close(self) -> None:
        """Stops every episode and job so that it can go on later, with no call paid for twice."""
        async with self._launching:
            self._closed = True
        for runner in self._running.values():
            runner.stop(_SHUT_DOWN)
        judging = asyncio.create_task(self.jobs.close(_SHUT_DOWN))
        explaining = asyncio.create_task(asyncio.to_thread(self.explainer.close))
        sweeping = asyncio.create_task(asyncio.to_thread(self.sweeps.close, _SHUT_DOWN))
        running = [sweeping, *self._running, judging, explaining]
        _, late = await asyncio.wait(running, timeout=_QUIET_SECONDS)
        if late:
            self._say(WAITING)
            await asyncio.wait(late)

    def _spec(self, request: StartRequest) -> EpisodeSpec:
        spec = EpisodeSpec.of(
            self.task(request.task),
            self.team(request.team),
            remote=request.remote,
            deadline=request.deadline,
            seed=request.seed,
            condition=request.condition,
            order=request.turns,
            rounds=request.max_rounds,
            pace=request.pace,
            max_tokens=request.max_tokens,
            max_cost=request.max_cost,
        )
        if spec.scenario.task.ladder:
            # The process keeps the instance, so the event loop need not generate it.
            with self._turn_to_generate():
                Setup(spec.scenario, spec.seed, spec.order, spec.condition).new_game()
        return spec

    @contextmanager
    def _turn_to_generate(self) -> Iterator[None]:
        """Generate one instance at a time, so that requests cannot take all threads and CPU."""
        if not self._generating.acquire(timeout=_WAIT_TO_GENERATE):
            raise Busy("The server is generating another task. Try again in a moment.")
        try:
            yield
        finally:
            self._generating.release()

    async def _launch(
        self, open_runner: Callable[[], Awaitable[Runner]], identity: str | None = None
    ) -> str:
        """Launch once for each `identity`. A browser itself resends a request that got no reply."""
        async with self._launching:
            if identity in self._started:
                return self._started[identity]
            if self._closed:
                raise Busy("The server is shutting down.")
            if len(self._running) >= self._max_running:
                raise Busy(
                    f"The server runs at most {self._max_running} episodes at once. "
                    "Stop one, or wait for one to end."
                )
            runner = await open_runner()
            task = asyncio.create_task(_run(runner))
            self._running[task] = runner
            task.add_done_callback(self._running.pop)
            if identity:
                self._started[identity] = runner.id
        return runner.id

    def _register_team(self, team: TeamSpec) -> None:
        # The form must never show one team under another's name.
        taken = self.team(team.label) if team.label in self.teams else team
        if taken != team:
            raise InputError(f"Two teams are called `{team.label}`. Give one another `label`.")
        self._teams[team.label] = team

    def _register_task(self, task: TaskFile) -> None:
        if task.id not in (*self._tasks, *task_ids()):
            self._tasks[task.id] = task
            self._entries.append(catalogue_entry(task))
        elif self.task(task.id).path != task.path:
            raise InputError(f"There is already a task `{task.id}`. Rename {task.path}.")


async def _run(runner: Runner) -> None:
    try:
        await runner.run()
    except (InputError, RunError) as error:
        log.error("Episode %s broke off: %s", runner.id, error)
    except Exception:
        log.exception("Episode %s broke off.", runner.id)
