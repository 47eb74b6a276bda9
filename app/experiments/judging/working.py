"""Works through a sweep's backlog. Every reply is stored as it comes, so it can stop anywhere."""

import asyncio
from collections.abc import Callable, Sequence

from app.analysis import run_counterfactuals, run_judge
from app.analysis.digests import keep_digest
from app.analysis.scoring import Order
from app.analysis.watch import Stopped, Watch
from app.experiments.judging.backlog import Job
from app.experiments.judging.meter import Meter
from app.store import DamagedLog, Store, StoreError
from engine.agents.model.faults import Barred, Exhausted
from engine.agents.model.traffic import TRAFFIC
from engine.errors import InputError, RunError

DEFAULT_CONCURRENCY = 8


async def work_through(
    store: Store,
    order: Order,
    jobs: Sequence[Job],
    meter: Meter,
    watch: Watch,
    concurrency: int,
    on_done: Callable[[], None],
) -> list[str]:
    """Gives what went wrong. A judge that is down does not keep the others from running."""
    TRAFFIC.set(meter)
    waiting = iter(jobs)
    problems: list[str] = []
    down: dict[str | None, str] = {}

    async def work() -> None:
        for job in waiting:
            name = job.judge.name if job.judge else None
            if watch.stop_reason or name in down:
                continue
            try:
                await _do(store, order, job, watch)
            except Stopped:
                continue
            except (Barred, Exhausted) as error:
                down.setdefault(name, f"The judge `{name}` broke off. {error}")
            except (RunError, InputError) as error:
                if isinstance(error, StoreError) and not isinstance(error, DamagedLog):
                    watch.stop(str(error))
                else:
                    problems.append(f"Episode {job.episode}: {error}")
            on_done()

    await asyncio.gather(*(work() for _ in range(concurrency)))
    return [*filter(None, [watch.stop_reason]), *down.values(), *problems]


async def _do(store: Store, order: Order, job: Job, watch: Watch) -> None:
    if job.judge is None:
        await asyncio.to_thread(run_counterfactuals, store, job.episode, watch)
    else:
        await run_judge(
            store,
            job.episode,
            job.judge,
            order.guideline,
            context=order.context,
            review=job.reviews,
            only_review=not job.traces,
            watch=watch,
        )
    await asyncio.to_thread(keep_digest, store, job.episode)
