"""The records of studies, raters and labels."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import ConfigDict

from annotation.guideline import DEFAULT_GUIDELINE, Guideline
from annotation.questions import YES_OR_NO, Question, Unit
from annotation.study import Answer, GivenBy


@dataclass(frozen=True)
class StudyDesign:
    """The settings of a study.

    Its pool is `episodes` if any are given, or else the episodes that match the filters.
    """

    __pydantic_config__ = ConfigDict(extra="forbid")

    # 1 to 64 ASCII letters, digits, `-`, `_` or `.`. Case is ignored.
    name: str
    # The pool by id, whatever the outcome, in place of the filters. Only this way can it hold a
    # fork, and only the actions of the fork's own team are drawn.
    episodes: tuple[str, ...] = ()
    # This and the next two filter the pool. A value that matches nothing is an error.
    tasks: tuple[str, ...] = ()
    teams: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    # `succeeded`, `failed` or `unverified`. With none, the episodes that succeeded, and for a
    # `question` those that failed too.
    statuses: tuple[str, ...] = ()
    # The number of actions, or of a question's items, to sample, up to 100,000.
    size: int = 100
    # The labels that each action needs, up to 50. Invite at least this many raters.
    raters_per_action: int = 3
    # The same pool and seed give the same sample and the same queues.
    seed: int = 0
    # Check items on top of the sample, up to 1,000. Episodes of another engine supply none.
    checks: int = 0
    # The share of the sample to hold out, in whole episodes of each team.
    hold_out: float = 0.0
    # The guideline's name. Its text is stored with the study, and its first line is the question.
    # With another question than the paper's, there is no estimate of CCE.
    guideline: str = DEFAULT_GUIDELINE
    # Draw only on the episodes that this sweep's report counts. The filters narrow that. The
    # scripted team that the sweep added is left out unless `teams` names it.
    sweep: str | None = None
    # The name of a question that raters and judges answer, in place of the guideline's.
    question: str | None = None


@dataclass(frozen=True)
class Study:
    """A stored study. Its `id` is its name in lower case."""

    id: str
    design: StudyDesign
    # As it was when the study was created. For a question, that question's.
    guideline: Guideline
    created_at: datetime
    # When the owner opened the held-out episodes.
    opened_at: datetime | None

    @property
    def name(self) -> str:
        return self.design.name

    @property
    def question(self) -> Question | None:
        """None in a study of CCE."""
        return Question.of(self.guideline) if self.design.question else None

    @property
    def unit(self) -> Unit:
        return self.question.unit if self.question else "action"

    @property
    def answers(self) -> tuple[str, ...]:
        """What a rater can answer, besides unsure."""
        return self.question.answers if self.question else YES_OR_NO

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
    """An item in a queue. `episode` and `action` are for the server. Nothing marks a check item."""

    position: int
    episode: str
    action: int
    # The rater's own answer.
    answer: Answer | None
    note: str
    saved_at: datetime | None
    # That of the current answer, or 0. A revision needs one at least as high.
    sequence: int
    # The nearest positions that the rater has answered.
    previous: int | None
    next: int | None


@dataclass(frozen=True)
class RaterProgress:
    done: int
    # Free for this rater now. Other raters may yet take some of them.
    left: int
    # Other raters have these open. They become free if those raters leave them.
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
    """A rater's label, or the owner's settlement of a tie, which has no `rater`."""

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
