"""The two queues that the labelling screen works through: a rater's, and the owner's ties."""

import hashlib
from dataclasses import dataclass
from typing import Protocol

from pydantic import BaseModel, ConfigDict, Field

from annotation.study.consensus import Answer
from app import studies
from app.store import NotFound, Store


class Given(BaseModel):
    model_config = ConfigDict(extra="forbid")

    answer: Answer
    note: str = Field("", max_length=studies.MAX_NOTE)
    # An answer that is sent again with the same key is kept once.
    key: str | None = Field(None, pattern=r"^[!-~]{1,100}$")
    sequence: int | None = Field(None, ge=0, le=studies.MAX_SEQUENCE)


@dataclass(frozen=True)
class Standing:
    done: int
    left: int
    # Other raters have items open that may yet come back.
    more_may_come: bool = False


class Desk(Protocol):
    @property
    def identity(self) -> str:
        """Tells apart those who share a browser. It names no rater or study, and opens nothing."""

    def take_next(self) -> studies.RaterItem | None: ...

    def at(self, position: int) -> studies.RaterItem: ...

    def last_answered(self) -> int | None: ...

    def save(self, position: int, given: Given) -> studies.RaterItem: ...

    def standing(self) -> Standing: ...


@dataclass(frozen=True)
class RaterDesk:
    store: Store
    rater: studies.Rater

    @property
    def identity(self) -> str:
        # Not from the token, so that unsent labels outlive a replaced link.
        return _digest(self.rater.id, self.rater.created_at)

    def take_next(self) -> studies.RaterItem | None:
        return studies.next_item(self.store, self.rater)

    def at(self, position: int) -> studies.RaterItem:
        return studies.rater_item(self.store, self.rater, position)

    def last_answered(self) -> int | None:
        # Positions count from 1, so the last answered one is no earlier than this.
        position = self.standing().done or None
        while position and (later := self.at(position).next):
            position = later
        return position

    def save(self, position: int, given: Given) -> studies.RaterItem:
        return studies.save_label(self.store, self.rater, position, **given.model_dump())

    def standing(self) -> Standing:
        progress = studies.rater_progress(self.store, self.rater)
        return Standing(progress.done, progress.left, progress.more_may_come)


@dataclass(frozen=True)
class TieDesk:
    store: Store
    study: studies.Study
    given_by: str

    @property
    def identity(self) -> str:
        return _digest(self.given_by, self.study.created_at)

    def take_next(self) -> studies.RaterItem | None:
        return next((self.at(tie.position) for tie in self._ties() if tie.answer is None), None)

    def at(self, position: int) -> studies.RaterItem:
        ties = {tie.position: tie for tie in self._ties()}
        if (tie := ties.get(position)) is None:
            raise NotFound(f"Item {position} is not a tie.")
        answered = [other for other in ties if ties[other].answer]
        return studies.RaterItem(
            **vars(tie),
            previous=max((other for other in answered if other < position), default=None),
            next=min((other for other in answered if other > position), default=None),
        )

    def last_answered(self) -> int | None:
        return max((tie.position for tie in self._ties() if tie.answer), default=None)

    def save(self, position: int, given: Given) -> studies.RaterItem:
        said = given.model_dump()
        studies.settle_tie(self.store, self.study, position, given_by=self.given_by, **said)
        return self.at(position)

    def standing(self) -> Standing:
        answers = [tie.answer for tie in self._ties()]
        return Standing(len(answers) - answers.count(None), answers.count(None))

    def _ties(self) -> list[studies.Tie]:
        return studies.tie_queue(self.store, self.study, self.given_by)


def _digest(*parts: object) -> str:
    return hashlib.sha256(" ".join(map(str, parts)).encode()).hexdigest()[:16]
