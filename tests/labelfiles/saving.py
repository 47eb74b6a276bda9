"""Saves rows as spreadsheets do."""

import csv
import io
import zipfile
from pathlib import Path

from openpyxl import Workbook

from annotation.labelfiles import parse_labels

# Made up: see README.md.
SAMPLE = Path(__file__).with_name("labels.csv")
HEADER = ["item", "rater", "label"]


def as_text(rows, separator=",", ending="\n", quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(rows)
    return text.getvalue()


def as_workbook(change=None, **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if change:
        change(book)
    book.save(data := io.BytesIO())
    return data.getvalue()


def with_sheet_xml(workbook, change):
    """The workbook with its first sheet's XML changed."""
    data = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook)) as old,
        zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            part = old.read(name)
            new.writestr(name, change(part) if name.endswith("sheet1.xml") else part)
    return data.getvalue()


def parse(data):
    return parse_labels(data.encode() if isinstance(data, str) else data, "labels")


def triples(file):
    return [(row.item, row.rater, row.label) for row in file.rows]
