"""Finds, before anything is spent, which tasks the scripted team cannot win with which seeds."""

from collections import Counter, defaultdict, deque

from app.store import Store, sweeps
from app.sweeps.execution import messages as m
from app.sweeps.execution.progress import RunStatus, SweepObserver
from app.sweeps.execution.worker_pool import WorkerPool
from app.sweeps.plan.planner import SweepPlan
from engine.errors import RunError

_SHOWN = 5
_MAX_LOSSES = 3


def prove_seeds(
    store: Store, plan: SweepPlan, pool: WorkerPool, observer: SweepObserver, status: RunStatus
) -> None:
    """Have the scripted team try each open pair of task and seed, and store whether it wins."""
    pairs = plan.open_pairs
    cells = defaultdict(list)
    for cell in plan.sweep.cells:
        cells[cell.task.id, cell.seed].append(cell.identity)
    unproven = dict.fromkeys((c.task.id, c.seed) for c in plan.wanted if c.proven is False)
    waiting, losses = deque(range(len(pairs))), Counter[int]()
    status.proofs = len(pairs)
    while (waiting or pool.busy) and not observer.stop_reason:
        while waiting and (worker := pool.free_worker(pool.backend.size)):
            job = waiting.popleft()
            # Below 0, so that an answer that comes after a stop is not taken for an episode's.
            pool.assign(worker, m.Prove(~job, *pairs[job], plan.sweep.order))
        found: dict[str, bool] = {}
        for message in pool.messages():
            if isinstance(message, m.FatalError):
                raise RunError(message.reason)
            if not isinstance(message, m.Finished):
                continue
            task, seed = pair = pairs[job := ~message.job]
            losses[job] += message.status == "lost"
            if message.status == "lost" and losses[job] < _MAX_LOSSES:
                waiting.appendleft(job)
                continue
            status.proofs_done += 1
            if message.status in ("proven", "unproven"):
                found |= dict.fromkeys(cells[pair], message.status == "proven")
                unproven |= {pair: None} if message.status == "unproven" else {}
            else:
                observer.note(
                    f"The proof of `{task}` with seed {seed} did not run. {message.reason}"
                )
        if found:
            with store.database.writing(flush=False) as connection:
                sweeps.mark_proofs(connection, plan.sweep.name, found)
        observer.update(status)
    if unproven:
        some = ", ".join(f"{task} with seed {seed}" for task, seed in sorted(unproven)[:_SHOWN])
        observer.note(
            f"The scripted team does not win {len(unproven):,} pair(s) of task and seed, so "
            f"perhaps no team can: {some}{', ...' if len(unproven) > _SHOWN else ''}. They are "
            "played, and marked as unproven."
        )
