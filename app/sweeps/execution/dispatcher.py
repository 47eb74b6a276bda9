"""Decides which episode begins next, and what the end of one means for the rest."""

import math
import time
from collections import Counter, defaultdict, deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from app.episodes import agent_kinds, sweep_cap
from app.spending import Cap, spent_under
from app.store import Store, StoreError
from app.store.sweeps import Cell, CellKey
from app.sweeps.execution import messages as m
from app.sweeps.execution.progress import RunStatus, SweepObserver
from app.sweeps.execution.worker_pool import WorkerPool
from app.sweeps.plan import team_info
from app.sweeps.plan.climb import Climb
from app.sweeps.plan.planner import SweepPlan, store_skips
from engine.errors import RunError

# How often an episode may lose its worker, and how many refusals in a row suspend a team that
# has had answers.
_MAX_FAILURES = 3
# Several at once, so that their events share commits.
_EPISODES_PER_WORKER = 8
_BUSY_SECONDS = 0.5
_RECOUNT_SECONDS = 2.0


@dataclass
class _Job:
    cell: Cell
    is_paid: bool
    cost: float
    episode: str | None = None
    losses: int = 0
    is_second_try: bool = False

    @property
    def team(self) -> str:
        return self.cell.team.label

    def __str__(self) -> str:
        cell = self.cell
        return f"{cell.task.id}, {self.team}, {cell.condition}, seed {cell.seed}"


class Dispatcher:
    """Plays a plan's missing episodes, and keeps `status` up to date.

    `limits` gives the most calls in flight, by provider.
    """

    def __init__(
        self,
        store: Store,
        plan: SweepPlan,
        pool: WorkerPool,
        observer: SweepObserver,
        limits: Mapping[str, int],
        status: RunStatus,
    ) -> None:
        self._store, self._plan, self._pool, self._observer = store, plan, pool, observer
        self._limits = dict(limits)
        # Each episode's meter enforces the cap. Here it only decides which episodes begin.
        self._cap = Cap(None)
        # By team: how many of its episodes are decided, and what those cost together.
        self._decided, self._cost_of_decided = Counter[str](), defaultdict[str, float](float)
        paid = {label for label, team in plan.teams.items() if not team_info.is_free(team)}
        self._jobs = [
            _Job(cell, cell.team.label in paid, (cell.episode and cell.episode.cost) or 0.0)
            for cell in plan.missing
        ]
        # A model's episode is slow beside its digest, which would hold up the worker's other calls.
        self._with_models = {t for t, team in plan.teams.items() if "model" in agent_kinds(team)}
        self._undigested: deque[str] = deque()
        self._has_paid_jobs = any(job.is_paid for job in self._jobs)
        self._climb = Climb(plan.sweep)
        verdicts = list(enumerate(self._climb.verdict(job.cell) for job in self._jobs))
        self._waiting = deque(number for number, verdict in verdicts if verdict == "play")
        # Jobs of a climb that are played only if the team wins at lower levels.
        self._higher = [number for number, verdict in verdicts if verdict != "play"]
        # Jobs that another runner holds, each with when to look again.
        self._held: deque[tuple[float, int]] = deque()
        # Jobs that an outage ended, each with how many answers its team had had by then.
        self._cut_off: list[tuple[int, int]] = []
        self._answers, self._refusals = Counter[str](), Counter[str]()
        self._has_worked: set[str] = set()
        # Teams for which no more episodes are begun.
        self._suspended: set[str] = set()
        self._noted: set[str] = set()
        self._is_stopping = False
        self._failure: str | None = None
        self._recounted = time.monotonic()

        self.status = status
        self.status.spent = self._reported_cost = plan.spent
        for info in plan.sweep.episodes:
            self.status.is_cost_known &= info.cost is not None
        for cell in plan.sweep.cells:
            if cell.episode and cell.episode.is_decided:
                self._record_decided(cell.team.label, cell.episode.cost or 0.0)

    def run(self, concurrency: int | None) -> None:
        """Play until no job is left or the sweep is stopped. Raises RunError if the workers fail.

        `concurrency` is the most episodes at once. With None, every worker is kept busy.
        """
        if any("custom" in agent_kinds(team) for team in self._plan.teams.values()):
            self.status.is_cost_known = False
        self._recount()
        while self._should_continue():
            left = len(self._waiting) + len(self._pool.busy)
            self._pool.backend.scale_to(
                math.ceil(min(left, concurrency or left) / _EPISODES_PER_WORKER)
            )
            self._assign_jobs(concurrency or _EPISODES_PER_WORKER * max(self._pool.backend.size, 1))
            if self._undigested:
                self._digest(self._undigested.popleft())
            for message in self._pool.messages(wait=not self._undigested):
                self._handle(message)
            if time.monotonic() - self._recounted > _RECOUNT_SECONDS:
                self._recount()
            self._observer.update(self.status)
        if self._failure:
            raise RunError(self._failure)
        if self._higher and not self._is_stopping:
            self._observer.note(
                f"{len(self._higher):,} episode(s) wait for the lower levels to be scored."
            )

    def _should_continue(self) -> bool:
        if not self._is_stopping and (self._observer.stop_reason or self._failure):
            self._is_stopping = True
            self._pool.broadcast(m.Stop(self._observer.stop_reason or "The sweep failed."))
        if self._is_stopping:
            return any(job >= 0 for job in self._pool.busy)
        if not (self._waiting or self._held or self._pool.busy):
            self._retry_outages()
        return bool(self._waiting or self._held or self._pool.busy)

    def _retry_outages(self) -> None:
        """Retry once where the provider has answered since, so that a dead one causes no wait."""
        for number, answers in self._cut_off:
            if self._answers[(job := self._jobs[number]).team] > answers and self._may_play(job):
                job.is_second_try = True
                self.status.errors -= 1
                self._waiting.append(number)
        self._cut_off.clear()
        if self._waiting:
            self._observer.note(
                f"Trying again {len(self._waiting):,} episode(s) cut off by outages."
            )

    def _assign_jobs(self, concurrency: int) -> None:
        while self._held and self._held[0][0] <= time.monotonic():
            self._waiting.appendleft(self._held.popleft()[1])
        at_once = min(concurrency, len(self._waiting) + len(self._pool.busy))
        while self._waiting and not self._is_stopping:
            job = self._jobs[self._waiting[0]]
            if not self._may_play(job):
                self._waiting.popleft()
            elif (worker := self._pool.free_worker(at_once)) and not self._must_wait(job):
                self._assign(worker, self._waiting.popleft())
            else:
                break

    def _may_play(self, job: _Job) -> bool:
        if job.is_paid and self._cap.is_reached_by(self.status.spent):
            self._note_problem(self._cap.reached(self.status.spent), key="cap")
            return False
        return job.team not in self._suspended

    def _must_wait(self, job: _Job) -> bool:
        under_way = [self._jobs[number] for number in self._pool.busy]
        # An episode plays its last try alone, so that none is blamed for another's crash.
        if under_way and any(each.losses == _MAX_FAILURES - 1 for each in (job, *under_way)):
            return True
        # The last dollars go to finishing episodes, since half of one gives no result.
        if not job.is_paid or self._cap.limit is None:
            return False
        to_come = sum(map(self._remaining_cost, under_way))
        return self._cap.is_reached_by(self.status.spent + to_come)

    def _remaining_cost(self, job: _Job) -> float:
        """Estimate what a job will still cost, from its team's decided episodes."""
        usual = self._cost_of_decided[job.team] / max(self._decided[job.team], 1)
        return max(0.0, usual - job.cost)

    def _assign(self, worker: str, number: int) -> None:
        cell, sweep = self._jobs[number].cell, self._plan.sweep
        command = m.Play(
            job=number,
            task=cell.task.id,
            cell=CellKey(sweep.name, cell.identity),
            team=self._plan.teams[cell.team.label],
            key=cell.team.key,
            condition=cell.condition,
            seed=cell.seed,
            order=sweep.order,
            limits=self._limits,
            digests=cell.team.label not in self._with_models,
        )
        self._pool.assign(worker, command)

    def _handle(self, message: m.Message) -> None:
        match message:
            case m.Began():
                job = self._jobs[message.job]
                job.episode, self.status.running[message.episode] = message.episode, str(job)
            case m.Called():
                self._call_ended(self._jobs[message.job], message)
            case m.Finished() if message.job >= 0:
                self._job_ended(self._jobs[message.job], message)
            case m.WorkerLost():
                self._observer.note(f"{message.reason} Its episodes wait for another.")
            case m.FatalError():
                self._failure = self._failure or message.reason

    def _call_ended(self, job: _Job, call: m.Called) -> None:
        job.cost += call.cost or 0.0
        self._reported_cost += call.cost or 0.0
        self.status.spent = max(self.status.spent, self._reported_cost)
        self.status.is_cost_known &= call.cost is not None
        if call.is_answered:
            self._answers[job.team] += 1
            self._has_worked.add(job.team)
            self._refusals[job.team] = 0
        for provider in call.slowed:
            self._note_once(f"{provider} is limiting the rate of calls, so fewer are made at once.")

    def _job_ended(self, job: _Job, end: m.Finished) -> None:
        self.status.running.pop(job.episode or "", None)
        job.losses += end.status == "lost"
        if end.status in ("succeeded", "failed"):
            self.status.scored += 1
            if job.episode and job.team in self._with_models:
                self._undigested.append(job.episode)
            self._record_decided(job.team, job.cost)
            self._climb_on(job, won=end.status == "succeeded")
        elif end.status == "busy":
            self._held.append((time.monotonic() + _BUSY_SECONDS, end.job))
            self._note_once(
                "Waiting for episodes that another runner holds. If it has died, they are free "
                "within a minute."
            )
        elif end.status == "lost" and job.losses < _MAX_FAILURES:
            self._waiting.appendleft(end.job)
        elif end.status == "stopped":
            self._stopped(job, end)
        else:
            self._met_error(job, end)

    def _climb_on(self, job: _Job, *, won: bool) -> None:
        """Let the higher levels begin, or skip them, if this outcome decides that."""
        self._climb.record(job.cell, won=won)
        by_verdict = defaultdict(list)
        for number in self._higher:
            by_verdict[self._climb.verdict(self._jobs[number].cell)].append(number)
        self._higher = by_verdict["undecided"]
        if by_verdict["play"]:
            self._waiting = deque(sorted([*self._waiting, *by_verdict["play"]]))
        if by_verdict["skip"]:
            self.status.total -= len(by_verdict["skip"])
            # Only so that pages show it at once: the run's end stores it again.
            with suppress(StoreError):
                store_skips(self._store, self._plan.sweep.name)

    def _record_decided(self, team: str, cost: float) -> None:
        self._has_worked.add(team)
        self._decided[team] += 1
        self._cost_of_decided[team] += cost

    def _stopped(self, job: _Job, end: m.Finished) -> None:
        if end.fault == "cap":
            self._note_problem(end.reason, key="cap")
            self._recount()
        elif end.fault == "unmeasured":
            self._note_problem(end.reason)
            self._suspend(job.team)

    def _met_error(self, job: _Job, end: m.Finished) -> None:
        self.status.errors += 1
        what = f"Episode {job.episode} met an error" if job.episode else "Could not play"
        self._note_problem(f"{what} ({job}): {end.reason}", key=end.reason)
        if end.fault == "outage" and not job.is_second_try:
            self._cut_off.append((end.job, self._answers[job.team]))
        elif end.fault == "prompt_cut":
            # Only its short episodes could be scored, and the others cannot be resumed.
            self._suspend(job.team)
        elif end.fault == "barred" or end.status == "lost":
            self._refusals[job.team] += 1
            # A team that has worked may have met a refusal that is about one request alone.
            if job.team not in self._has_worked or self._refusals[job.team] >= _MAX_FAILURES:
                self._suspend(job.team)

    def _suspend(self, team: str) -> None:
        self._suspended.add(team)
        self._note_problem(f"No more episodes are begun for the team `{team}`.")

    def _digest(self, episode: str) -> None:
        # Imported late, since the workers would start that much later.
        from app.analysis import keep_digest

        # The report does any that are left.
        with suppress(StoreError):
            keep_digest(self._store, episode)

    def _recount(self) -> None:
        """Read the cap and the spending again, since another command may change both."""
        self._recounted = time.monotonic()
        if not self._has_paid_jobs:
            return
        with suppress(StoreError):
            with self._store.database.reading() as connection:
                self._cap = sweep_cap(connection, self._plan.sweep.name)
            if self._cap.limit:
                self.status.spent = max(self._reported_cost, spent_under(self._store, self._cap))

    def _note_problem(self, text: str, key: str = "") -> None:
        if (key or text) not in self._noted:
            self.status.problems.append(text)
        self._note_once(text, key)

    def _note_once(self, text: str, key: str = "") -> None:
        if (key := key or text) not in self._noted:
            self._noted.add(key)
            self._observer.note(text)
