"""Where episodes are kept: SQLite by default, or PostgreSQL."""

from app.store.errors import Conflict, DamagedLog, LeaseLost, NotFound, StoreError
from app.store.inbox import Command
from app.store.info import STATUSES, EpisodeInfo
from app.store.lease import Lease
from app.store.store import Store

__all__ = [
    "STATUSES",
    "Command",
    "Conflict",
    "DamagedLog",
    "EpisodeInfo",
    "Lease",
    "LeaseLost",
    "NotFound",
    "Store",
    "StoreError",
]
