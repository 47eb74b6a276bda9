"""Records a sweep's run as a job, so that any process can see and stop it."""

from collections.abc import Iterator
from contextlib import contextmanager

from app.store import Store
from app.store.jobs import JobKey, JobProgress
from app.sweeps.execution.progress import RunStatus, SweepObserver
from engine.errors import InputError, RunError
from engine.text import counted

_MOST_PROBLEMS = 3


@contextmanager
def recorded_as_job(
    store: Store, name: str, status: RunStatus, observer: SweepObserver
) -> Iterator[None]:
    """Store `status` as it changes, pass a stop on to `observer`, and store how the run ends."""

    def progress() -> JobProgress:
        proving = (
            f"The scripted team first tries the seeds: {status.proofs_done} of {status.proofs}."
        )
        note = proving if status.proofs_done < status.proofs else None
        return JobProgress(status.scored, status.total, note=note)

    def stop(reason: str) -> None:
        observer.stop_reason = observer.stop_reason or reason

    job = store.jobs.begin(JobKey.of_sweep(name), progress, stop)
    reason: str | None = "The program met an error of its own."
    try:
        yield
        reason = _why_unfinished(status, observer)
    except (InputError, RunError) as error:
        reason = observer.stop_reason or str(error)
        raise
    finally:
        store.jobs.end(job, reason)


def _why_unfinished(status: RunStatus, observer: SweepObserver) -> str | None:
    if not (left := status.total - status.scored):
        return None
    problems = " ".join(status.problems[-_MOST_PROBLEMS:])
    return observer.stop_reason or problems or f"It left {counted(left, 'episode')} unscored."
