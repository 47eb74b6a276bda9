"""Runs a sweep: plans it, proves its seeds, and plays whatever is missing."""

from contextlib import ExitStack, closing
from functools import partial

from app.episodes import agents_of, check_cappable
from app.store import Store
from app.store.sweeps import Sweep
from app.sweeps.execution import dask_backend, local_backend
from app.sweeps.execution.dispatcher import Dispatcher
from app.sweeps.execution.job import recorded_as_job
from app.sweeps.execution.progress import RunStatus, SweepObserver
from app.sweeps.execution.proofs import prove_seeds
from app.sweeps.execution.worker_pool import BackendFactory, WorkerPool
from app.sweeps.plan import MAX_CONCURRENCY, SweepDesign, team_info
from app.sweeps.plan.planner import SweepPlan, make_plan, store_skips
from engine.errors import InputError, RunError

# Episodes at once, where a team costs money.
DEFAULT_CONCURRENCY = 8
# Fewer jobs than this do not pay for starting a process.
_JOBS_PER_PROCESS = 4
_GO_ON = "To go on with the whole sweep, run the same command again."


def run_sweep(
    store: Store,
    design: SweepDesign,
    *,
    concurrency: int | None = None,
    workers: int | None = None,
    dask: str | None = None,
    observer: SweepObserver | None = None,
) -> Sweep:
    """Play the episodes that a design asks for and the sweep lacks. Return the stored sweep.

    An episode's error is recorded in its cell, and is not raised.

    Args:
        concurrency: The most episodes at once.
        workers: How many processes to use on this machine. By default one for each core.
        dask: The address of a Dask scheduler, whose workers then play the episodes.
        observer: Receives the progress, and can stop the sweep.
    """
    _check_options(concurrency, workers, dask)
    observer = observer or SweepObserver()
    with ExitStack() as stack:
        client = None if dask is None else stack.enter_context(closing(dask_backend.connect(dask)))
        # A cluster's keys are in its workers' environment.
        plan = make_plan(store, design, keep=True, need_keys=client is None)
        if plan.sweep.max_cost:
            _check_cappable(plan)
        status = RunStatus.before(plan)
        stack.enter_context(recorded_as_job(store, plan.sweep.name, status, observer))
        observer.begin(plan)
        if plan.missing or plan.open_pairs:
            if not all(map(team_info.is_free, plan.teams.values())):
                concurrency = concurrency or DEFAULT_CONCURRENCY
            make_backend: BackendFactory
            if client:
                make_backend = partial(
                    dask_backend.DaskBackend, client, store, plan.sweep, observer.note
                )
            else:
                make_backend = _local_backend(store, plan, concurrency, workers)
            pool = WorkerPool(make_backend, plan.tasks)
            stack.enter_context(closing(pool.backend))
            dispatcher = Dispatcher(store, plan, pool, observer, design.limits, status)
            prove_seeds(store, plan, pool, observer, status)
            try:
                dispatcher.run(concurrency)
            except RunError as error:
                # An episode's own message names only that episode.
                raise RunError(f"{error}\n{_GO_ON}") from None
            if plan.sweep.climb:
                store_skips(store, design.name)
    return store.sweep(design.name)


def checked_plan(store: Store, design: SweepDesign) -> SweepPlan:
    """Return the plan that `run_sweep` would play, or raise what it would. It stores nothing."""
    plan = make_plan(store, design, keep=False)
    if plan.sweep.max_cost:
        _check_cappable(plan)
    return plan


def _check_cappable(plan: SweepPlan) -> None:
    for label, task in dict.fromkeys((cell.team.label, cell.task.id) for cell in plan.missing):
        team = plan.teams[label]
        check_cappable(team, agents_of(team, plan.tasks[task].scenario.roles))


def _local_backend(
    store: Store, plan: SweepPlan, concurrency: int | None, workers: int | None
) -> BackendFactory:
    jobs = max(len(plan.missing), len(plan.open_pairs))
    size = workers or min(local_backend.cores(), jobs // _JOBS_PER_PROCESS, concurrency or jobs)
    if size > 1:
        return partial(local_backend.ProcessBackend, store, size)
    return partial(local_backend.ThreadBackend, store)


def _check_options(concurrency: int | None, workers: int | None, dask: str | None) -> None:
    if concurrency is not None and not 1 <= concurrency <= MAX_CONCURRENCY:
        raise InputError(f"The concurrency is from 1 to {MAX_CONCURRENCY:,}, not {concurrency}.")
    if workers is not None and dask is not None:
        raise InputError("--workers is for this machine. With --dask, the cluster's are used.")
    if workers is not None and not 1 <= workers <= (most := 4 * local_backend.cores()):
        raise InputError(f"This machine can use from 1 to {most} workers, not {workers}.")
