"""Turns delimited text, JSON Lines or a JSON array into a table of cells."""

import csv
import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from statistics import median_low

from annotation.labelfiles.columns import HEADER_WITHIN, MAX_COLUMNS
from annotation.labelfiles.layout import NamedColumns, likeness, role_of
from annotation.labelfiles.rows import NO_SHEET, CellTable, Diagnostics, Line
from annotation.labelfiles.writing import guarded

_SEPARATORS = ",;\t| "
_DECLARED = re.compile(r'\s*"?sep=(.)"?[,;\t ]*(?=[\r\n])', re.IGNORECASE)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# What can stand between two rows: an array's signs, a comment, or the fence around pasted text.
_BETWEEN = re.compile(r"(?:[\s,\[\]\ufeff]++|(?:#|//|```)[^\n]*+)*+")
# Numbers stay as they are written, and an object is its pairs, so a repeated key shows.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, object_pairs_hook=tuple)
_Pairs = tuple[tuple[str, object], ...]


def read_delimited(text: str, diagnostics: Diagnostics) -> CellTable:
    """Split text into rows and cells, using the separator that gives the best header."""
    declared = _DECLARED.match(text)
    if declared and declared[1] not in '"\r':
        separator = declared[1]
        # Its line stays, blank, so that the others keep their numbers.
        text = re.sub(r"[^\r\n]", "", declared[0]) + text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda each: _fit(text[:200_000], each))
    try:
        return CellTable(_split(text, separator, diagnostics))
    except _BadQuote:
        # Some programs pad their columns, also after a closing quote.
        tight = re.sub(rf'" +(?=[{re.escape(separator)}\r\n]|\Z)', '"', text)
    try:
        return CellTable(_split(tight, separator, diagnostics))
    except _BadQuote as error:
        raise diagnostics.error(
            "a cell that begins with a quotation mark does not end with one, or is over 128 KB. "
            'Close it, and write a quotation mark within it as "".',
            f"line {error.args[0]}",
        ) from None


class _BadQuote(Exception):
    """A quoted cell is not closed. The argument is the line on which its row begins."""


def _split(text: str, separator: str, diagnostics: Diagnostics) -> list[Line]:
    lines: list[Line] = []
    for line in _lines(text, separator, strict=True):
        lines.append(line)
        diagnostics.check_size(len(lines))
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
    """Score a separator: first by how well it gives a header, then by how many cells a row has."""
    # A title such as "Label by item and rater" must not make the space win.
    if separator == " " and re.search(r"[,;\t|]", text):
        return 0, 0
    lines: list[Line] = []
    with suppress(_BadQuote):
        lines.extend(islice(_lines(text, separator, strict=False), HEADER_WITHIN))
    if not lines:
        return 0, 0
    return max(likeness(line.cells) for line in lines), median_low(len(x.cells) for x in lines)


def read_json_lines(text: str, named: NamedColumns, diagnostics: Diagnostics) -> CellTable:
    """Turn JSON objects into a table whose header is their keys."""
    records: list[tuple[int, dict[str, str]]] = []
    for number, pairs in _objects(re.sub(r"\r\n?", "\n", text), diagnostics):
        records.append((number, _record(pairs, named, f"line {number}", diagnostics)))
        diagnostics.check_size(len(records))
    if not records:
        return CellTable([])
    keys = list({key: None for _, record in records for key in record})
    if len(keys) > MAX_COLUMNS:
        keys = [key for key in keys if _is_read(key, named)]
    if len(keys) > MAX_COLUMNS:
        raise diagnostics.error("spells its keys in too many ways. Use item, rater and label.")
    diagnostics.check_size(len(records) * len(keys) // 50)
    # pandas writes a whole array on one line, which would be the place of every row.
    is_one_line = len(records) > 1 and records[0][0] == records[-1][0]
    rows = [
        Line(row if is_one_line else number, [record.get(key, "") for key in keys])
        for row, (number, record) in enumerate(records, 1)
    ]
    header = Line(rows[0].number, [_UNSTORABLE.sub("\ufffd", key) for key in keys])
    return CellTable([header, *rows] if keys else [], NO_SHEET if is_one_line else None)


def _objects(text: str, diagnostics: Diagnostics) -> Iterator[tuple[int, _Pairs]]:
    """Yield each object with the line on which it begins."""
    number, counted, end = 1, 0, 0
    while (between := _BETWEEN.match(text, end)) and (at := between.end()) < len(text):
        number, counted = number + text.count("\n", counted, at), at
        try:
            pairs, end = _DECODER.raw_decode(text, at)
        except (ValueError, RecursionError):
            pairs = None
        if not isinstance(pairs, tuple):
            raise diagnostics.error(
                "this is not a JSON object. Write one for each label, as in "
                '{"item": "a1", "rater": "first", "label": "yes"}.',
                f"line {number}",
            )
        yield number, pairs


def _record(
    pairs: _Pairs, named: NamedColumns, place: str, diagnostics: Diagnostics
) -> dict[str, str]:
    record: dict[str, str] = {}
    for key, value in pairs:
        is_many = key in record or isinstance(value, list | tuple)
        # As a cell of our CSV, so that an apostrophe of the text's own is not taken off.
        record[key] = "" if value is None or is_many else guarded(str(value))
        if is_many and _is_read(key, named):
            raise diagnostics.error(
                f"`{key}` has several values. Write one flat object for each label. In pandas, "
                'that is to_json(orient="records").',
                place,
            )
        if _UNSTORABLE.search(record[key]):
            if _is_read(key, named):
                raise diagnostics.error(
                    f"`{key}` holds a NUL or half a character. Remove it.", place
                )
            record[key] = ""
    return record


def _is_read(key: str, named: NamedColumns) -> bool:
    if key.casefold() in map(str.casefold, named.headings):
        return True
    return (role := role_of(key)) is not None and role.name not in named.by_role
