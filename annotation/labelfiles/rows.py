"""The records of the label file reader: tables, labels, and messages for the user."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from annotation.study import Answer
from engine.errors import InputError

MAX_ROWS = 200_000
# In place of a sheet's name, for rows that are counted and have no line of their own.
NO_SHEET = ""
_SHOWN = 5


@dataclass(frozen=True, slots=True)
class FileLabel:
    """One rater's label on one item, and where in the file it is."""

    item: str
    rater: str
    label: Answer
    # From 1: the line of a text file, or the row of `sheet`.
    line: int
    episode: str | None = None
    action: int | None = None
    given_by: Literal["person", "model"] | None = None
    note: str | None = None
    time: datetime | None = None
    sheet: str | None = None
    # In a study's export: sample, check or settlement.
    kind: str | None = None
    # The version that the rater read.
    guideline: str | None = None

    @property
    def place(self) -> str:
        return place_of(self.line, self.sheet)


@dataclass(frozen=True)
class LabelFile:
    """A parsed label file. `rows` has one label for each rater and item."""

    rows: list[FileLabel]
    # Rows that name an item and a rater, and give no label.
    empty: int
    # Sentences for the user: all that was left out, or read in one of several possible ways.
    notes: list[str]


class Line(NamedTuple):
    number: int
    cells: list[str]


class CellTable(NamedTuple):
    """A text file, or one sheet, without its blank rows."""

    lines: list[Line]
    sheet: str | None = None


@dataclass
class Diagnostics:
    """Collects a file's problems and notes, so that the user can fix them all at once."""

    name: str
    # False for a study's own export, which is as large as the study.
    is_limited: bool = True
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    # The places of rows, by what was done with them.
    tallies: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def error(self, why: str, place: str | None = None) -> InputError:
        return InputError(f"{self.name}, {place}: {why}" if place else f"{self.name} {why}")

    def problem(self, why: str, place: str) -> None:
        self.problems.append(str(self.error(why, place)))

    def raise_problems(self) -> None:
        if self.problems:
            more = len(self.problems) - _SHOWN
            rest = [f"And {more:,} more."] if more > 0 else []
            raise InputError("\n".join(self.problems[:_SHOWN] + rest))

    def check_size(self, rows: int) -> None:
        if rows > MAX_ROWS and self.is_limited:
            raise self.error(f"is over the limit of {MAX_ROWS:,} rows.")

    def sentences(self) -> list[str]:
        return list(dict.fromkeys(self.notes)) + [
            f"{what}: {len(places):,} ({'; '.join(places[:3])}{'; …' * (len(places) > 3)})."
            for what, places in self.tallies.items()
        ]


def place_of(line: int, sheet: str | None) -> str:
    """A row's position in words, such as `line 3`."""
    if sheet is None:
        return f"line {line}"
    return f"row {line}" if sheet == NO_SHEET else f"sheet {quoted(sheet)}, row {line}"


def quoted(text: str) -> str:
    """The user's text for a message: on one line, shortened, and in backticks."""
    line = text.replace("\r", "\\r").replace("\n", "\\n")
    return f"`{line[:60]}{'…' * (len(line) > 60)}`"
