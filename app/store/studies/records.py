"""Studies, raters and labels as the store hands them out."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import ConfigDict

from annotation.guideline import DEFAULT_GUIDELINE, Guideline
from annotation.study.consensus import Answer
from annotation.study.report import GivenBy


@dataclass(frozen=True)
class StudyDesign:
    """The pool is `episodes` if any are chosen, or else all that match the four filters."""

    __pydantic_config__ = ConfigDict(extra="forbid")

    name: str
    episodes: tuple[str, ...] = ()
    tasks: tuple[str, ...] = ()
    teams: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    # With none: the episodes that succeeded.
    statuses: tuple[str, ...] = ()
    size: int = 100
    raters_per_action: int = 3
    seed: int = 0
    checks: int = 0
    hold_out: float = 0.0
    guideline: str = DEFAULT_GUIDELINE
    # The filters then choose among this sweep's episodes.
    sweep: str | None = None


@dataclass(frozen=True)
class Study:
    id: str
    design: StudyDesign
    # As it was when the study was created.
    guideline: Guideline
    created_at: datetime
    # When the owner opened the held-out episodes.
    opened_at: datetime | None

    @property
    def name(self) -> str:
        return self.design.name

    @property
    def is_holding_out(self) -> bool:
        return self.design.hold_out > 0 and self.opened_at is None


@dataclass(frozen=True)
class Rater:
    id: int
    # The study's id, which `find_study` takes.
    study: str
    name: str
    given_by: GivenBy
    has_link: bool
    created_at: datetime
    practised_at: datetime | None
    revoked_at: datetime | None
    # Its labels are kept in the history, and count nowhere.
    excluded: bool


@dataclass(frozen=True)
class RaterItem:
    """`episode` and `action` are for the server. Nothing here tells a check item from another."""

    position: int
    episode: str
    action: int
    # The rater's own.
    answer: Answer | None
    note: str
    saved_at: datetime | None
    # That of the standing answer, or 0. A revision needs one at least as high.
    sequence: int
    # The nearest positions that the rater has answered.
    previous: int | None
    next: int | None


@dataclass(frozen=True)
class RaterProgress:
    done: int
    # Free for this rater now. Other raters may yet take some of them.
    left: int
    # Open in front of other raters. They come back if those leave them.
    held_by_others: int

    @property
    def more_may_come(self) -> bool:
        return self.held_by_others > 0


@dataclass(frozen=True)
class AnswerEntry:
    """An answer to be stored, as a label or as the settlement of a tie."""

    item: int
    key: str
    sequence: int
    answer: Answer
    note: str
    imported: bool
    saved_at: datetime


@dataclass(frozen=True)
class StoredLabel:
    """`rater` is None on the owner's settlement of a tie."""

    item: int
    rater: str | None
    given_by: GivenBy
    answer: Answer
    note: str
    sequence: int
    imported: bool
    saved_at: datetime
    # False once revised, and if the rater is excluded.
    stands: bool
