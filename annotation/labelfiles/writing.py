"""Writes labels as JSON Lines, or as CSV in which a spreadsheet finds no formulas."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping
from datetime import datetime

# A spreadsheet may skip white space before a formula, and takes full-width signs for the plain.
# Text that already begins with apostrophes before one of these gets one more, so that taking one
# off always gives the text back.
_FORMULA = re.compile(r"'*[\s=+\-@\uff1d\uff0b\uff0d\uff20]")


def write_csv(rows: Iterable[Mapping[str, object]]) -> bytes:
    """Write CSV as UTF-8 with a byte-order mark. Without one, Excel uses the system's code page."""
    rows = list(rows)
    columns = list({name: None for row in rows for name in row}) or ["item", "rater", "label"]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(name)) for name in columns] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def write_jsonl(rows: Iterable[Mapping[str, object]]) -> bytes:
    lines = (json.dumps(dict(row), ensure_ascii=False, default=_plain) + "\n" for row in rows)
    return "".join(lines).encode()


def guarded(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet could run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    """Remove the apostrophe that `guarded` added."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _cell(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case int() | float():
            return str(value)
    return guarded(_plain(value))


def _plain(value: object) -> str:
    return value.isoformat() if isinstance(value, datetime) else str(value)
