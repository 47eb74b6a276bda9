"""Sweeps: many episodes over tasks, teams, conditions and seeds, and their reports.

- `run`: plays a sweep. Start reading here.
- `estimate`: what a sweep would cost, and what it could detect.
- `transfer`: a sweep that measures what a lead adds to a team of workers.
- `resume`: resumes one episode that may belong to a sweep.
- `verify`: checks every log of a sweep against the rules and its cell.
- `judging`: computes the CCE of a whole sweep.
- `explaining`: explains its losses.
- `reports/`: statistics, tables and charts.
- `execution/`: plays the missing episodes in threads, processes or on Dask.
- `plan/`: which episodes a sweep has, and which stored ones still count.
- `shipped/`: the sweep files that come with the project.
"""

__all__ = [
    "estimate",
    "execution",
    "explaining",
    "judging",
    "plan",
    "reports",
    "resume",
    "run",
    "transfer",
    "verify",
]
