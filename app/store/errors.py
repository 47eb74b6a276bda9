"""The errors that the store raises. Each message is written for the user."""

from engine.errors import InputError, RunError


class NotFound(InputError):
    """Nothing is stored under this id, name or token."""


class Conflict(InputError):
    """The stored state does not allow this, as when a finished episode is paused."""


class StoreError(RunError):
    """The database failed."""


class Unreachable(StoreError):
    """The database server cannot be reached. This may be temporary."""


class FileReplaced(StoreError):
    """The database's file was deleted, moved or replaced while it was open."""


class DamagedLog(RunError):
    """A stored event or analysis cannot be read."""


class LeaseLost(RunError):
    """Another runner has taken over the episode."""

    def __init__(self, episode: str) -> None:
        super().__init__(
            f"Another runner has taken over episode {episode}, so this one has stopped writing."
        )
