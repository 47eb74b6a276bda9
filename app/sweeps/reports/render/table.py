"""A report's table, as every format gets it: text for people, and numbers for CSV."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec

from app.sweeps.reports.means import MeanEstimate
from app.sweeps.reports.measures import Measure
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
        return number_format.on_one_line(self.text, self.interval, self.gap)


@dataclass(frozen=True)
class ReportTable:
    """A table: `rows` holds its cells as text, and `records` its rows for CSV."""

    name: str
    title: str
    # The explanation under the table.
    about: str
    head: list[str]
    # How many columns, from the left, hold words and not numbers.
    labels: int = 2
    rows: list[list[TableCell]] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)


def escape_invisible(text: str) -> str:
    """Escape each character that would not be shown, so that the text stays on one line."""
    return _UNSEEN.sub(lambda found: ascii(found[0])[1:-1], text)


def cell_of(measure: Measure, figure: MeanEstimate, episodes: dict[str, str] | None) -> TableCell:
    """Return the cell for a measure's figure. `episodes` holds the filters of its link."""
    unit = measure.unit
    if not figure.known and (figure.worst is None or not figure.total):
        return TableCell("unknown" if figure.total else number_format.NO_VALUE)
    return TableCell(
        number_format.format_number(figure.value, unit),
        number_format.interval(figure, unit) if measure.shows_interval else "",
        number_format.coverage(figure, unit, measure.counted_as),
        episodes,
    )


def flag_lost_turns(cell: TableCell, episodes: int) -> TableCell:
    """Add a warning to a cell of CCE, if any of its `episodes` lost many turns."""
    if not episodes:
        return cell
    flag = f"over {LOST_TURNS_LIMIT:.0%} lost turns in {episodes:,}"
    return replace(cell, gap="; ".join(filter(None, [cell.gap, flag])))


def columns_of(name: str, figure: msgspec.Struct) -> Record:
    """Return the CSV columns of a mean or a difference, such as `cce` and `cce_low`."""
    parts = msgspec.structs.asdict(figure)
    return {name if part == "value" else f"{name}_{part}": found for part, found in parts.items()}
