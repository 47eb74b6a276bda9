"""A table as every format gets it: words for people, and the same rows as numbers for CSV."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec

from app.sweeps.reports.means import MeanEstimate
from app.sweeps.reports.measures import HEADINGS
from app.sweeps.reports.render import number_format
from engine.fold import LOST_TURNS_LIMIT

# Control codes, marks that break a line or reorder the text around them, and what XML forbids.
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")

Record = dict[str, Any]


@dataclass(frozen=True)
class TableCell:
    text: str
    interval: str = ""
    # For an incomplete figure: its coverage, and its worst and best case.
    gap: str = ""
    # The filters that list the episodes behind it.
    episodes: dict[str, str] | None = None
    is_strong: bool = False

    @property
    def line(self) -> str:
        return " ".join(filter(None, [self.text, self.interval, self.gap and f"({self.gap})"]))


@dataclass(frozen=True)
class ReportTable:
    name: str
    title: str
    about: str
    head: list[str]
    # How many columns, from the left, hold words and not numbers.
    labels: int = 2
    rows: list[list[TableCell]] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)


def escape_invisible(text: str) -> str:
    """On one line, with an escape in place of each sign that would act and not show."""
    return _UNSEEN.sub(lambda found: ascii(found[0])[1:-1], text)


def entry_of(
    name: str, figure: MeanEstimate, episodes: dict[str, str] | None, *, interval: bool = True
) -> TableCell:
    _, unit, done = HEADINGS[name]
    if not figure.known and (figure.worst is None or not figure.total):
        return TableCell("unknown" if figure.total else number_format.NO_VALUE)
    return TableCell(
        number_format.NO_VALUE
        if figure.value is None
        else number_format.format_number(figure.value, unit),
        number_format.interval(figure, unit) if interval else "",
        number_format.coverage(figure, unit, done),
        episodes,
    )


def flag_lost_turns(entry: TableCell, episodes: int) -> TableCell:
    """For a CCE. `episodes` counts those behind it that lost many turns."""
    if not episodes:
        return entry
    flag = f"over {LOST_TURNS_LIMIT:.0%} lost turns in {episodes:,}"
    return replace(entry, gap="; ".join(filter(None, [entry.gap, flag])))


def columns_of(name: str, figure: msgspec.Struct) -> Record:
    parts = msgspec.structs.asdict(figure)
    return {name if part == "value" else f"{name}_{part}": found for part, found in parts.items()}
