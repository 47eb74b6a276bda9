"""What the labelling screen is sent. As with an episode, every field is named here."""

from dataclasses import asdict
from functools import lru_cache
from typing import Any

from annotation.record import Record
from annotation.study.practice import EXERCISES, practice_record
from app.store import Store
from app.studies import RaterItem
from app.web.rating.blind import BlindEpisode, blind_episode, blind_events
from app.web.rating.desks import Desk


@lru_cache(maxsize=32)
def episode_of(store: Store, id_: str) -> BlindEpisode:
    """A study holds only finished episodes, and those never change."""
    return blind_episode(Record(store.log(id_)))


def question(store: Store, desk: Desk, item: RaterItem | None) -> dict[str, Any]:
    progress = asdict(desk.standing())
    if item is None:
        return {"item": None, "last": desk.last_answered(), "progress": progress}
    shown = {
        "position": item.position,
        "episode": episode_of(store, item.episode).digest,
        "action": item.action,
        "answer": item.answer,
        "note": item.note,
        "sequence": item.sequence,
        "previous": item.previous,
        "next": item.next,
    }
    return {"item": shown, "progress": progress}


def practice() -> dict[str, Any]:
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
