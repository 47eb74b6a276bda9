"""What the store raises. Each message is written for the user."""

from engine.errors import InputError, RunError


class NotFound(InputError):
    """No episode has this id."""


class Conflict(InputError):
    """The episode is not in a state that allows this."""


class StoreError(RunError):
    """The database failed."""


class Unreachable(StoreError):
    """The database server cannot be reached, which may pass."""


class FileReplaced(StoreError):
    """The database's file was deleted, moved or replaced while it was open."""


class DamagedLog(RunError):
    """A stored event cannot be read."""


class LeaseLost(RunError):
    def __init__(self, episode: str) -> None:
        super().__init__(
            f"Another runner has taken over episode {episode}, so this one has stopped writing."
        )
