"""Keeps workers busy with jobs, whatever the jobs are, and takes back those of a lost worker."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from queue import Empty, SimpleQueue

from app.sweeps.execution import messages as m
from tasks.loading import TaskFile

Inbox = SimpleQueue[tuple[str, m.News]]
BackendFactory = Callable[[Inbox], m.WorkerBackend]

TICK_SECONDS = 0.05


class WorkerPool:
    def __init__(self, hire: BackendFactory, tasks: dict[str, TaskFile]) -> None:
        self._inbox: Inbox = SimpleQueue()
        self.crew, self._tasks = hire(self._inbox), tasks
        # The tasks that each ready worker has been sent.
        self._known: dict[str, set[str]] = {}
        self._load: Counter[str] = Counter()
        # The worker of each job under way.
        self.busy: dict[int, str] = {}

    def free_worker(self, at_once: int) -> str | None:
        """The first worker to be ready gets only its share, so the others are not left idle."""
        worker = min(self._known, key=self._load.__getitem__, default=None)
        share = math.ceil(at_once / max(self.crew.size, 1))
        has_room = worker and self._load[worker] < share and len(self.busy) < at_once
        return worker if has_room else None

    def give(self, worker: str, job: m.Prove | m.Play) -> None:
        if job.task not in self._known[worker]:
            self._known[worker].add(job.task)
            self.crew.send(worker, m.Learn(self._tasks[job.task]))
        self.crew.send(worker, job)
        self.busy[job.job] = worker
        self._load[worker] += 1

    def tell_all(self, order: m.Order) -> None:
        for worker in self._known:
            self.crew.send(worker, order)

    def news(self) -> Iterator[tuple[str, m.News]]:
        """All that has come, after waiting one tick at most. A lost worker's jobs end as "lost"."""
        try:
            batch = [self._inbox.get(timeout=TICK_SECONDS)]
        except Empty:
            return
        batch += [self._inbox.get() for _ in range(self._inbox.qsize())]
        for worker, news in batch:
            if isinstance(news, m.Ready):
                self._known[worker] = set()
            elif isinstance(news, m.Finished):
                del self.busy[news.job]
                self._load[worker] -= 1
            yield worker, news
            if isinstance(news, m.WorkerLost):
                self._known.pop(worker, None)
                self._load.pop(worker, None)
                for job in [job for job, holder in self.busy.items() if holder == worker]:
                    del self.busy[job]
                    yield worker, m.Finished(job, "lost", news.reason)
