"""The database: SQLite by default, or PostgreSQL. All SQL is in this package.

- `store`: `Store`, which opens the database and reads and writes episodes.
- `imports`: episodes that come from files.
- `studies/`, `analysis/`, `spending`, `sweeps`, `seats`, `episodes/`: one kind of data each, with
  its tables and queries.
- `jobs/`: the runs of sweeps and judges, which `store.jobs` records, lists and stops.
- `items/`: names, tags, archiving and deleting, for episodes, sweeps and studies alike.
- `work`: the episodes that are running or stopped short.
- `migrations/`: the steps that upgrade a database. Every change to a table needs one.
- `db/`: connections, transactions, and SQL that works on both databases.

Most queries take a `Connection`, so that a service can join several in one transaction. It gets one
from `store.database.reading()` or `writing()`.
"""

from app.store.episodes.inbox import EpisodeCommand
from app.store.episodes.info import EPISODE_STATUSES, CallWait, EpisodeInfo
from app.store.episodes.leases import Lease
from app.store.errors import Conflict, DamagedLog, LeaseLost, NotFound, StoreError
from app.store.store import Store

__all__ = [
    "EPISODE_STATUSES",
    "CallWait",
    "Conflict",
    "DamagedLog",
    "EpisodeCommand",
    "EpisodeInfo",
    "Lease",
    "LeaseLost",
    "NotFound",
    "Store",
    "StoreError",
    "analysis",
    "db",
    "episodes",
    "errors",
    "imports",
    "items",
    "jobs",
    "seats",
    "spending",
    "studies",
    "sweeps",
    "work",
]
