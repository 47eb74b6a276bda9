"""Splits text into rows and cells, by the separator under which it has a header."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from statistics import median_low

from annotation.labelfiles.columns import HEADER_WITHIN
from annotation.labelfiles.headings import likeness
from annotation.labelfiles.rows import Line, Remarks, Table

_SEPARATORS = ",;\t| "
_DECLARED = re.compile(r'\s*"?sep=(.)"?[,;\t ]*(?=[\r\n])', re.IGNORECASE)


def read_delimited(text: str, remarks: Remarks) -> Table:
    declared = _DECLARED.match(text)
    if declared and declared[1] not in '"\r':
        separator = declared[1]
        # Its line stays, blank, so that the others keep their numbers.
        text = re.sub(r"[^\r\n]", "", declared[0]) + text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda each: _fit(text[:200_000], each))
    try:
        return Table(_split(text, separator, remarks))
    except _BadQuote:
        # Some programs pad their columns, also after a closing quote.
        tight = re.sub(rf'" +(?=[{re.escape(separator)}\r\n]|\Z)', '"', text)
    try:
        return Table(_split(tight, separator, remarks))
    except _BadQuote as error:
        raise remarks.error(
            "a cell that begins with a quotation mark does not end with one, or is over 128 KB. "
            'Close it, and write a quotation mark within it as "".',
            f"line {error.args[0]}",
        ) from None


class _BadQuote(Exception):
    """Its argument is the line on which the row begins."""


def _split(text: str, separator: str, remarks: Remarks) -> list[Line]:
    lines: list[Line] = []
    for line in _lines(text, separator, strict=True):
        lines.append(line)
        remarks.check_size(len(lines))
    return lines


def _lines(text: str, separator: str, *, strict: bool) -> Iterator[Line]:
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)
    number = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield Line(number, cells)
            number = reader.line_num + 1
    except csv.Error:
        raise _BadQuote(number) from None


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How well a header is named under this separator, and then how many cells a row has."""
    # A title such as "Label by item and rater" must not make the space win.
    if separator == " " and re.search(r"[,;\t|]", text):
        return 0, 0
    lines: list[Line] = []
    with suppress(_BadQuote):
        lines.extend(islice(_lines(text, separator, strict=False), HEADER_WITHIN))
    if not lines:
        return 0, 0
    return max(likeness(line.cells) for line in lines), median_low(len(x.cells) for x in lines)
