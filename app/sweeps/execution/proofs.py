"""Finds, before anything is spent, which tasks the scripted team cannot win with which seeds."""

from collections import Counter, defaultdict, deque

from app.store import Store, sweeps
from app.sweeps.execution import messages as m
from app.sweeps.execution.progress import RunStatus, SweepObserver
from app.sweeps.execution.worker_pool import WorkerPool
from app.sweeps.plan.planner import SweepPlan
from engine.errors import RunError

_SHOWN = 5
_LOSSES = 3


def prove(
    store: Store, plan: SweepPlan, floor: WorkerPool, watch: SweepObserver, status: RunStatus
) -> None:
    pairs = plan.open_pairs
    cells = defaultdict(list)
    for cell in plan.sweep.cells:
        cells[cell.task.id, cell.seed].append(cell.identity)
    unproven = dict.fromkeys((c.task.id, c.seed) for c in plan.wanted if c.proven is False)
    waiting, losses = deque(range(len(pairs))), Counter[int]()
    status.proofs = len(pairs)
    while (waiting or floor.busy) and not watch.stop_reason:
        while waiting and (worker := floor.free_worker(floor.crew.size)):
            job = waiting.popleft()
            # Below 0, so that an answer that comes after a stop is not taken for an episode's.
            floor.give(worker, m.Prove(~job, *pairs[job], plan.sweep.order))
        found: dict[str, bool] = {}
        for _, news in floor.news():
            if isinstance(news, m.FatalError):
                raise RunError(news.reason)
            if not isinstance(news, m.Finished):
                continue
            task, seed = pair = pairs[job := ~news.job]
            losses[job] += news.status == "lost"
            if news.status == "lost" and losses[job] < _LOSSES:
                waiting.appendleft(job)
                continue
            status.proofs_done += 1
            if news.status in ("proven", "unproven"):
                found |= dict.fromkeys(cells[pair], news.status == "proven")
                unproven |= {pair: None} if news.status == "unproven" else {}
            else:
                watch.note(f"The proof of `{task}` with seed {seed} did not run. {news.reason}")
        if found:
            with store.database.writing(flush=False) as connection:
                sweeps.mark_proofs(connection, plan.sweep.name, found)
        watch.update(status)
    if unproven:
        some = ", ".join(f"{task} with seed {seed}" for task, seed in sorted(unproven)[:_SHOWN])
        watch.note(
            f"The scripted team does not win {len(unproven):,} pair(s) of task and seed, so "
            f"perhaps no team can: {some}{', ...' if len(unproven) > _SHOWN else ''}. They are "
            "played, and marked as unproven."
        )
