"""Reads a label file whole, or not at all. Its content says which kind it is, not its name."""

import re
from pathlib import Path

from annotation.labelfiles.body import EMPTY, read_body
from annotation.labelfiles.columns import find_layout, no_layout
from annotation.labelfiles.delimited import read_delimited
from annotation.labelfiles.jsonlines import read_json_lines
from annotation.labelfiles.layout import NamedColumns
from annotation.labelfiles.reconciling import reconcile
from annotation.labelfiles.rows import LabelFile, LabelRow, Remarks, Table, place_of, quoted
from annotation.labelfiles.workbook import read_workbook
from engine.errors import InputError
from engine.userfiles import decode_text

MAX_BYTES = 20_000_000

_NONE_NAMED = NamedColumns()
# How a study's export begins, as CSV and as JSON Lines.
_OWN_EXPORT = re.compile(
    rb"\xef\xbb\xbfitem,rater,label,given_by,time,|"
    rb'\{"item": [^\n]{1,2000}"given_by": "\w+", "time": '
)


def read_label_file(path: Path | str, named: NamedColumns = _NONE_NAMED) -> LabelFile:
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
            if _OWN_EXPORT.match(data):
                data += file.read()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    return parse_labels(data, str(path), named)


def parse_labels(data: bytes, name: str, named: NamedColumns = _NONE_NAMED) -> LabelFile:
    """`name` is what errors call the file, and `named` has the columns that the user named."""
    remarks = Remarks(name, is_limited=not _OWN_EXPORT.match(data))
    tables = [table for table in _tables(data, named, remarks) if table.lines]
    if not tables:
        raise remarks.error("is empty. It needs the columns item, rater and label.")
    layouts = [find_layout(table, named, remarks) for table in tables]
    known = next(filter(None, layouts), None)
    if known is None:
        raise no_layout(tables[0], named, remarks)
    rows: list[LabelRow] = []
    for table, layout in zip(tables, layouts, strict=True):
        if layout:
            for row in read_body(table, layout, named, remarks):
                rows.append(row)
                remarks.check_size(len(rows))
        elif all(map(known.has_label, table.lines[-3:])) and len(table.lines) > 3:
            why = "this sheet seems to hold labels, but has no header. Add one, or hide the sheet."
            remarks.problem(why, place_of(table.lines[0].number, table.sheet))
        else:
            sheet = quoted(table.sheet or "")
            remarks.notes.append(f"Sheet {sheet} has no item, rater and label, and was left out.")
    rows = reconcile(rows, remarks)
    remarks.raise_problems()
    empty = len(remarks.tallies.get(EMPTY, []))
    if not rows:
        where = f"all {empty:,} label cells are empty" if empty else "nothing is under its header"
        raise remarks.error(f"holds no labels: {where}.")
    return LabelFile(rows, empty, remarks.sentences())


def _tables(data: bytes, named: NamedColumns, remarks: Remarks) -> list[Table]:
    if len(data) > MAX_BYTES and remarks.is_limited:
        raise remarks.error(f"is over the limit of {MAX_BYTES // 10**6} MB.")
    if data.startswith(b"PK\x03\x04"):
        return read_workbook(data, remarks)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise remarks.error(
            "is an old .xls workbook, or has a password. Save it as xlsx or CSV, with no password."
        )
    text, note = decode_text(data, remarks.name)
    if note:
        remarks.notes.append(note)
    if re.match(r"\s*+((#|//|```)[^\r\n]*+\s*+)*+(\[\s*+)?\{", text):
        return [read_json_lines(text, named, remarks)]
    if re.match(r"\s*<(\?xml|!doctype|html|table)", text, re.IGNORECASE):
        raise remarks.error("is a web page or XML. Open it in a spreadsheet, and save it as xlsx.")
    return [read_delimited(text, remarks)]
