"""Plays a sweep's missing episodes. One dispatcher decides, and workers play.

- `dispatcher`: chooses the next episode, and handles errors, lost workers and the cap.
- `proofs`: first checks which seeds the scripted team can win.
- `progress`: the observer through which a caller follows and stops a run.
- `job`: records the run, so that any process can see and stop it.
- `worker_pool`: tracks which worker has which job.
- `local_backend`: workers in a thread or in processes.
- `dask_backend`, `dask_worker`: workers on a Dask cluster.
- `worker`: plays the jobs that it is sent, on any backend.
- `messages`: what the dispatcher and the workers send each other.
"""

__all__ = [
    "dask_backend",
    "dispatcher",
    "job",
    "local_backend",
    "progress",
    "proofs",
    "worker_pool",
]
