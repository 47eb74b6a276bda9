"""Reads judges' stored answers to a researcher's questions. Nothing here calls a model."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, Self

import msgspec
from sqlalchemy import Connection

from annotation.judge import ChatInquiry, Inquiry, JudgeAnswer, QuestionInquiry
from annotation.questions import Question, Unit, items_of
from annotation.record import Record
from app.analysis.findings import review_key
from app.analysis.queries import load_record
from app.store import EpisodeInfo, Store
from app.store.analysis import judge_runs
from app.store.analysis.judge_runs import JudgeRunKey
from app.store.episodes import log
from engine.events import Start


class Asked(msgspec.Struct, frozen=True, order=True, gc=False):
    """One version of a question, as put to one judge. The answers of two are never pooled."""

    # The question's name, which is its file's.
    question: str
    # The name and a hash of its words.
    version: str
    judge: str
    text: str
    unit: Unit
    answers: tuple[str, ...]

    @classmethod
    def of(cls, question: Question, judge: str) -> Self:
        return cls(
            question.name, question.version, judge, question.text, question.unit, question.answers
        )


class AnswerCounts(msgspec.Struct, frozen=True, gc=False):
    """How often a judge gave each answer in one episode."""

    asked: Asked
    counts: dict[str, int]
    # How many of them it gave after reading the episode in parts.
    in_parts: int


class AnsweredItem(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    """An action, message, seat or episode, with a judge's answer to a question about it."""

    episode: str
    # The question's name.
    question: str
    # The name and a hash of its words. An edited question has another.
    version: str
    judge: str
    # `action`, `message`, `seat` or `episode`.
    unit: str
    # The action that it is about. Null for a seat or an episode.
    action: int | None
    # The seat that it is about, or that acted. Null for an episode.
    seat: str | None
    # Null while it is unanswered, which is not a no.
    answer: str | None
    reason: str | None
    # In how many parts the judge read the episode. Above 1, it went by its own notes.
    parts: int | None


class ItemAnswer(AnsweredItem, frozen=True, kw_only=True, gc=False):
    """An item's answer, with its citations."""

    # The numbers of the actions that the answer rests on.
    cites: tuple[int, ...]


def inquiry_of(
    id_: str, record: Record, judge: str, question: Question | None
) -> tuple[JudgeRunKey, Inquiry[Any]]:
    """What to ask a judge, and where its verdicts go. Without a question, it is the chat review."""
    if question is None:
        return review_key(id_, judge), ChatInquiry(record)
    return JudgeRunKey(id_, judge, "answers", question.version), QuestionInquiry(record, question)


def item_count(info: EpisodeInfo, unit: Unit) -> int:
    """How many items `items_of` finds in an episode that is no fork, without reading its log."""
    counts = {"action": info.actions, "message": info.chats, "seat": info.seats, "episode": 1}
    return counts[unit] if info.actions else 0


def seat_names(connection: Connection, id_: str) -> list[str]:
    """An episode's seats in the order that numbers them. It reads only the first event."""
    (start,) = log.decode(id_, log.read(connection, id_, 0, 1))
    assert isinstance(start, Start)
    return list(start.seats)


def stored_answers(
    connection: Connection, id_: str, judge: str, version: str
) -> dict[int, JudgeAnswer]:
    """One judge's answers to one version of a question, by the number of their item."""
    return judge_runs.verdicts(connection, JudgeRunKey(id_, judge, "answers", version), JudgeAnswer)


def answer_counts(connection: Connection, id_: str) -> tuple[AnswerCounts, ...]:
    found = []
    for asked in _asked_of(connection, id_):
        given = stored_answers(connection, id_, asked.judge, asked.version).values()
        counts = Counter(one.answer for one in given)
        found.append(AnswerCounts(asked, counts, sum(one.parts > 1 for one in given)))
    return tuple(found)


def episode_answers(store: Store, id_: str, only: Asked | None = None) -> Iterator[ItemAnswer]:
    """Yield every item of an episode, answered or not, for one question or for all."""
    with store.database.reading() as connection:
        wanted = [only] if only else _asked_of(connection, id_)
        stored = {one: stored_answers(connection, id_, one.judge, one.version) for one in wanted}
    if not stored:
        return
    record = load_record(store, id_)
    seats = list(record.start.seats)
    for asked, answers in stored.items():
        for number in items_of(record, asked.unit):
            action = record.actions[number] if asked.unit in ("action", "message") else None
            given = answers.get(number)
            yield ItemAnswer(
                episode=id_,
                question=asked.question,
                version=asked.version,
                judge=asked.judge,
                unit=asked.unit,
                action=action.number if action else None,
                seat=action.seat if action else seats[number] if asked.unit == "seat" else None,
                answer=given.answer if given else None,
                reason=given.reason if given else None,
                cites=given.cites if given else (),
                parts=given.parts if given else None,
            )


def _asked_of(connection: Connection, id_: str) -> list[Asked]:
    found = []
    for key in judge_runs.of_episode(connection, id_):
        if key.question == "answers":
            stored = judge_runs.guideline_of(connection, key.version)
            assert stored, "It is stored in the transaction that first uses it."
            found.append(Asked.of(Question.of(stored), key.judge))
    return sorted(found)
