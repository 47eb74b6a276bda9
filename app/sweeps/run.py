"""Runs a sweep: plans it, proves its seeds, and plays whatever is missing."""

from contextlib import ExitStack, closing
from functools import partial

from app.episodes.caps import agents_of, check_cappable
from app.store import Store
from app.store.sweeps import Sweep
from app.sweeps.execution import dask_backend, local_backend
from app.sweeps.execution.dispatcher import Dispatcher
from app.sweeps.execution.progress import SweepObserver
from app.sweeps.execution.proofs import prove
from app.sweeps.execution.worker_pool import BackendFactory, WorkerPool
from app.sweeps.plan import team_info
from app.sweeps.plan.design import MAX_CONCURRENCY, SweepDesign
from app.sweeps.plan.planner import SweepPlan, make_plan
from engine.errors import InputError, RunError

# Episodes at once, where a team costs money.
DEFAULT_CONCURRENCY = 8
# Fewer jobs than this do not pay for starting a process.
_JOBS_A_PROCESS = 4
_GO_ON = "To go on with the whole sweep, run the same command again."


def run_sweep(
    store: Store,
    design: SweepDesign,
    *,
    concurrency: int | None = None,
    workers: int | None = None,
    dask: str | None = None,
    watch: SweepObserver | None = None,
) -> Sweep:
    """Gives the sweep as it then stands. An episode's error is in its cell, and is not raised."""
    _check(concurrency, workers, dask)
    watch = watch or SweepObserver()
    with ExitStack() as stack:
        client = None if dask is None else stack.enter_context(closing(dask_backend.connect(dask)))
        # A cluster's keys are in its workers' environment.
        plan = make_plan(store, design, keep=True, need_keys=client is None)
        if plan.sweep.max_cost:
            _check_cappable(plan)
        watch.begin(plan)
        if plan.missing or plan.open_pairs:
            hire: BackendFactory
            if client:
                hire = partial(dask_backend.Cluster, client, store, plan.sweep, watch.note)
            else:
                hire = _local(store, plan, concurrency or _default(plan), workers)
            floor = WorkerPool(hire, plan.tasks)
            stack.enter_context(closing(floor.crew))
            dispatcher = Dispatcher(store, plan, floor, watch, design.limits)
            prove(store, plan, floor, watch, dispatcher.status)
            try:
                dispatcher.run(concurrency or _default(plan))
            except RunError as error:
                # An episode's own message names only that episode.
                raise RunError(f"{error}\n{_GO_ON}") from None
    return store.sweep(design.name)


def _check_cappable(plan: SweepPlan) -> None:
    for label, task in dict.fromkeys((cell.team.label, cell.task.id) for cell in plan.missing):
        team = plan.teams[label]
        check_cappable(team, agents_of(team, plan.tasks[task].scenario.roles))


def _default(plan: SweepPlan) -> int | None:
    return None if all(map(team_info.is_free, plan.teams.values())) else DEFAULT_CONCURRENCY


def _local(
    store: Store, plan: SweepPlan, concurrency: int | None, workers: int | None
) -> BackendFactory:
    jobs = max(len(plan.missing), len(plan.open_pairs))
    size = workers or min(local_backend.cores(), jobs // _JOBS_A_PROCESS, concurrency or jobs)
    return (
        partial(local_backend.Processes, store, size)
        if size > 1
        else partial(local_backend.OneThread, store)
    )


def _check(concurrency: int | None, workers: int | None, dask: str | None) -> None:
    if concurrency is not None and not 1 <= concurrency <= MAX_CONCURRENCY:
        raise InputError(f"The concurrency is from 1 to {MAX_CONCURRENCY:,}, not {concurrency}.")
    if workers is not None and dask is not None:
        raise InputError("--workers is for this machine. With --dask, the cluster's are used.")
    if workers is not None and not 1 <= workers <= (most := 4 * local_backend.cores()):
        raise InputError(f"This machine can use from 1 to {most} workers, not {workers}.")
