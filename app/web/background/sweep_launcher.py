"""Runs sweeps inside the server, each in a thread. Only a request ever starts or continues one."""

import asyncio
import hashlib
import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from app.episodes import sweep_cap
from app.formatting import dollars
from app.spending import spent_under
from app.store import Conflict, Store, sweeps
from app.store.jobs import STOPPED_ON_REQUEST, JobInfo, JobKey
from app.store.sweeps import Cell, Sweep
from app.sweeps.estimate import SweepEstimate, estimate_sweep
from app.sweeps.execution.progress import SweepObserver
from app.sweeps.plan import SweepDesign, team_info
from app.sweeps.plan.planner import SweepPlan, make_plan
from app.sweeps.reports import scored_ids
from app.sweeps.run import checked_plan, run_sweep
from app.web.background.sweep_requests import (
    Offers,
    SweepRequest,
    SweepStateRequest,
    design_of,
    why_not_offered,
)
from app.web.errors import Busy
from engine.errors import InputError, RunError
from engine.teams import TeamSpec

MAX_SWEEPS = 4

_State = Literal["running", "pausing", "stopped", "complete", "imported"]

log = logging.getLogger(__name__)


class SweepExists(Conflict):
    def __init__(self, name: str) -> None:
        super().__init__(f"There is already a sweep `{name}`. For a new one, give another name.")
        self.sweep = name


@dataclass(frozen=True)
class SweepState:
    """Whether a sweep is being played, and what it needs to go on."""

    sweep: str
    # It is `stopped` while episodes are missing and nothing plays them, whatever the cause.
    state: _State
    # Why its last run stopped. Empty in any other state, or if that is not known.
    reason: str
    # Whether a missing episode can cost money.
    is_paid: bool
    max_cost: float | None
    # The dollars that count against the cap.
    spent: float
    is_at_cap: bool
    # Why only a command can go on with it, or null.
    not_offered: str | None
    # Changes with each run, and with the state and the cap.
    version: str


class _Run(SweepObserver):
    """One sweep's thread, which calls `play` with this as the observer."""

    def __init__(self, name: str, play: "Callable[[_Run], None]") -> None:
        # Done once the sweep is stored, or has been refused.
        self.begun = Future[None]()
        self.has_higher_cap = False
        self.thread = threading.Thread(target=play, args=[self], name=f"sweep {name}", daemon=True)

    def begin(self, plan: SweepPlan) -> None:
        if not self.begun.done():
            self.begun.set_result(None)


class SweepLauncher:
    """Starts, pauses and continues sweeps. Planning takes seconds, so one is planned at a time."""

    def __init__(self, store: Store, offers: Offers) -> None:
        self._store, self._offers = store, offers
        self._runs: dict[str, _Run] = {}
        self._changing, self._estimating = asyncio.Lock(), asyncio.Lock()
        self._lock, self._closed = threading.Lock(), False

    async def estimate(self, request: SweepRequest) -> tuple[SweepEstimate, list[str]]:
        """Do as `estimate_sweep`, for a new sweep."""
        async with self._estimating:
            return await asyncio.to_thread(self._estimate, request)

    async def start(self, request: SweepRequest) -> bool:
        """Start a new sweep. Return False, and start nothing, if that very sweep exists."""
        async with self._changing:
            return await asyncio.to_thread(self._start, request)

    async def set_state(self, name: str, request: SweepStateRequest) -> SweepState:
        if request.state == "running":
            async with self._changing:
                await asyncio.to_thread(self._go_on, name, request)
        elif request.no_cap or request.max_cost:
            raise InputError("A new cap goes with the state `running`.")
        else:
            # A pause spends nothing, so it waits for no planning and is obeyed from any version.
            await asyncio.to_thread(self._pause, name)
        return await asyncio.to_thread(self.state, name)

    def state(self, name: str) -> SweepState:
        return self.read(name)[1]

    def read(self, name: str) -> tuple[Sweep, SweepState]:
        # In this order, so that a sweep that has just finished does not seem to have stopped short.
        run, jobs, sweep = self._runs.get(name), self._jobs(name), self._store.sweep(name)
        # Whether each run has been told to stop. The server's own has no job while it plans.
        others = (job for job in jobs if not (run and job.by_server))
        stops = [job.stop_requested for job in others if job.status == "running"]
        stops += [run.stop_reason is not None] if run else []
        missing = [cell for cell in sweep.cells if not cell.is_decided]
        state: _State = "complete" if not missing else "stopped"
        if sweep.origin == "import":
            state = "imported"
        elif stops and missing:
            state = "pausing" if all(stops) else "running"
        with self._store.database.reading() as connection:
            cap = sweep_cap(connection, sweep.name)
            cap = replace(cap, logged=sweeps.spent(connection, sweep.name))
        spent, is_paid = spent_under(self._store, cap), _is_paid(missing)
        is_at_cap = is_paid and cap.is_reached_by(spent)
        reason = (jobs[-1].reason or "") if jobs and state == "stopped" else ""
        not_offered = why_not_offered(sweep, self._offers)
        seen = [job.id for job in jobs], state, is_paid, cap.limit, not_offered
        version = hashlib.sha256(ascii(seen).encode()).hexdigest()[:16]
        return sweep, SweepState(
            sweep.name, state, reason, is_paid, cap.limit, spent, is_at_cap, not_offered, version
        )

    def close(self, reason: str) -> None:
        """Stop every sweep, and wait until the calls in flight are stored."""
        with self._lock:
            self._closed, runs = True, list(self._runs.values())
        for run in runs:
            run.stop_reason = run.stop_reason or reason
        for run in runs:
            run.thread.join()

    def _estimate(self, request: SweepRequest) -> tuple[SweepEstimate, list[str]]:
        if self._stored(request.name):
            raise SweepExists(request.name)
        return estimate_sweep(self._store, design_of(request, self._offers))

    def _start(self, request: SweepRequest) -> bool:
        design = design_of(request, self._offers)
        if old := self._stored(design.name):
            if self._is_same(old, design):
                return False
            raise SweepExists(design.name)
        self._launch(design, checked_plan(self._store, design))
        return True

    def _stored(self, name: str) -> Sweep | None:
        with self._store.database.reading() as connection:
            return sweeps.read(connection, name)

    def _jobs(self, name: str) -> list[JobInfo]:
        # PostgreSQL refuses NUL in text.
        return self._store.jobs.runs(JobKey.of_sweep(name)) if name.isprintable() else []

    def _is_same(self, old: Sweep, design: SweepDesign) -> bool:
        settings = design.order, design.climb, design.max_cost
        # Planning would load the files and the code of a sweep that is not offered.
        if settings != (old.order, old.climb, old.max_cost) or why_not_offered(old, self._offers):
            return False
        with suppress(InputError):
            plan = make_plan(self._store, design, keep=False, need_keys=False)
            is_whole = len(plan.wanted) == len(plan.sweep.cells)
            return is_whole and _identities(plan.sweep) == _identities(old)
        return False

    def _pause(self, name: str) -> None:
        if run := self._runs.get(name):
            run.stop_reason = run.stop_reason or STOPPED_ON_REQUEST
        for job in self._jobs(name):
            if job.status == "running":
                self._store.jobs.stop(job.id)

    def _go_on(self, name: str, request: SweepStateRequest) -> None:
        sweep, now = self.read(name)
        design = SweepDesign(name, max_cost=request.max_cost, no_cap=request.no_cap)
        cap = None if request.no_cap else request.max_cost or now.max_cost
        if now.state == "complete" or (now.state == "running" and cap == now.max_cost):
            return
        if request.version not in (None, now.version):
            raise Conflict(
                "The sweep has changed since you saw it, so nothing was done. Check its state, "
                "and ask again if you still want that."
            )
        if now.state == "pausing":
            raise Conflict("The sweep is still pausing. Go on once it has stopped.")
        if now.state == "running":
            self._raise_cap(now, cap)
            return
        if now.not_offered:
            raise Conflict(now.not_offered)
        if now.is_paid and cap and cap <= round(now.spent, 9):
            raise InputError(f"Give a cap above the {dollars(now.spent)} that the sweep has spent.")
        plan = checked_plan(self._store, design)
        if gone := {*scored_ids(sweep.cells)} - {*scored_ids(plan.sweep.cells)}:
            raise Conflict(
                f"Going on would take {len(gone):,} scored episode(s) out of the report, since a "
                f"task or a team has changed. To do that, run `agentworld sweep {name}`."
            )
        self._launch(design, plan)

    def _raise_cap(self, now: SweepState, cap: float | None) -> None:
        if cap and (now.max_cost is None or cap < now.max_cost):
            # The episodes under way keep the cap that they began with.
            raise InputError("To lower the cap, pause the sweep first.")
        with self._store.database.writing() as connection:
            sweeps.set_cap(connection, now.sweep, cap)
        if run := self._runs.get(now.sweep):
            run.has_higher_cap = True

    def _launch(self, design: SweepDesign, plan: SweepPlan) -> None:
        """Return once the sweep is stored and running."""
        if _is_paid(plan.missing) and not (plan.sweep.max_cost or design.no_cap):
            raise InputError(
                "This sweep can cost money. Give it a cost cap, or say that it has no cap."
            )
        run = _Run(design.name, lambda run: self._play(design, run))
        with self._lock:
            if self._closed:
                raise Busy("The server is shutting down.")
            if len(self._runs) >= MAX_SWEEPS:
                raise Busy(
                    f"The server runs at most {MAX_SWEEPS} sweeps at once. Pause one, or wait "
                    "for one to end."
                )
            self._runs[design.name] = run
            run.thread.start()
        run.begun.result()

    def _play(self, design: SweepDesign, run: _Run) -> None:
        try:
            sweep = run_sweep(self._store, design, observer=run)
            # The old cap may have stopped episodes, since it held for those that were under way.
            while run.has_higher_cap and not run.stop_reason and self._may_run_again(sweep):
                run.has_higher_cap = False
                sweep = run_sweep(self._store, SweepDesign(design.name), observer=run)
        except Exception as error:
            if not run.begun.done():
                run.begun.set_exception(error)
            else:
                is_ours = not isinstance(error, InputError | RunError)
                log.error("The sweep %s broke off: %s", design.name, error, exc_info=is_ours)
        finally:
            with self._lock:
                del self._runs[design.name]

    def _may_run_again(self, sweep: Sweep) -> bool:
        """A run plays all that is missing, so it would also resume an episode that was stopped."""
        if any(info.requested == "stop" and not info.is_decided for info in sweep.episodes):
            return False
        return not why_not_offered(sweep, self._offers)


def _identities(sweep: Sweep) -> set[str]:
    return {cell.identity for cell in sweep.all_cells}


def _is_paid(cells: list[Cell]) -> bool:
    specs = {cell.team.spec for cell in cells}
    return not all(team_info.is_free(TeamSpec.model_validate_json(one)) for one in specs if one)
