"""What the dispatcher and its workers say to each other. Results travel through the database."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

from app.store.sweeps import CellKey
from engine.teams.spec import TeamSpec
from engine.world.game import TurnOrder
from tasks.loading import TaskFile

# With "unmeasured", a reply lacked the cost that the cap needs.
Fault = Literal["barred", "prompt_cut", "outage", "cap", "unmeasured"]


@dataclass(frozen=True)
class Learn:
    """A task is large, so each worker is sent it once."""

    task: TaskFile


@dataclass(frozen=True)
class Prove:
    job: int
    task: str
    seed: int
    order: TurnOrder


@dataclass(frozen=True)
class Play:
    """Begins the cell's episode, or takes it up where it stopped."""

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


@dataclass(frozen=True)
class Stop:
    reason: str


Order = Learn | Prove | Play | Stop


@dataclass(frozen=True)
class Ready:
    pass


@dataclass(frozen=True)
class Began:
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
    job: int
    # An episode's status, or one of: "busy" (another runner holds it), "refused" (it could not
    # be begun), "proven" and "unproven".
    status: str
    reason: str = ""
    # Why a model could not be had, if that ended it.
    fault: Fault | None = None


@dataclass(frozen=True)
class FatalError:
    """The sweep cannot go on, as when the database has failed."""

    reason: str


@dataclass(frozen=True)
class WorkerLost:
    """Said for a worker that is gone."""

    reason: str


News = Ready | Began | Called | Finished | FatalError | WorkerLost


class WorkerBackend(Protocol):
    """Some workers, by name. It puts their news, from any thread, into the dispatcher's inbox."""

    @property
    def size(self) -> int:
        """How many workers to share the work among, whether or not they are ready yet."""

    def want(self, workers: int) -> None:
        """Says how many the work that is left could keep busy. A crew that can grow tries to."""

    def send(self, worker: str, order: Order) -> None:
        """Does nothing if the worker is gone."""

    def close(self) -> None: ...
