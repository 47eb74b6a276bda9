"""Records a process's jobs while they run, and reads and stops those of any process."""

import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from app.store.db.database import Database
from app.store.episodes.queries import format_id
from app.store.errors import NotFound, StoreError
from app.store.jobs import queries
from app.store.jobs.records import STOPPED_ON_REQUEST, JobInfo, JobKey, JobProgress, JobScope

POLL_SECONDS = 0.25


@dataclass
class RunningJob:
    """A job of this process. Other threads call its two functions, so neither may block."""

    id: str
    progress: Callable[[], JobProgress]
    on_stop: Callable[[str], None]
    stored: JobProgress


class JobTracker:
    """One thread stores the progress of all of a store's jobs, and polls for requests to stop.

    The methods block, and any thread may call them.
    """

    def __init__(self, database: Database) -> None:
        self._database, self._token = database, secrets.token_hex(12)
        # The server sets it, to tell its jobs from those of commands.
        self.is_server = False
        self._running: dict[str, RunningJob] = {}
        # By id: the ends that the database has yet to take.
        self._ends: dict[str, tuple[JobProgress, str | None]] = {}
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._maintain, name="store-jobs", daemon=True)

    def begin(
        self,
        key: JobKey,
        progress: Callable[[], JobProgress],
        on_stop: Callable[[str], None],
        request: str | None = None,
    ) -> RunningJob:
        """Record a job until `end`. `on_stop` gets the reason when anyone asks it to stop."""
        job = RunningJob(format_id(secrets.randbits(128), 12), progress, on_stop, progress())
        with self._database.writing() as connection:
            token, by_server = self._token, self.is_server
            queries.add(
                connection, job.id, key, job.stored, request, token=token, by_server=by_server
            )
        with self._lock:
            self._running[job.id] = job
            if self._thread.ident is None:
                self._thread.start()
        return job

    def end(self, job: RunningJob, reason: str | None) -> None:
        """Record that a job is done or, with a `reason`, that it stopped short."""
        self._ends[job.id] = job.progress(), reason
        # The database may be why it ended. The thread tries again.
        with suppress(StoreError):
            self._store_end(job.id)

    def find(self, id_: str) -> JobInfo:
        """Raises NotFound."""
        with self._database.reading() as connection:
            found = queries.with_id(connection, id_) if id_.isalnum() and id_.isascii() else []
        if not found:
            raise NotFound(f"There is no job `{id_[:80]}`. It may be done, or begun again.")
        return self._up_to_date(found)[0]

    def of(self, scope: JobScope, subject: str) -> list[JobInfo]:
        """The jobs on an episode, sweep or study, oldest first."""
        with self._database.reading() as connection:
            return self._up_to_date(queries.of_subject(connection, scope, subject))

    def runs(self, key: JobKey) -> list[JobInfo]:
        """The runs of one piece of work, oldest first. Several commands may share it."""
        return [job for job in self.of(key.scope, key.subject) if job.key == key]

    def unfinished(self) -> list[JobInfo]:
        """Every job that is running or stopped, oldest first."""
        with self._database.reading() as connection:
            return self._up_to_date(queries.unfinished(connection))

    def request_of(self, id_: str) -> str | None:
        with self._database.reading() as connection:
            return queries.request_of(connection, id_)

    def stop(self, id_: str) -> None:
        """Ask a job to stop, whichever process runs it. One that has ended stays as it is."""
        with self._database.writing() as connection:
            queries.request_stop(connection, id_)
        if job := self._running.get(id_):
            self._obey_stop(job)

    def forget(self, ids: list[str]) -> None:
        """Delete the records of jobs that have ended, so that none is offered to go on."""
        with self._database.writing() as connection:
            queries.forget(connection, ids)

    def close(self) -> None:
        self._closed.set()
        if self._thread.is_alive():
            self._thread.join()

    def _up_to_date(self, jobs: list[JobInfo]) -> list[JobInfo]:
        """Give this process's own jobs the progress that is not stored yet."""
        own = (self._running.get(job.id) if job.status == "running" else None for job in jobs)
        return [
            replace(job, progress=live.progress()) if live else job
            for job, live in zip(jobs, own, strict=True)
        ]

    def _store_end(self, id_: str) -> None:
        if ended := self._ends.get(id_):
            with self._database.writing() as connection:
                queries.end(connection, id_, *ended)
            self._running.pop(id_, None)
            self._ends.pop(id_, None)

    def _maintain(self) -> None:
        renewed = time.monotonic()
        while not self._closed.wait(POLL_SECONDS):
            if not (jobs := self._running.copy()):
                continue
            # The work itself finds out if the database is lost.
            with suppress(StoreError):
                self._pass_on_stops(jobs)
                for id_ in self._ends.copy():
                    self._store_end(id_)
                now = {id_: job.progress() for id_, job in jobs.items()}
                changed = {id_: new for id_, new in now.items() if new != jobs[id_].stored}
                if changed or time.monotonic() - renewed > queries.LEASE_SECONDS / 6:
                    with self._database.writing(flush=False) as connection:
                        queries.renew(connection, self._token, changed)
                    renewed = time.monotonic()
                    for id_, new in changed.items():
                        jobs[id_].stored = new

    def _pass_on_stops(self, jobs: dict[str, RunningJob]) -> None:
        with self._database.reading() as connection:
            asked = queries.asked_to_stop(connection, self._token)
        for id_ in asked & jobs.keys():
            self._obey_stop(jobs[id_])

    def _obey_stop(self, job: RunningJob) -> None:
        job.on_stop(STOPPED_ON_REQUEST)
        if job.progress().queued:
            # It has no call in flight, and will make none when its turn comes.
            self.end(job, STOPPED_ON_REQUEST)
