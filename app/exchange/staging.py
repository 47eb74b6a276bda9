"""Episodes that have been read from a file and validated, and are not yet stored."""

import pickle
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from tempfile import SpooledTemporaryFile
from typing import Any, Generic, Self, TypeVar

import msgspec

from app.exchange.details import FileDetails
from app.store.imports import EpisodeRows
from engine import events as ev
from engine.errors import RunError

T = TypeVar("T")

_IN_MEMORY = 100_000_000

MAX_NAME = 200
EPISODE_ID = re.compile("[a-z0-9]{6,64}")


@dataclass(frozen=True)
class TrajectoryOrigin:
    """What is needed to compare a trajectory, which is a lossy copy, with a stored log."""

    # The episode that it says it was exported from, and how long that log was.
    episode: str | None
    last_seq: int | None
    actions_digest: str


@dataclass(frozen=True)
class StagedEpisode:
    rows: EpisodeRows
    began: datetime | None
    provenance: dict[str, Any]
    # Where it begins in its file, if the file can hold several.
    place: str = ""
    judgments: list[dict[str, Any]] = field(default_factory=list)
    origin: TrajectoryOrigin | None = None
    details: FileDetails | None = None


def with_team(start: ev.Start, team: str) -> ev.Start:
    seats = {id_: msgspec.structs.replace(seat, label=team) for id_, seat in start.seats.items()}
    return msgspec.structs.replace(start, team=team, seats=seats)


def read_time(text: Any) -> datetime | None:
    """Parse an ISO 8601 time, as UTC if it has no zone. None if it is invalid or implausible."""
    try:
        time = datetime.fromisoformat(text)
    except (TypeError, ValueError):
        return None
    return time.replace(tzinfo=time.tzinfo or UTC) if 2000 <= time.year < 3000 else None


class Spool(Generic[T]):
    """A list that spills to a nameless file, so it only unpickles what this process pickled."""

    def __enter__(self) -> Self:
        self._file, self._count = SpooledTemporaryFile(_IN_MEMORY), 0
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def add(self, item: T) -> None:
        try:
            pickle.dump(item, self._file)
        except OSError as error:
            raise RunError(
                f"An import this large needs room in the temporary folder: {error.strerror}."
            ) from None
        self._count += 1

    def __iter__(self) -> Iterator[T]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))
