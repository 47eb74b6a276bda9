"""Parses one cell: an id, a label, who gave it, or a time."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from math import isclose
from typing import Literal

from annotation.labelfiles.rows import quoted
from annotation.labelfiles.workbook import UNCOMPUTED
from annotation.labelfiles.writing import unguarded
from annotation.questions import UNSURE, YES_OR_NO
from annotation.study import Answer

# Excel writes TRUE and FALSE in the language of its menus.
_WORDS: dict[Answer, str] = {
    "yes": "yes|y|true|t|1|wahr|vrai|verdadero|verdadeiro|vero|waar",
    "no": "no|n|false|f|0|falsch|faux|falso|onwaar",
    "unsure": "unsure|u|?|not sure|uncertain|unclear|maybe|don't know|don\u2019t know",
}
_ANSWERS = {word: answer for answer, words in _WORDS.items() for word in words.split("|")}
_WRITTEN = {"yes", "y", "no", "n", *_WORDS["unsure"].split("|")}
# What R, pandas, SQL and Excel write for a missing value.
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "<na>"}
_GIVERS: dict[str, Literal["person", "model"]] = {
    "person": "person",
    "people": "person",
    "human": "person",
    "model": "model",
    "llm": "model",
    "ai": "model",
}
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060"))
# Not three zeros: 1.000 may be a thousand.
_WHOLE = re.compile(r"([0-9]+)[.,]00?")
_POWER = re.compile(r"([0-9])(?:[.,]|(?=e))([0-9]*)e\+([0-9]{1,3})", re.IGNORECASE)
_ROUNDED = re.compile(r"[0-9]([.,][0-9]+)?e\+[0-9]+", re.IGNORECASE)
_SHEET_ERROR = re.compile(r"#(REF!|VALUE!|NAME\?|DIV/0!|NUM!|N/A|#+)")


class BadCell(Exception):
    """A cell cannot be used. The message says why, and how to fix it."""


def clean_cell(cell: str) -> str:
    """Remove invisible characters, extra spaces, and the formatting that a spreadsheet adds."""
    text = unguarded(cell)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    text = " ".join(text.split())
    if text.startswith('="') and text.endswith('"') and text.count('"') == 2 and cell[0] != "'":
        return text[2:-1]
    if (power := _POWER.fullmatch(text)) and len(power[2]) >= (places := int(power[3])):
        # Every digit is there, as NumPy writes them. A spreadsheet's 1.23E+11 has lost some.
        return text if power[2][places:].strip("0") else power[1] + power[2][:places]
    return whole[1] if (whole := _WHOLE.fullmatch(text)) else text


def identifier(cell: str, what: str) -> str:
    """Parse an id. `what` names it in errors: item, rater or episode."""
    text = clean_cell(cell)
    _check_computed(cell, what)
    if re.search(r"[\r\n]", cell.strip()):
        raise BadCell(
            f"the {what} {quoted(cell)} runs over lines. Look for a stray quotation mark."
        )
    if _ROUNDED.fullmatch(text) or _SHEET_ERROR.fullmatch(text):
        raise BadCell(
            f"a spreadsheet has turned the {what} into {quoted(text)}. "
            "Format the column as text, and put the ids in again."
        )
    # `NA` can be a rater's initials, but is no item.
    return "" if what != "rater" and is_missing(cell) else text


def is_made_number(cell: str, original: str) -> bool:
    """Whether the cell is the number that a spreadsheet makes of an id such as 0012 or 123456e7."""
    try:
        return isclose(float(clean_cell(cell).replace(",", ".")), float(original), rel_tol=0.01)
    except ValueError:
        return False


def is_answer(cell: str) -> bool:
    return _word(cell) in _ANSWERS


def is_word(cell: str) -> bool:
    """Whether it is an answer as a person writes it, and not a 0, a 1, true or false."""
    return _word(cell) in _WRITTEN


def is_no(cell: str) -> bool:
    return bool(cell) and _ANSWERS.get(_word(cell)) == "no"


def is_missing(cell: str) -> bool:
    return clean_cell(cell).casefold() in _MISSING


def answer(cell: str) -> Answer:
    return AnswerWords().read(cell)


@dataclass(frozen=True)
class AnswerWords:
    """Reads the labels of a question with these answers, which come before the usual words."""

    answers: tuple[str, ...] = YES_OR_NO

    def is_answer(self, cell: str) -> bool:
        return bool(self._own(cell)) or _ANSWERS.get(_word(cell)) in self._usual

    def is_word(self, cell: str) -> bool:
        return is_word(cell) or (bool(self._own(cell)) and not _word(cell).isdigit())

    def is_missing(self, cell: str) -> bool:
        return is_missing(cell) and not self._own(cell)

    def read(self, cell: str) -> Answer:
        _check_computed(cell, "label")
        if not self.is_answer(cell):
            raise BadCell(
                f"the label {quoted(clean_cell(cell))} is unclear. Write "
                f"{', '.join(self.answers)} or unsure, or nothing."
            )
        return self._own(cell) or _ANSWERS[_word(cell)]

    @property
    def _usual(self) -> tuple[str, ...]:
        """With other answers, a 1 or a 0 could as well number one of those."""
        return (*YES_OR_NO, UNSURE) if self.answers == YES_OR_NO else (UNSURE,)

    def _own(self, cell: str) -> str | None:
        return _by_word(self.answers).get(_word(cell))


@cache
def _by_word(answers: tuple[str, ...]) -> dict[str, str]:
    return {_word(answer): answer for answer in answers}


def marked_answer(marks: list[tuple[Answer, str]]) -> Answer | None:
    """The answer of a row in which each answer has a cell. None if no cell is marked."""
    filled = [(meant, cell) for meant, cell in marks if not is_missing(cell)]
    if len(filled) == 1:
        # Potato fills only the chosen cell, with the answer itself or with its number.
        meant, cell = filled[0]
        if _word(cell) == meant or re.fullmatch("[1-9]", _word(cell)):
            return meant
    if any(answer(cell) == "unsure" and meant != "unsure" for meant, cell in filled):
        raise BadCell("this row's marks are unclear. Write 1 under the answer that was given.")
    chosen = {meant for meant, cell in filled if answer(cell) != "no"}
    if len(chosen) > 1:
        raise BadCell(f"this row is marked both {' and '.join(sorted(chosen))}. Leave one mark.")
    return chosen.pop() if chosen else None


def giver(cell: str) -> Literal["person", "model"] | None:
    if is_missing(cell):
        return None
    if found := _GIVERS.get(_word(cell)):
        return found
    raise BadCell(f"`given_by` is {quoted(clean_cell(cell))}. Write person or model.")


def moment(cell: str) -> datetime | None:
    """Parse an ISO 8601 time, in UTC by default. Other forms, like 01/02/2026, are ambiguous."""
    try:
        found = datetime.fromisoformat(clean_cell(cell))
        return found.astimezone(UTC) if found.tzinfo else found.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def _word(cell: str) -> str:
    return unicodedata.normalize("NFKC", clean_cell(cell)).casefold().strip("'").rstrip(".!")


def _check_computed(cell: str, what: str) -> None:
    if cell == UNCOMPUTED:
        raise BadCell(
            f"the {what} is a formula with no saved value. Open the file in a spreadsheet and "
            "save it first. In LibreOffice, press Ctrl+Shift+F9 before you save."
        )
