"""Finds a table's header and layout. An ambiguous table is refused, never guessed at."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NoReturn

from annotation.labelfiles.cells import clean_cell
from annotation.labelfiles.layout import (
    OWN,
    VAGUE,
    ColumnLayout,
    NamedColumns,
    Role,
    cell_at,
    likeness,
    option_of,
    role_of,
    words_of,
)
from annotation.labelfiles.rows import CellTable, Diagnostics, Line, place_of, quoted
from annotation.labelfiles.workbook import UNCOMPUTED
from annotation.study import Answer
from engine.errors import InputError, did_you_mean

HEADER_WITHIN = 100
MAX_COLUMNS = 250
_ROWS_SAMPLED = 1000
_COLUMNS_SHOWN = 30
_NEEDED = ("item", "rater", "label")
# In every export of Label Studio, beside the task's `id`, its data and the answers.
_LABEL_STUDIO = {"annotationid", "annotator", "leadtime"}
_ABOUT_AN_ANNOTATION = _LABEL_STUDIO | {"id", "createdat", "updatedat", "agreement", "history"}
_LANGFUSE = {"traceid", "name", "datatype"}
# A column of yes and no with such a word in its heading may well be no rater.
_NO_RATER = re.compile(
    "is|has|was|gold|truth|expected|consensus|majority|final|adjudicated|resolved|(dis)?agree.*|"
    "match.*|correct|valid|flag.*|check.*|done|reviewed|skip.*|(in|ex)clude.*|keep|chat|"
    "success.*|succeeded|won|failed|refused|held|trivial|difficult|tie|confident|duplicate"
)
_WHO = {"author", "user", "annotator", "rater", "email", "by"}
_FLAGS = (
    "Name the columns with --item, --rater and --label. If each rater has a column, give --rater "
    "once for each, and no --label."
)


def find_layout(
    table: CellTable, named: NamedColumns, diagnostics: Diagnostics
) -> ColumnLayout | None:
    """Find the layout, or None if no row is a header. Raises InputError if it is ambiguous."""
    top = table.lines[:HEADER_WITHIN]
    headers = [
        _Header(line, table.lines[index + 1 : index + _ROWS_SAMPLED], table.sheet, named)
        for index, line in enumerate(top)
    ]
    # A title above the raters' columns begins with a blank cell, as a header of R's does.
    headers.sort(key=lambda header: not header.line.cells[0].strip() and not likeness(header.names))
    for fits in (_is_long_header, _is_wide_header):
        for header in headers:
            if header.has_named() and fits(header):
                return header.layout(diagnostics)
    return None


def later_layout(
    table: CellTable, index: int, named: NamedColumns, diagnostics: Diagnostics
) -> ColumnLayout | None:
    """The layout of a second header at `index`, where two files were joined, or None."""
    line = table.lines[index]
    if not (named.headings or likeness(line.cells) > 1):
        return None
    header = _Header(line, table.lines[index + 1 : index + _ROWS_SAMPLED], table.sheet, named)
    if header.has_named() and _is_long_header(header):
        return header.layout(diagnostics)
    return None


def no_layout(table: CellTable, named: NamedColumns, diagnostics: Diagnostics) -> InputError:
    """The error for a table with no header, about the row that comes closest to one."""
    headers = [_Header(line, [], table.sheet, named) for line in table.lines[:HEADER_WITHIN]]
    header = max(headers, key=_Header.closeness)
    if absent := [name for name in named.headings if not header.called(name)]:
        hint = did_you_mean(absent[0], header.names)
        return header.error(f"no column is named {quoted(absent[0])}.{hint}", diagnostics)
    lacking = [role for role in _NEEDED if not (role in named.by_role or header.candidates(role))]
    return header.error(f"no column is named {' or '.join(lacking or ['item'])}.", diagnostics)


class _Unclear(Exception):
    """The table is ambiguous. The message says in which ways it can be read."""


def _is_long_header(header: "_Header") -> bool:
    """Whether it heads a table with a row for each label."""
    given = header.named.by_role
    if len(header.named.raters) > 1 or not header.has_item():
        return False
    if not ("rater" in given or header.candidates("rater")):
        return False
    has_label = "label" in given or header.candidates("label")
    return bool(has_label or header.questions or header.is_label_studio)


def _is_wide_header(header: "_Header") -> bool:
    """Whether it heads a table with a column for each rater."""
    if len(header.named.raters) > 1:
        return True
    if header.named.raters or header.named.labels or not header.has_item():
        return False
    if header.candidates("rater") or header.candidates("label"):
        return False
    return len(header.unknown_with_answers()) > 1 and not all(
        map(header.named.words.is_answer, header.names[1:])
    )


@dataclass
class _Header:
    """A row that may be the header, with a sample of the rows below it."""

    line: Line
    body: list[Line]
    sheet: str | None
    named: NamedColumns

    def layout(self, diagnostics: Diagnostics) -> ColumnLayout:
        try:
            return self._long(diagnostics) if _is_long_header(self) else self._wide(diagnostics)
        except _Unclear as unclear:
            raise self.error(str(unclear), diagnostics) from None

    def error(self, why: str, diagnostics: Diagnostics) -> InputError:
        shown = ", ".join(map(quoted, self.names[:_COLUMNS_SHOWN]))
        more = ", …" * (len(self.names) > _COLUMNS_SHOWN)
        place = place_of(self.line.number, self.sheet)
        return diagnostics.error(f"{why}\nThe columns are {shown}{more}.\n{_FLAGS}", place)

    @cached_property
    def names(self) -> list[str]:
        cells = self.line.cells[:MAX_COLUMNS]
        return [clean_cell(cell) or f"column {number}" for number, cell in enumerate(cells, 1)]

    def called(self, name: str) -> list[int]:
        """The columns with this heading. Case counts only where two differ in nothing else."""
        name = clean_cell(name) or "column 1"
        exact = [index for index, own in enumerate(self.names) if own == name]
        return exact or [i for i, own in enumerate(self.names) if own.casefold() == name.casefold()]

    def has_named(self) -> bool:
        return all(map(self.called, self.named.headings))

    def closeness(self) -> tuple[int, bool, int]:
        found = sum(bool(self.called(name)) for name in self.named.headings)
        return found, sum(map(bool, self.line.cells)) > 1, likeness(self.line.cells)

    def candidates(self, role: str) -> list[int]:
        """The columns whose heading is a name for this role, the clearest first."""
        found = [index for index, own in self._roles.items() if own.name == role]
        return sorted(found, key=self._roles.__getitem__)

    def has_item(self) -> bool:
        found = self.candidates("item") or self.candidates("action")
        return self.named.item is not None or bool(found) or self._has_row_names

    @cached_property
    def is_label_studio(self) -> bool:
        return {*self._keys} >= _LABEL_STUDIO

    @cached_property
    def questions(self) -> dict[str, dict[int, Answer | None]]:
        """Each set of columns such as `label_yes` and `label_no`, with the answer of each."""
        found: defaultdict[str, dict[int, Answer | None]] = defaultdict(dict)
        for index, name in enumerate(self.names):
            if (option := option_of(name)) and (option.answer or option.question):
                found[option.question][index] = option.answer
        return {key: group for key, group in found.items() if {"yes", "no"} <= {*group.values()}}

    def unknown_with_answers(self) -> list[int]:
        return [index for index in self._unknown if self._holds_answers(index)]

    @cached_property
    def _keys(self) -> list[str]:
        return ["".join(words_of(name)) for name in self.names]

    @cached_property
    def _taken(self) -> set[int]:
        return {index for name in self.named.headings for index in self.called(name)}

    @cached_property
    def _roles(self) -> dict[int, Role]:
        found = {index: role_of(name) for index, name in enumerate(self.names)}
        return {index: role for index, role in found.items() if role and index not in self._taken}

    @cached_property
    def _unknown(self) -> list[int]:
        """The columns that have a heading, and no role."""
        known = {*self._roles, *self._taken, *([0] if self._has_row_names else [])}
        cells = self.line.cells[:MAX_COLUMNS]
        return [index for index, cell in enumerate(cells) if cell.strip() and index not in known]

    @cached_property
    def _has_row_names(self) -> bool:
        """Whether the first column holds row names. R and pandas give them a blank heading."""
        is_blank = self.names[0] in ("column 1", "Unnamed: 0")
        return is_blank and any(line.cells[0].strip() for line in self.body[:3])

    def _values(self, index: int) -> list[str]:
        below = (cell_at(line, index) for line in self.body)
        return [
            cell
            for cell in below
            if cell != self.line.cells[index] and not self.named.words.is_missing(cell)
        ]

    def _holds_answers(self, index: int) -> bool:
        """Whether most cells are answers. So one typo is an error, and does not drop the column."""
        given = self._values(index)
        return 2 * sum(
            self.named.words.is_answer(cell) or cell == UNCOMPUTED for cell in given
        ) > len(given)

    def _varies_within(self, index: int, other: int) -> bool:
        """Whether rows that are the same in the other column differ in this one."""
        pairs = {(cell_at(line, other), cell_at(line, index)) for line in self.body}
        return len(pairs) > len(dict(pairs))

    def _either(self, role: str, *places: int) -> NoReturn:
        first, second = (quoted(self.names[index]) for index in places[:2])
        raise _Unclear(f"both {first} and {second} could be the {role}.")

    def _given(self, name: str) -> int:
        if len(found := self.called(name)) > 1:
            raise _Unclear(f"two columns are named {quoted(name)}. Rename one.")
        return found[0]

    def _choose(self, role: str, diagnostics: Diagnostics) -> int:
        """The one column that can have this role."""
        best, *others = self.candidates(role)
        own = self._roles[best]
        if rivals := [other for other in others if self._is_rival(other, best)]:
            self._either(role, best, *rivals)
        if own.rank == VAGUE and (rivals := self._unknown_rivals(role)):
            self._either(role, best, *rivals)
        if others:
            taken, other = quoted(self.names[best]), quoted(self.names[others[0]])
            diagnostics.notes.append(f"The {role} was read from the column {taken}, not {other}.")
        return best

    def _is_rival(self, other: int, best: int) -> bool:
        own, its = self._roles[best], self._roles[other]
        if own == its:
            return True
        if own.name not in _NEEDED or (own.rank == OWN and (own.ending == 0 or its.rank > OWN)):
            return False
        if own.name == "label":
            return self._holds_answers(other)
        if own.rank == VAGUE:
            return True
        # A bare `id` numbers the rows. An id and a name that always go together are one column.
        is_row_number = own.name == "item" and its.rank == VAGUE
        is_same = not (self._varies_within(other, best) or self._varies_within(best, other))
        return not (is_row_number or is_same)

    def _unknown_rivals(self, role: str) -> list[int]:
        """The columns that fit the role as well as a vague name does: `traceId` beside `id`."""
        if role == "label":
            options = {index for group in self.questions.values() for index in group}
            return sorted({*options, *self.unknown_with_answers()})
        signs = {"item": {"id"}, "rater": _WHO}.get(role, set())
        if self.is_label_studio:
            return []
        return [index for index in self._unknown if signs & {*words_of(self.names[index])}]

    def _shared(self, diagnostics: Diagnostics) -> dict[str, int]:
        """The item's column, and those that are optional."""
        if len({*map(self._given, self.named.headings)}) < len(self.named.headings):
            raise _Unclear("one column is named twice.")
        columns = {}
        for role in dict.fromkeys(own.name for own in self._roles.values()):
            if role in ("kind", "note", "time"):
                columns[role] = self.candidates(role)[0]
            elif role not in _NEEDED:
                columns[role] = self._choose(role, diagnostics)
        items, action = self.candidates("item"), columns.get("action")
        is_vague = not items or self._roles[items[0]].rank == VAGUE
        if self.named.item is not None:
            columns["item"] = self._given(self.named.item)
        elif action is not None and is_vague and "episode" in columns:
            # A bare `id` beside an episode and an action numbers the rows.
            pass
        elif action is not None and is_vague and (not items or self._roles[action].ending):
            columns["item"] = columns.pop("action")
        elif items:
            columns["item"] = self._choose("item", diagnostics)
        elif not self._has_row_names:
            raise _Unclear("no column is named item.")
        elif rivals := self._unknown_rivals("item"):
            self._either("item", 0, *rivals)
        else:
            columns["item"] = 0
        return columns

    def _long(self, diagnostics: Diagnostics) -> ColumnLayout:
        columns = self._shared(diagnostics)
        columns["rater"] = self._rater(diagnostics)
        self._check_one_score(columns["rater"])
        if answers := self._answer_columns():
            names = ", ".join(quoted(self.names[index]) for index in answers)
            diagnostics.notes.append(f"Read as a table with a column for each answer: {names}.")
            return ColumnLayout(self.line, self.named.words, columns, answers=answers)
        if self.named.labels:
            columns["label"] = self._given(self.named.labels[0])
        elif self.is_label_studio:
            columns["label"] = self._label_studio_answers()
        else:
            columns["label"] = self._choose("label", diagnostics)
        return ColumnLayout(self.line, self.named.words, columns)

    def _rater(self, diagnostics: Diagnostics) -> int:
        if self.named.raters:
            return self._given(self.named.raters[0])
        best = self.candidates("rater")[0]
        if self.is_label_studio and self._keys[best] == "annotator":
            return best
        index = self._choose("rater", diagnostics)
        if self._holds_answers(index) and all(
            map(self.named.words.is_word, self._values(index)[:3])
        ):
            raise _Unclear(f"{quoted(self.names[index])} holds labels, not the names of raters.")
        if self.names[index].casefold() == "judge" and {*self._values(index)} == {"0", "1"}:
            raise _Unclear("`judge` could hold a judge's labels, or the raters' numbers.")
        return index

    def _check_one_score(self, rater: int) -> None:
        """Refuse a Langfuse export that mixes the scores of several questions."""
        if {*self._keys} >= _LANGFUSE:
            score = self._keys.index("name")
            if score != rater and len(names := sorted({*self._values(score)})) > 1:
                some = ", ".join(map(quoted, names[:5]))
                raise _Unclear(f"these are scores of several names: {some}. Export only one.")

    def _answer_columns(self) -> dict[int, Answer]:
        """The answer that each column stands for. Empty unless each answer has its own column."""
        if given := [self._given(name) for name in self.named.labels]:
            return self._named_answer_columns(given)
        labels = self.candidates("label")
        if not self.questions or (labels and self._roles[labels[0]].rank == OWN):
            return {}
        first, *others = self.questions.values()
        if rivals := [*filter(self._holds_answers, labels), *(min(group) for group in others)]:
            self._either("label", min(first), *rivals)
        if unclear := [index for index, meant in first.items() if not meant]:
            raise _Unclear(
                f"each answer has a column, but {quoted(self.names[unclear[0]])} is not yes, no "
                "or unsure. Give --label once for each column that is."
            )
        return {index: meant for index, meant in first.items() if meant}

    def _named_answer_columns(self, given: list[int]) -> dict[int, Answer]:
        options = {index: option_of(self.names[index]) for index in given}
        answers = {index: option.answer for index, option in options.items() if option}
        if len(given) == 1:
            # Read alone, `label_no` would turn every answer round, and `label_yes` lose each no.
            group = next((group for group in self.questions.values() if given[0] in group), {})
            if answers.get(given[0]) == "no" and not group:
                raise _Unclear(
                    f"a 1 under {quoted(self.names[given[0]])} could mean yes or no. Rename the "
                    "column, or add the one for yes."
                )
            answers = group if answers.get(given[0]) else {}
        elif sum(map(bool, answers.values())) < len(given):
            raise _Unclear("several label columns must each end in an answer, as label_yes does.")
        return {index: meant for index, meant in answers.items() if meant}

    def _label_studio_answers(self) -> int:
        """Find Label Studio's answer column. The user named it, and it is among the task's data."""
        free = [i for i in (*self._unknown, *self.candidates("label")) if i not in self._taken]
        free = [index for index in free if self._keys[index] not in _ABOUT_AN_ANNOTATION]
        held = list(filter(self._holds_answers, free))
        if len(held) > 1:
            self._either("label", *held)
        # A task's data is the same in each of its rows.
        tasks = self.called("id")
        varying = [index for index in free if tasks and self._varies_within(index, tasks[0])]
        if held and (held[0] in varying or (not varying and held == self.candidates("label"))):
            return held[0]
        if held and self.names[held[0]].casefold() == "choice":
            return held[0]
        raise _Unclear("it is not clear which column holds the answers yes and no.")

    def _wide(self, diagnostics: Diagnostics) -> ColumnLayout:
        if self.named.labels:
            raise _Unclear("with a column for each rater, there is no one column of labels.")
        columns = self._shared(diagnostics)
        places = [*map(self._given, self.named.raters)] or self._rater_columns(columns)
        raters = {self.names[index]: index for index in places}
        if len(raters) < len(places):
            raise _Unclear("two columns of labels have the same name. Rename one.")
        note = f"Read as a table with a column for each rater: {', '.join(map(quoted, raters))}."
        if rest := [quoted(self.names[index]) for index in self._unknown if index not in places]:
            note += f" Left out: {', '.join(rest[:10])}."
        diagnostics.notes.append(note)
        return ColumnLayout(self.line, self.named.words, columns, raters)

    def _rater_columns(self, columns: dict[str, int]) -> list[int]:
        """The columns that hold labels, if each is surely a rater's and not some yes-or-no fact."""
        places = self.unknown_with_answers()
        if self.questions:
            raise _Unclear("each answer has a column, but no column is named rater.")
        is_numbered = all(re.fullmatch(r"[VX]?[0-9]+", self.names[index]) for index in places)
        has_row_names = self._has_row_names and self.named.item is None and columns.get("item") == 0
        names = [words_of(self.names[index]) for index in places]
        are_raters = all(map(_names_a_rater, names)) and len({words[0] for words in names}) == 1
        if has_row_names and not are_raters and (is_numbered or len(places) > len(self.body)):
            raise _Unclear("the rows could be items, or they could be raters.")
        # Fewer than two raters have nobody to agree with.
        is_pair = len(places) == 2 and len({*map(self._is_in_words, places)}) == 1
        has_fact = any(_NO_RATER.fullmatch(word) for words in names for word in words)
        if has_fact or not (are_raters or is_pair):
            some = ", ".join(quoted(self.names[index]) for index in places[:_COLUMNS_SHOWN])
            raise _Unclear(f"it is not clear whether each of these columns is a rater: {some}.")
        return places

    def _is_in_words(self, index: int) -> bool:
        return any(
            self.named.words.is_word(cell) or cell == UNCOMPUTED for cell in self._values(index)
        )


def _names_a_rater(words: list[str]) -> bool:
    """Whether a heading names a rater: `rater1`, `R2` or `coder_b`, but not `rater1_sure`."""
    if len(words) != 2:
        return False
    role = role_of(words[0])
    return words[0] == "r" or (role is not None and role.name == "rater")
