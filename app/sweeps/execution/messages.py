"""The dispatcher's commands and the workers' messages. Results go through the database."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

from app.store.sweeps import CellKey
from engine.teams import TeamSpec
from engine.world.game import TurnOrder
from tasks.loading import TaskFile

# With "unmeasured", a reply lacked the cost that the cap needs.
Fault = Literal["barred", "prompt_cut", "outage", "cap", "unmeasured"]


@dataclass(frozen=True)
class LoadTask:
    """Sends a task to a worker. A task is large, so each worker gets it only once."""

    task: TaskFile


@dataclass(frozen=True)
class Prove:
    """Asks whether the scripted team wins a task with a seed."""

    job: int
    task: str
    seed: int
    order: TurnOrder


@dataclass(frozen=True)
class Play:
    """Starts a cell's episode, or resumes it."""

    job: int
    task: str
    cell: CellKey
    team: TeamSpec
    # As the dispatcher found it. A worker with other code must not play under this identity.
    key: dict[str, str]
    condition: str
    seed: int
    order: TurnOrder
    # By provider, the most calls in flight.
    limits: Mapping[str, int]
    # Whether the worker digests the finished log, or leaves that to the dispatcher.
    digests: bool


@dataclass(frozen=True)
class Stop:
    reason: str


Command = LoadTask | Prove | Play | Stop


@dataclass(frozen=True)
class Ready:
    """The worker can take jobs."""


@dataclass(frozen=True)
class Began:
    """A job's episode is stored and running."""

    job: int
    episode: str


@dataclass(frozen=True)
class Called:
    """A model call has been stored."""

    job: int
    is_answered: bool
    cost: float | None
    # The providers that have asked this episode for fewer calls.
    slowed: frozenset[str]


@dataclass(frozen=True)
class Finished:
    """A job has ended, for whatever reason."""

    job: int
    # An episode's status, or one of: "busy" (another runner holds it), "refused" (it could not
    # be begun), "proven" and "unproven".
    status: str
    reason: str = ""
    # Why no more model calls could be made, if that ended it.
    fault: Fault | None = None


@dataclass(frozen=True)
class FatalError:
    """The sweep cannot go on, as when the database has failed."""

    reason: str


@dataclass(frozen=True)
class WorkerLost:
    """A worker is gone. Its backend sends this in its name."""

    reason: str


Message = Ready | Began | Called | Finished | FatalError | WorkerLost


class WorkerBackend(Protocol):
    """A set of named workers. It puts their messages into an inbox, from any thread."""

    @property
    def size(self) -> int:
        """How many workers to share the work among, whether or not they are ready yet."""

    def scale_to(self, workers: int) -> None:
        """Say how many workers the remaining work could use. A backend may then add some."""

    def send(self, worker: str, command: Command) -> None:
        """Send a command to a worker. It does nothing if the worker is gone."""

    def close(self) -> None: ...
