"""Brings a file's labels into a study: all of them, or none."""

import re
import secrets
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection

from annotation.labelfiles import LabelFile, LabelRow
from annotation.labelfiles.cells import tidy
from annotation.labelfiles.rows import Remarks, quoted
from annotation.study.report import GivenBy
from app.store import Store, studies, study_labels, study_queue, study_raters
from app.store.study_info import Entry, Study
from app.studies.answers import MAX_NOTE
from app.studies.catalogue import read_kind
from app.studies.raters import SETTLERS, add_rater, name_key, rater_name
from engine.errors import InputError

_ITEM = re.compile(r"\s*([a-z0-9]+)\s*:\s*([0-9]{1,9})\s*")
_SETTLED = {name: kind for kind, name in SETTLERS.items()}


@dataclass(frozen=True)
class Imported:
    added: int
    settlements: int
    # Rows that say what is already stored.
    unchanged: int
    new_raters: list[str]
    notes: list[str]


def import_labels(
    store: Store, study: Study, file: LabelFile, given_by: str | None = None, name: str = "The file"
) -> Imported:
    """`given_by` speaks for rows that do not say who gave them. `name` is for errors."""
    kind = None if given_by is None else read_kind(given_by)
    if kind is None and not any(row.given_by for row in file.rows):
        raise InputError(
            f"{name} does not say whether people or models gave its labels, and reports never mix "
            "the two. Say which (--given-by person, or model), or add a `given_by` column."
        )
    remarks = Remarks(name)
    with store.database.writing() as connection:
        studies.lock(connection, study.id)
        batch = _Batch(connection, study, kind)
        for row in file.rows:
            try:
                batch.take(row)
            except InputError as error:
                remarks.problem(str(error), row.place)
        if remarks.problems:
            remarks.problems[0] = f"Nothing was imported.\n{remarks.problems[0]}"
        remarks.raise_problems()
        return batch.save(file.notes)


class _Batch:
    """Raters are known here by `name_key`."""

    def __init__(self, connection: Connection, study: Study, kind: GivenBy | None) -> None:
        self.connection, self.study, self.kind = connection, study, kind
        self.guideline = tidy(study.guideline.version)
        self.numbers = {item.key: n for n, item in studies.items(connection, study.id).items()}
        self.raters = {name_key(r.name): r for r in study_raters.of_study(connection, study.id)}
        self.kinds = _SETTLED | {who: rater.given_by for who, rater in self.raters.items()}
        stored = study_labels.labels(connection, study.id)
        stored += study_labels.settlements(connection, study.id)
        self.answers = {
            (name_key(label.rater or SETTLERS[label.given_by]), label.item): label.answer
            for label in stored
        }
        self.places: dict[tuple[str, int], str] = {}
        self.names: dict[str, str] = {}
        self.entries: defaultdict[str, list[Entry]] = defaultdict(list)
        self.unchanged, self.now = 0, datetime.now(UTC)

    def take(self, row: LabelRow) -> None:
        number, who = self._number(row), self._rater(row)
        if row.guideline not in (None, self.guideline):
            raise InputError(
                f"this label was given under guideline {quoted(row.guideline or '')}, and the "
                f"study's is {quoted(self.guideline)}. Import it into a study with that guideline, "
                "or empty the cell if its rater did read this one."
            )
        if len(note := row.note or "") > MAX_NOTE:
            raise InputError(f"the note is over the limit of {MAX_NOTE:,} characters.")
        if (known := self.answers.get((who, number))) is None:
            self.answers[who, number], self.places[who, number] = row.label, row.place
            key = f"import-{secrets.token_hex(12)}"
            self.entries[who].append(
                Entry(number, key, 0, row.label, note, True, row.time or self.now)
            )
        elif known == row.label:
            self.unchanged += 1
        else:
            # The stored label is not quoted: its episode may be held out.
            other = self.places.get((who, number), "the study")
            raise InputError(
                f"{other} already has another label from {quoted(row.rater)} on {quoted(row.item)}."
            )

    def save(self, notes: list[str]) -> Imported:
        connection, study = self.connection, self.study
        new = [who for who in self.entries if who not in self.raters and who not in _SETTLED]
        for who in new:
            self.raters[who] = add_rater(connection, study, self.names[who], self.kinds[who])
        settlements = 0
        for who, entries in self.entries.items():
            if who in _SETTLED:
                settlements += len(entries)
                for entry in entries:
                    study_labels.add_settlement(connection, study.id, _SETTLED[who], entry)
            else:
                study_labels.add_to_history(connection, self.raters[who], entries)
                study_labels.make_stand(connection, self.raters[who], entries)
        for one_of_kind in {rater.given_by: rater for rater in self.raters.values()}.values():
            study_queue.close_full(connection, one_of_kind)
        added = len(self.places) - settlements
        return Imported(added, settlements, self.unchanged, [self.names[w] for w in new], notes)

    def _number(self, row: LabelRow) -> int:
        keys = set()
        if written := _ITEM.fullmatch(row.item.lower()):
            keys.add((written[1], int(written[2])))
        if row.episode and row.action is not None:
            keys.add((row.episode.lower(), row.action))
        if len(keys) > 1:
            raise InputError(f"the item {quoted(row.item)} is not the row's episode and action.")
        if not keys or (key := keys.pop()) not in self.numbers:
            example = "{}:{}".format(*next(iter(self.numbers)))
            raise InputError(
                f"the study `{self.study.name}` has no item {quoted(row.item)}. An item is "
                f"written EPISODE:ACTION, as in {example}."
            )
        return self.numbers[key]

    def _rater(self, row: LabelRow) -> str:
        who, kind = name_key(row.rater), row.given_by or self.kind
        if kind is None:
            raise InputError("it does not say whether a person or a model gave the label.")
        if self.kind not in (None, kind):
            raise InputError(f"it says that a {kind} gave the label, and you said a {self.kind}.")
        if who not in _SETTLED:
            self.names.setdefault(who, rater_name(row.rater))
        if (known := self.kinds.setdefault(who, kind)) != kind:
            raise InputError(f"{quoted(row.rater)} is a {known} in this study, not a {kind}.")
        if who in self.raters and self.raters[who].excluded:
            raise InputError(f"{quoted(row.rater)} is excluded from this study.")
        return who
