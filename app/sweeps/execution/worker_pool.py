"""Tracks which worker has which job, and takes back the jobs of a lost worker."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from queue import Empty, SimpleQueue

from app.sweeps.execution import messages as m
from tasks.loading import TaskFile

Inbox = SimpleQueue[tuple[str, m.Message]]
BackendFactory = Callable[[Inbox], m.WorkerBackend]

TICK_SECONDS = 0.05


class WorkerPool:
    """The workers of one backend, and their jobs. It is used from one thread."""

    def __init__(self, make_backend: BackendFactory, tasks: dict[str, TaskFile]) -> None:
        self._inbox: Inbox = SimpleQueue()
        self.backend, self._tasks = make_backend(self._inbox), tasks
        # The tasks that each ready worker has been sent.
        self._known: dict[str, set[str]] = {}
        self._load: Counter[str] = Counter()
        # The worker of each job under way.
        self.busy: dict[int, str] = {}

    def free_worker(self, at_once: int) -> str | None:
        """Return a worker with less than its share of `at_once` jobs, so that none is left idle."""
        worker = min(self._known, key=self._load.__getitem__, default=None)
        share = math.ceil(at_once / max(self.backend.size, 1))
        has_room = worker and self._load[worker] < share and len(self.busy) < at_once
        return worker if has_room else None

    def assign(self, worker: str, job: m.Prove | m.Play) -> None:
        if job.task not in self._known[worker]:
            self._known[worker].add(job.task)
            self.backend.send(worker, m.LoadTask(self._tasks[job.task]))
        self.backend.send(worker, job)
        self.busy[job.job] = worker
        self._load[worker] += 1

    def broadcast(self, command: m.Command) -> None:
        for worker in self._known:
            self.backend.send(worker, command)

    def messages(self, *, wait: bool = True) -> Iterator[m.Message]:
        """Yield new messages, waiting one tick at most. A lost worker's jobs finish as "lost"."""
        try:
            batch = [self._inbox.get(wait, TICK_SECONDS)]
        except Empty:
            return
        batch += [self._inbox.get() for _ in range(self._inbox.qsize())]
        for worker, message in batch:
            if isinstance(message, m.Ready):
                self._known[worker] = set()
            elif isinstance(message, m.Finished):
                del self.busy[message.job]
                self._load[worker] -= 1
            yield message
            if isinstance(message, m.WorkerLost):
                self._known.pop(worker, None)
                self._load.pop(worker, None)
                for job in [job for job, holder in self.busy.items() if holder == worker]:
                    del self.busy[job]
                    yield m.Finished(job, "lost", message.reason)
