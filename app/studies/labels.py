"""Answers: a rater's labels, and the owner's settlements of ties.

Neither the rater nor the owner is shown anything from a judge or the ledger.
"""

import re
import secrets
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection

from annotation.questions import UNSURE
from annotation.study import Answer, GivenBy, SampleItem, is_tie
from app.store import Conflict, NotFound, Store
from app.store.studies import labels, queries, queues
from app.store.studies.records import (
    AnswerEntry,
    Rater,
    RaterItem,
    RaterProgress,
    StoredLabel,
    Study,
)
from app.studies.catalogue import RATER_KINDS, parse_rater_kind, visible_items
from app.studies.raters import invalid_link_error
from engine.errors import InputError

MAX_NOTE = 2000
MAX_KEY = 200
# The largest integer that a browser holds exactly.
MAX_SEQUENCE = 2**53 - 1
# No file can hold half of a surrogate pair, and NUL makes one look binary.
_UNWRITABLE = re.compile("[\x00\ud800-\udfff]")

# How long an item that was opened and left is kept from other raters.
HOLD_SECONDS = 30 * 60


def next_item(store: Store, rater: Rater) -> RaterItem | None:
    """The rater's item until it is answered. With None, `rater_progress` says if more may come."""
    with _rater_transaction(store, rater) as connection:
        position = queues.take_next(connection, rater, HOLD_SECONDS)
        return None if position is None else _item_at(connection, rater, position)[1]


def rater_item(store: Store, rater: Rater, position: int) -> RaterItem:
    """The item at a position of the rater's queue. Raises NotFound unless it was given out."""
    with store.database.reading() as connection:
        return _item_at(connection, rater, position)[1]


def rater_progress(store: Store, rater: Rater) -> RaterProgress:
    with store.database.reading() as connection:
        return queues.progress(connection, rater)


def finish_practice(store: Store, rater: Rater) -> Rater:
    """Record that the rater has done the practice, and return the updated rater."""
    with _rater_transaction(store, rater) as connection:
        queries.finish_practice(connection, queries.get_rater(connection, rater.id))
        return queries.get_rater(connection, rater.id)


def save_label(
    store: Store,
    rater: Rater,
    position: int,
    answer: str,
    note: str = "",
    key: str | None = None,
    sequence: int | None = None,
    seen: int | None = None,
) -> RaterItem:
    """Save a rater's answer, however late it is. Return the item with its current answer.

    An answer whose `key` was saved before changes nothing. One whose `sequence` is below the
    current answer's arrived out of order, and goes only into the history. `seen` is the `sequence`
    that the rater's page showed: if that is not the current answer's, this raises Conflict.
    """
    with _rater_transaction(store, rater) as connection:
        number, item = _item_at(connection, rater, position)
        sequence = next_sequence(item.sequence) if sequence is None else sequence
        study = queries.find(connection, rater.study)
        assert study
        entry = _new_entry(study, number, answer, note, key, sequence)
        if not _is_repeat(entry, labels.label_with_key(connection, rater, entry.key)):
            _check_seen(entry, item.sequence, seen)
            labels.add_to_history(connection, rater, [entry])
            if entry.sequence >= item.sequence:
                labels.make_current(connection, rater, [entry])
                queues.close_full(connection, rater, number)
        return _item_at(connection, rater, position)[1]


@dataclass(frozen=True)
class Tie:
    """An item whose most frequent answers have as many votes, and the owner's answer to it."""

    # The item's number in the study. It stays the same as ties come and go.
    position: int
    episode: str
    # In a study of seats, the seat's place from 0. In one of episodes, 0.
    action: int
    # The owner's answer. With None or "unsure", the tie is not settled.
    answer: Answer | None = None
    note: str = ""
    saved_at: datetime | None = None
    sequence: int = 0


def tie_queue(store: Store, study: Study, given_by: str = "person") -> list[Tie]:
    """The items with no most frequent answer that are settled, or wait for no more labels."""
    with store.database.reading() as connection:
        return _ties(connection, study, parse_rater_kind(given_by))


@dataclass(frozen=True)
class OpenTies:
    """How many of an episode's items are unsettled ties among one kind of a study's raters."""

    study: str
    given_by: GivenBy
    count: int


def open_ties_in(store: Store, episode: str) -> list[OpenTies]:
    """The ties whose verdicts the episode's causal graphs would give away."""
    id_, found = store.episode(episode).id, list[OpenTies]()
    with store.database.reading() as connection:
        for study in queries.with_episode(connection, id_):
            if not study.question:
                items = visible_items(connection, study, id_)
                given = labels.labels(connection, study.id, items=items)
                found += _open_ties(connection, study, items, given)
    return found


def open_ties_on(store: Store, question: str, episodes: Container[str]) -> list[OpenTies]:
    """The ties that a list of these episodes' answers to this version of a question gives away."""
    found = list[OpenTies]()
    with store.database.reading() as connection:
        for study in queries.list_studies(connection):
            if study.question and study.guideline.version == question:
                items = visible_items(connection, study).items()
                listed = {number: item for number, item in items if item.episode in episodes}
                found += _open_ties(connection, study, listed, labels.labels(connection, study.id))
    return found


def _open_ties(
    connection: Connection, study: Study, items: Mapping[int, SampleItem], given: list[StoredLabel]
) -> list[OpenTies]:
    sampled = {number for number, item in items.items() if item.expected is None}
    settlements = [one for one in labels.settlements(connection, study.id) if one.answer != UNSURE]
    found = []
    for kind in RATER_KINDS:
        tied = _tied_votes((one.item, one.answer) for one in given if one.given_by == kind)
        settled = {one.item for one in settlements if one.given_by == kind}
        if count := len(sampled.intersection(tied) - settled):
            found.append(OpenTies(study.name, kind, count))
    return found


def settle_tie(
    store: Store,
    study: Study,
    position: int,
    answer: str,
    note: str = "",
    key: str | None = None,
    sequence: int | None = None,
    seen: int | None = None,
    *,
    given_by: str = "person",
) -> Tie:
    """Save the owner's answer, as `save_label` does a rater's. "unsure" takes a settlement back."""
    kind = parse_rater_kind(given_by)
    with store.database.writing() as connection:
        queries.lock(connection, study.id)
        found = _ties(connection, study, kind, position)
        if not found:
            raise Conflict(f"Item {position} is not a tie. A rater may have revised a label.")
        sequence = next_sequence(found[0].sequence) if sequence is None else sequence
        entry = _new_entry(study, position, answer, note, key and f"{kind}:{key}", sequence)
        if not _is_repeat(entry, labels.settlement_with_key(connection, study.id, entry.key)):
            _check_seen(entry, found[0].sequence, seen)
            labels.add_settlement(connection, study.id, kind, entry)
        return _ties(connection, study, kind, position)[0]


class AnsweredElsewhere(Conflict):
    """An answer would replace one that was given in another tab or on another device."""


def next_sequence(current: int) -> int:
    """For an answer that brings no sequence, so that a page that has not seen it can tell."""
    return min(current + 1, MAX_SEQUENCE)


def _check_seen(entry: AnswerEntry, current: int, seen: int | None) -> None:
    # Which of two sequences is higher says nothing here, since each device has its own clock.
    if seen not in (None, current):
        raise AnsweredElsewhere(f"Item {entry.item} was answered elsewhere since it was shown.")


def _new_entry(
    study: Study, item: int, answer: str, note: str, key: str | None, sequence: int
) -> AnswerEntry:
    if answer not in (*study.answers, UNSURE):
        offered = ", ".join(study.answers)
        raise InputError(f"An answer is {offered} or unsure, not `{answer[:80]}`.")
    if len(note) > MAX_NOTE:
        raise InputError(f"A note has at most {MAX_NOTE:,} characters; this has {len(note):,}.")
    if key and len(key) > MAX_KEY:
        raise InputError(f"An answer's key has at most {MAX_KEY} characters.")
    if not 0 <= sequence <= MAX_SEQUENCE:
        raise InputError(f"An answer's sequence is from 0 to {MAX_SEQUENCE}.")
    key = key or secrets.token_hex(12)
    note = _UNWRITABLE.sub("\ufffd", note)
    return AnswerEntry(item, key, sequence, answer, note, False, datetime.now(UTC))


def _is_repeat(entry: AnswerEntry, same_key: AnswerEntry | None) -> bool:
    """Whether this answer was saved before. Raises Conflict if its key was used for another."""
    if same_key is None:
        return False
    if (same_key.item, same_key.answer, same_key.note) != (entry.item, entry.answer, entry.note):
        raise Conflict("This key was already used for another answer. Use a new one.")
    return True


@contextmanager
def _rater_transaction(store: Store, rater: Rater) -> Iterator[Connection]:
    with store.database.writing() as connection:
        queries.lock(connection, rater.study)
        # The link may have been revoked since the caller looked the rater up.
        if queries.get_rater(connection, rater.id).revoked_at:
            raise invalid_link_error()
        yield connection


def _item_at(connection: Connection, rater: Rater, position: int) -> tuple[int, RaterItem]:
    if found := queues.item_at(connection, rater, position):
        return found
    raise NotFound(f"Your queue has no item {position}.")


def _answers(
    connection: Connection, study: Study, kind: GivenBy, only: int | None
) -> list[tuple[int, Answer]]:
    if only is None:
        return [(n, answer) for _, n, answer in labels.answers(connection, study.id, kind)]
    found = labels.labels(connection, study.id, items=[only])
    return [(only, label.answer) for label in found if label.given_by == kind]


def tied_items(connection: Connection, study: Study, kind: GivenBy) -> set[int]:
    """The items with no most frequent answer. A settlement of any other does not count."""
    return set(_tied_votes(_answers(connection, study, kind, None)))


def _tied_votes(answers: Iterable[tuple[int, Answer]]) -> dict[int, int]:
    """By tied item: how many answers it has."""
    given: defaultdict[int, list[Answer]] = defaultdict(list)
    for number, answer in answers:
        given[number].append(answer)
    # Thousands of items have a few lists of answers between them.
    tied = {each for each in set(map(tuple, given.values())) if is_tie(Counter(each))}
    return {number: len(each) for number, each in given.items() if tuple(each) in tied}


def _ties(
    connection: Connection, study: Study, kind: GivenBy, only: int | None = None
) -> list[Tie]:
    items = visible_items(connection, study)
    return ties_among(connection, study, kind, items, _answers(connection, study, kind, only))


def ties_among(
    connection: Connection,
    study: Study,
    kind: GivenBy,
    items: Mapping[int, SampleItem],
    answers: Iterable[tuple[int, Answer]],
) -> list[Tie]:
    """Do as `tie_queue`, for a caller that has read the items and their answers, both by number."""
    votes = _tied_votes(answers)
    settled = {
        label.item: (label.answer, label.note, label.saved_at, label.sequence)
        for label in labels.settlements(connection, study.id)
        if label.given_by == kind
    }
    # By revoking a link, the owner finishes without the labels that no other rater can give.
    raters = queries.list_raters(connection, study.id)
    has_revoked = any(rater.revoked_at and rater.given_by == kind for rater in raters)
    awaited = queues.awaited(connection, study.id, kind) if has_revoked else items.keys()
    places = study.design.raters_per_action
    return [
        Tie(number, item.episode, item.action, *settled.get(number, ()))
        for number, item in items.items()
        if item.expected is None
        and number in votes
        and (votes[number] >= places or number in settled or number not in awaited)
    ]
