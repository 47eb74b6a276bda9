"""The owner's queue of ties. It holds nothing from a judge or the ledger."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from annotation.study.consensus import Answer, is_tie
from annotation.study.report import GivenBy
from app.store import Conflict, Store
from app.store.studies import labels as study_labels
from app.store.studies import queries
from app.store.studies.records import Study
from app.studies.answers import is_repeat, new_entry
from app.studies.catalogue import read_kind, visible_items


@dataclass(frozen=True)
class Tie:
    # The item's number in the study. It stays the same as ties come and go.
    position: int
    episode: str
    action: int
    # The owner's. With None or "unsure", the tie is not settled.
    answer: Answer | None = None
    note: str = ""
    saved_at: datetime | None = None
    sequence: int = 0


def tie_queue(store: Store, study: Study, given_by: str = "person") -> list[Tie]:
    """The items that have all their labels and as many yes as no, settled or not."""
    with store.database.reading() as connection:
        return _ties(connection, study, read_kind(given_by))


def settle_tie(
    store: Store,
    study: Study,
    position: int,
    answer: str,
    note: str = "",
    key: str | None = None,
    sequence: int | None = None,
    *,
    given_by: str = "person",
) -> Tie:
    """`key` and `sequence` are as in `save_label`. "unsure" takes a settlement back."""
    kind = read_kind(given_by)
    with store.database.writing() as connection:
        queries.lock(connection, study.id)
        found = _ties(connection, study, kind, position)
        if not found:
            raise Conflict(f"Item {position} is not a tie. A rater may have revised a label.")
        sequence = found[0].sequence if sequence is None else sequence
        entry = new_entry(position, answer, note, key and f"{kind}:{key}", sequence)
        if not is_repeat(entry, study_labels.settlement_with_key(connection, study.id, entry.key)):
            study_labels.add_settlement(connection, study.id, kind, entry)
        return _ties(connection, study, kind, position)[0]


def _answers(
    connection: Connection, study: Study, kind: GivenBy, only: int | None
) -> list[tuple[int, Answer]]:
    if only is None:
        return [(n, answer) for _, n, answer in study_labels.answers(connection, study.id, kind)]
    labels = study_labels.labels(connection, study.id, items=[only])
    return [(only, label.answer) for label in labels if label.given_by == kind]


def _ties(
    connection: Connection, study: Study, kind: GivenBy, only: int | None = None
) -> list[Tie]:
    items = visible_items(connection, study)
    if only is not None:
        items = {only: items[only]} if only in items else {}
    votes: defaultdict[int, Counter[Answer]] = defaultdict(Counter)
    for number, answer in _answers(connection, study, kind, only):
        votes[number][answer] += 1
    settled = {
        said.item: (said.answer, said.note, said.saved_at, said.sequence)
        for said in study_labels.settlements(connection, study.id)
        if said.given_by == kind
    }
    return [
        Tie(number, item.episode, item.action, *settled.get(number, ()))
        for number, item in items.items()
        if item.expected is None
        and votes[number].total() >= study.design.raters_per_action
        and is_tie(votes[number])
    ]
