"""Reads a label file whole, or not at all. Its content says which kind it is, not its name."""

import re
from pathlib import Path

from annotation.labelfiles.body import EMPTY, read_body
from annotation.labelfiles.columns import find_layout, why_no_layout
from annotation.labelfiles.decoding import decode
from annotation.labelfiles.delimited import read_delimited
from annotation.labelfiles.jsonlines import read_json_lines
from annotation.labelfiles.reconciling import reconcile
from annotation.labelfiles.rows import LabelFile, LabelRow, Remarks, Table, place_of, quoted
from annotation.labelfiles.workbook import read_workbook
from engine.errors import InputError

MAX_BYTES = 20_000_000


def read_label_file(path: Path | str) -> LabelFile:
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    return parse_labels(data, str(path))


def parse_labels(data: bytes, name: str) -> LabelFile:
    """`name` is what errors call the file."""
    remarks = Remarks(name)
    tables = [table for table in _tables(data, remarks) if table.lines]
    if not tables:
        raise remarks.error("is empty. It needs the columns item, rater and label.")
    layouts = [find_layout(table, remarks) for table in tables]
    known = next(filter(None, layouts), None)
    if known is None:
        raise remarks.error(*why_no_layout(tables[0]))
    rows: list[LabelRow] = []
    for table, layout in zip(tables, layouts, strict=True):
        if layout:
            for row in read_body(table, layout, remarks):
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


def _tables(data: bytes, remarks: Remarks) -> list[Table]:
    if len(data) > MAX_BYTES:
        raise remarks.error(f"is over the limit of {MAX_BYTES // 10**6} MB.")
    if data.startswith(b"PK\x03\x04"):
        return read_workbook(data, remarks)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise remarks.error(
            "is an old .xls workbook, or has a password. Save it as xlsx or CSV, with no password."
        )
    text = decode(data, remarks)
    if re.match(r"\s*+((#|//|```)[^\r\n]*+\s*+)*+(\[\s*+)?\{", text):
        return [read_json_lines(text, remarks)]
    if re.match(r"\s*<(\?xml|!doctype|html|table)", text, re.IGNORECASE):
        raise remarks.error("is a web page or XML. Open it in a spreadsheet, and save it as xlsx.")
    return [read_delimited(text, remarks)]
