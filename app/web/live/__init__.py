"""Events as they are stored: `feed` polls and caches a log, and `socket` sends it."""

__all__ = ["feed", "socket"]
