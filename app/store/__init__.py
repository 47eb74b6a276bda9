"""Where episodes are kept: SQLite by default, or PostgreSQL."""

from app.store.episodes.inbox import Command
from app.store.episodes.info import STATUSES, EpisodeInfo
from app.store.episodes.leases import Lease
from app.store.errors import Conflict, DamagedLog, LeaseLost, NotFound, StoreError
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
