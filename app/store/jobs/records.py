"""What a job is, and what is known of one."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from app.store.episodes.info import CallWait

# Playing a sweep, tracing for CCE, asking a researcher's question, or the counterfactuals.
JobKind = Literal["sweep", "judge", "question", "counterfactual"]
JobScope = Literal["episode", "sweep", "study"]

STOPPED_ON_REQUEST = "Stopped on request."
PROCESS_GONE = "The server or command that ran it is gone."


class JobKey(NamedTuple):
    """Identifies a piece of work. A new run of it replaces the record of those that have ended."""

    kind: JobKind
    scope: JobScope
    # The episode's or the study's id, or the sweep's name.
    subject: str
    judges: tuple[str, ...] = ()
    # Of the judges' guideline or question.
    version: str = ""

    @classmethod
    def of_sweep(cls, name: str) -> "JobKey":
        return cls("sweep", "sweep", name)


@dataclass(frozen=True)
class JobProgress:
    """How far a job has come. It is stored as JSON, so a new field needs a default."""

    done: int = 0
    total: int = 0
    # What those two count.
    unit: str = "episode"
    # Of a study's judge, which counts the study's unit above.
    episodes_done: int = 0
    episodes: int = 0
    # Whether it still waits for its turn.
    queued: bool = False
    waits: list[CallWait] = field(default_factory=list)
    note: str | None = None
    # Of judges: this run's answered calls, and their cost in dollars, or None if that is unknown.
    calls: int = 0
    cost: float | None = 0.0
    # Of judges: their cap, its account, and the known cost of all that account's stored calls.
    max_cost: float | None = None
    account: str = ""
    logged: float = 0.0
    is_logged_whole: bool = True


@dataclass(frozen=True)
class JobInfo:
    """One run of a piece of work."""

    # Each run has its own.
    id: str
    key: JobKey
    # It is `stopped` if anything is left to do, and as soon as its process is gone.
    status: Literal["running", "done", "stopped"]
    # Why it is stopped.
    reason: str | None
    # Whether someone asked for it to stop, or to stay stopped.
    stop_requested: bool
    # Otherwise a command or a Python program started it.
    by_server: bool
    progress: JobProgress
    started_at: datetime
    updated_at: datetime
