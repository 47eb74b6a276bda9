"""The labelling screen's two queues, a rater's and the owner's ties, and their JSON."""

import hashlib
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any, Protocol

from pydantic import BaseModel, ConfigDict, Field

from annotation.record import Record
from annotation.study import EXERCISES, Answer, practice_record
from app import studies
from app.store import NotFound, Store
from app.web.rating.blind import BlindEpisode, blind_episode, blind_events


class LabelRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    answer: Answer
    note: str = Field("", max_length=studies.MAX_NOTE)
    # An answer that is sent again with the same key is kept once.
    key: str | None = Field(None, pattern=r"^[!-~]{1,100}$")
    sequence: int | None = Field(None, ge=0, le=studies.MAX_SEQUENCE)
    # The `sequence` of the answer that the page showed.
    seen: int | None = Field(None, ge=0, le=studies.MAX_SEQUENCE)


@dataclass(frozen=True)
class QueueProgress:
    done: int
    left: int
    # Other raters have items open that may yet come back.
    more_may_come: bool = False
    # The ties that the owner answered with "unsure", which are still open.
    unsure: int = 0


class LabelQueue(Protocol):
    """The items that one person works through."""

    @property
    def identity(self) -> str:
        """An id for those who share a browser. It names no rater or study, and grants nothing."""

    @property
    def study(self) -> studies.Study: ...

    def take_next(self) -> studies.RaterItem | None: ...

    def at(self, position: int) -> studies.RaterItem: ...

    def last_answered(self) -> int | None: ...

    def save(self, position: int, label: LabelRequest) -> studies.RaterItem: ...

    def progress(self) -> QueueProgress: ...


@dataclass(frozen=True)
class RaterQueue:
    store: Store
    rater: studies.Rater

    @property
    def identity(self) -> str:
        # Not from the token, so that unsent labels outlive a replaced link.
        return _digest(self.rater.id, self.rater.created_at)

    @property
    def study(self) -> studies.Study:
        return studies.find_study(self.store, self.rater.study)

    def take_next(self) -> studies.RaterItem | None:
        return studies.next_item(self.store, self.rater)

    def at(self, position: int) -> studies.RaterItem:
        return studies.rater_item(self.store, self.rater, position)

    def last_answered(self) -> int | None:
        # Positions count from 1, so the last answered one is no earlier than this.
        position = self.progress().done or None
        while position and (later := self.at(position).next):
            position = later
        return position

    def save(self, position: int, label: LabelRequest) -> studies.RaterItem:
        return studies.save_label(self.store, self.rater, position, **label.model_dump())

    def progress(self) -> QueueProgress:
        progress = studies.rater_progress(self.store, self.rater)
        return QueueProgress(progress.done, progress.left, progress.more_may_come)


@dataclass(frozen=True)
class TieQueue:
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

    def save(self, position: int, label: LabelRequest) -> studies.RaterItem:
        fields = label.model_dump()
        studies.settle_tie(self.store, self.study, position, given_by=self.given_by, **fields)
        return self.at(position)

    def progress(self) -> QueueProgress:
        answers = [tie.answer for tie in self._ties()]
        left = answers.count(None)
        return QueueProgress(len(answers) - left, left, unsure=answers.count("unsure"))

    def _ties(self) -> list[studies.Tie]:
        return studies.tie_queue(self.store, self.study, self.given_by)


def _digest(*parts: object) -> str:
    return hashlib.sha256(" ".join(map(str, parts)).encode()).hexdigest()[:16]


@lru_cache(maxsize=32)
def load_blind_episode(store: Store, id_: str) -> BlindEpisode:
    """Load an episode for raters. It is cached, since a finished episode never changes."""
    return blind_episode(Record(store.log(id_)))


def item_json(store: Store, queue: LabelQueue, item: studies.RaterItem | None) -> dict[str, Any]:
    """Return what the screen gets for an item. Only the fields that are named here are sent."""
    progress = asdict(queue.progress())
    if item is None:
        return {"item": None, "last": queue.last_answered(), "progress": progress}
    episode = load_blind_episode(store, item.episode)
    shown = {
        "position": item.position,
        "episode": episode.digest,
        "action": item.action,
        "answer": item.answer,
        "note": item.note,
        "sequence": item.sequence,
        "previous": item.previous,
        "next": item.next,
    }
    if queue.study.unit == "seat":
        shown["seat"] = episode.seats[item.action]
    return {"item": shown, "progress": progress}


def practice_json() -> dict[str, Any]:
    record = practice_record()
    exercises = [
        {
            "action": exercise.action_in(record).number,
            "answer": "yes" if exercise.contributes else "no",
            "why": exercise.why,
        }
        for exercise in EXERCISES
    ]
    return {"events": blind_events(record), "exercises": exercises}
