"""Where episodes are kept: SQLite by default, or PostgreSQL."""

from app.store.episodes.inbox import EpisodeCommand
from app.store.episodes.info import EPISODE_STATUSES, EpisodeInfo
from app.store.episodes.leases import Lease
from app.store.errors import Conflict, DamagedLog, LeaseLost, NotFound, StoreError
from app.store.store import Store

__all__ = [
    "EPISODE_STATUSES",
    "Conflict",
    "DamagedLog",
    "EpisodeCommand",
    "EpisodeInfo",
    "Lease",
    "LeaseLost",
    "NotFound",
    "Store",
    "StoreError",
]
