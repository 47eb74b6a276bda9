"""Import a file's labels into a study: all of them, or none."""

import re
import secrets
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection

from annotation.labelfiles import Diagnostics, FileLabel, LabelFile, clean_cell, quoted
from annotation.questions import UNSURE
from annotation.study import GivenBy
from app.store import Store
from app.store.studies import labels, queries, queues
from app.store.studies.records import AnswerEntry, StoredLabel, Study
from app.studies.catalogue import parse_rater_kind
from app.studies.item_names import item_names
from app.studies.labels import MAX_NOTE, next_sequence
from app.studies.raters import OWNER_NAMES, add_rater, name_key, rater_name
from engine.errors import InputError

_ITEM = re.compile(r"\s*([a-z0-9]+)\s*:\s*([0-9]{1,9})\s*")
_OWNER_KINDS = {name: kind for kind, name in OWNER_NAMES.items()}


@dataclass(frozen=True)
class ImportedLabels:
    """What an import of labels changed."""

    added: int
    settlements: int
    # Rows that say what is already stored.
    unchanged: int
    new_raters: list[str]
    notes: list[str]
    # Rows that gave a stored label another answer, and rows that changed only its note.
    replaced: int
    changed_notes: int


def import_labels(
    store: Store,
    study: Study,
    file: LabelFile,
    given_by: str | None = None,
    name: str = "The file",
    *,
    replace: bool = False,
) -> ImportedLabels:
    """Store a file's labels in a study, and add the raters that it does not have.

    `given_by` is the kind of rater for rows that do not give one. `name` is the file's name in
    errors. With `replace`, a row replaces an imported label that it contradicts, and the history
    keeps the old one.
    """
    kind = None if given_by is None else parse_rater_kind(given_by)
    if kind is None and not any(row.given_by for row in file.rows):
        raise InputError(
            f"{name} does not say whether people or models gave its labels, and reports never mix "
            "the two. Choose person or model (--given-by on the command line), or add a "
            "`given_by` column."
        )
    remarks = Diagnostics(name)
    with store.database.writing() as connection:
        queries.lock(connection, study.id)
        batch = _Batch(connection, study, kind, replace)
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
    """Checks a file's rows one by one, and then saves them all. Raters are keyed by `name_key`."""

    def __init__(
        self, connection: Connection, study: Study, kind: GivenBy | None, replace: bool
    ) -> None:
        self.connection, self.study, self.kind, self.replace = connection, study, kind, replace
        self.guideline = clean_cell(study.guideline.version)
        self.numbers = {item.key: n for n, item in queries.items(connection, study.id).items()}
        self.by_name: dict[str, int] = {}
        if study.unit in ("seat", "episode"):
            names = item_names(connection, study.unit, self.numbers)
            self.by_name = {str(names[key]): number for key, number in self.numbers.items()}
        self.raters = {name_key(r.name): r for r in queries.list_raters(connection, study.id)}
        self.kinds = _OWNER_KINDS | {who: rater.given_by for who, rater in self.raters.items()}
        history = labels.labels(connection, study.id, history=True)
        history += labels.settlements(connection, study.id, history=True)
        self.current = {_key(label): label for label in history if label.stands}
        self.earlier = {
            (_key(label), label.saved_at, _plain(label.note))
            for label in history
            if not label.stands
        }
        self.taken: dict[tuple[str, int], FileLabel] = {}
        self.names: dict[str, str] = {}
        self.entries: defaultdict[str, list[AnswerEntry]] = defaultdict(list)
        self.counts, self.now = Counter[str](), datetime.now(UTC)

    def take(self, row: FileLabel) -> None:
        number, who = self._number(row), self._rater(row)
        if row.label not in (*self.study.answers, UNSURE):
            raise InputError(f"{quoted(row.label)} is no answer to this study's question.")
        if row.guideline not in (None, self.guideline):
            raise InputError(
                f"this label was given under guideline {quoted(row.guideline or '')}, and the "
                f"study's is {quoted(self.guideline)}. Import it into a study with that guideline, "
                "or empty the cell if its rater did read this one."
            )
        if len(note := row.note or "") > MAX_NOTE:
            raise InputError(f"the note is over the limit of {MAX_NOTE:,} characters.")
        key = who, number
        if (first := self.taken.setdefault(key, row)).label != row.label:
            raise _contradicts(first.place, row)
        stored = self.current.get(key)
        change = self._change(row, key, stored) if first is row else "unchanged"
        self.counts[change] += 1
        if change == "unchanged":
            return
        id_ = f"import-{secrets.token_hex(12)}"
        sequence = next_sequence(stored.sequence if stored else 0)
        if stored is None:
            entry = AnswerEntry(number, id_, sequence, row.label, note, True, row.time or self.now)
        else:
            note = note or stored.note
            entry = AnswerEntry(number, id_, sequence, row.label, note, stored.imported, self.now)
        self.entries[who].append(entry)

    def _change(self, row: FileLabel, key: tuple[str, int], stored: StoredLabel | None) -> str:
        """The count of `ImportedLabels` that this row belongs to."""
        if stored is None:
            return "settlements" if key[0] in _OWNER_KINDS else "added"
        if stored.answer != row.label:
            if not stored.imported:
                raise _contradicts("the study", row, " It was given on the page, so it stays.")
            if not self.replace:
                advice = " To take the file's, choose to replace imported labels (--replace)."
                raise _contradicts("the study", row, advice)
            return "replaced"
        # Neither an empty cell nor an older export takes a note away.
        note = _plain(row.note or "")
        is_new = note not in ("", _plain(stored.note)) and (key, row.time, note) not in self.earlier
        return "changed_notes" if is_new else "unchanged"

    def save(self, notes: list[str]) -> ImportedLabels:
        connection, study = self.connection, self.study
        new = [who for who in self.entries if who not in self.raters and who not in _OWNER_KINDS]
        for who in new:
            self.raters[who] = add_rater(connection, study, self.names[who], self.kinds[who])
        for who, entries in self.entries.items():
            if who in _OWNER_KINDS:
                for entry in entries:
                    labels.add_settlement(connection, study.id, _OWNER_KINDS[who], entry)
            else:
                labels.add_to_history(connection, self.raters[who], entries)
                labels.make_current(connection, self.raters[who], entries)
        for one_of_kind in {rater.given_by: rater for rater in self.raters.values()}.values():
            queues.close_full(connection, one_of_kind)
        return ImportedLabels(
            added=self.counts["added"],
            settlements=self.counts["settlements"],
            unchanged=self.counts["unchanged"],
            new_raters=[self.names[who] for who in new],
            notes=notes,
            replaced=self.counts["replaced"],
            changed_notes=self.counts["changed_notes"],
        )

    def _named(self, row: FileLabel) -> int:
        """The number of the seat or episode that a row names."""
        episode, colon, seat = map(str.strip, row.item.partition(":"))
        for name in (f"{episode.lower()}{colon}{seat}", f"{episode}{colon}{seat}".lower()):
            if name in self.by_name:
                return self.by_name[name]
        raise InputError(
            f"the study `{self.study.name}` has no item {quoted(row.item)}. Its items are "
            f"{self.study.unit}s, written as in {next(iter(self.by_name))}."
        )

    def _number(self, row: FileLabel) -> int:
        if self.by_name:
            return self._named(row)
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

    def _rater(self, row: FileLabel) -> str:
        who, kind = name_key(row.rater), row.given_by or self.kind
        if kind is None:
            raise InputError("it does not say whether a person or a model gave the label.")
        if self.kind not in (None, kind):
            raise InputError(f"it says that a {kind} gave the label, and you said a {self.kind}.")
        if who not in _OWNER_KINDS:
            self.names.setdefault(who, rater_name(row.rater))
        if (known := self.kinds.setdefault(who, kind)) != kind:
            raise InputError(f"{quoted(row.rater)} is a {known} in this study, not a {kind}.")
        if who in self.raters and self.raters[who].excluded:
            raise InputError(f"{quoted(row.rater)} is excluded from this study.")
        return who


def _key(label: StoredLabel) -> tuple[str, int]:
    return name_key(label.rater or OWNER_NAMES[label.given_by]), label.item


def _plain(note: str) -> str:
    """Normalise a note's line ends and outer spaces, which a spreadsheet may change unasked."""
    return "\n".join(note.strip().splitlines())


def _contradicts(where: str, row: FileLabel, advice: str = "") -> InputError:
    # The stored label is not quoted: its episode may be held out.
    return InputError(
        f"{where} already has another label from {quoted(row.rater)} on {quoted(row.item)}.{advice}"
    )
