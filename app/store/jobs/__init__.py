"""Jobs: the runs of sweeps, judges and counterfactuals, so that any process can see and stop them.

A job holds no result. Results are stored as they arrive, and the next run does what is missing.

- `records`: what a job is, and what readers get.
- `queries`: the table and its SQL.
- `tracker`: keeps this process's jobs up to date, and tells them when to stop.
"""

from app.store.jobs.queries import forget_jobs, running_jobs
from app.store.jobs.records import (
    PROCESS_GONE,
    STOPPED_ON_REQUEST,
    JobInfo,
    JobKey,
    JobKind,
    JobProgress,
    JobScope,
)
from app.store.jobs.tracker import JobTracker, RunningJob

__all__ = [
    "PROCESS_GONE",
    "STOPPED_ON_REQUEST",
    "JobInfo",
    "JobKey",
    "JobKind",
    "JobProgress",
    "JobScope",
    "JobTracker",
    "RunningJob",
    "forget_jobs",
    "running_jobs",
]
