"""Lays JSON Lines, or a JSON array of rows, out as a table whose header is the keys."""

import json
import re
from collections.abc import Iterator

from annotation.labelfiles.columns import MAX_COLUMNS
from annotation.labelfiles.headings import role_of
from annotation.labelfiles.layout import NamedColumns
from annotation.labelfiles.rows import NO_SHEET, Line, Remarks, Table
from annotation.labelfiles.writing import guarded

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# What can stand between two rows: an array's signs, a comment, or the fence around pasted text.
_BETWEEN = re.compile(r"(?:[\s,\[\]\ufeff]++|(?:#|//|```)[^\n]*+)*+")
# Numbers stay as they are written, and an object is its pairs, so a repeated key shows.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, object_pairs_hook=tuple)

_Pairs = tuple[tuple[str, object], ...]


def read_json_lines(text: str, named: NamedColumns, remarks: Remarks) -> Table:
    records: list[tuple[int, dict[str, str]]] = []
    for number, pairs in _objects(re.sub(r"\r\n?", "\n", text), remarks):
        records.append((number, _record(pairs, named, f"line {number}", remarks)))
        remarks.check_size(len(records))
    if not records:
        return Table([])
    keys = list({key: None for _, record in records for key in record})
    if len(keys) > MAX_COLUMNS:
        keys = [key for key in keys if _is_read(key, named)]
    if len(keys) > MAX_COLUMNS:
        raise remarks.error("spells its keys in too many ways. Use item, rater and label.")
    remarks.check_size(len(records) * len(keys) // 50)
    # pandas writes a whole array on one line, which would be the place of every row.
    is_one_line = len(records) > 1 and records[0][0] == records[-1][0]
    rows = [
        Line(row if is_one_line else number, [record.get(key, "") for key in keys])
        for row, (number, record) in enumerate(records, 1)
    ]
    header = Line(rows[0].number, [_UNSTORABLE.sub("\ufffd", key) for key in keys])
    return Table([header, *rows] if keys else [], NO_SHEET if is_one_line else None)


def _objects(text: str, remarks: Remarks) -> Iterator[tuple[int, _Pairs]]:
    """Each with the line on which it begins."""
    number, counted, end = 1, 0, 0
    while (between := _BETWEEN.match(text, end)) and (at := between.end()) < len(text):
        number, counted = number + text.count("\n", counted, at), at
        try:
            pairs, end = _DECODER.raw_decode(text, at)
        except (ValueError, RecursionError):
            pairs = None
        if not isinstance(pairs, tuple):
            raise remarks.error(
                "this is not a JSON object. Write one for each label, as in "
                '{"item": "a1", "rater": "first", "label": "yes"}.',
                f"line {number}",
            )
        yield number, pairs


def _record(pairs: _Pairs, named: NamedColumns, place: str, remarks: Remarks) -> dict[str, str]:
    record: dict[str, str] = {}
    for key, value in pairs:
        is_many = key in record or isinstance(value, list | tuple)
        # As a cell of our CSV, so that an apostrophe of the text's own is not taken off.
        record[key] = "" if value is None or is_many else guarded(str(value))
        if is_many and _is_read(key, named):
            raise remarks.error(
                f"`{key}` has several values. Write one flat object for each label. In pandas, "
                'that is to_json(orient="records").',
                place,
            )
        if _UNSTORABLE.search(record[key]):
            if _is_read(key, named):
                raise remarks.error(f"`{key}` holds a NUL or half a character. Remove it.", place)
            record[key] = ""
    return record


def _is_read(key: str, named: NamedColumns) -> bool:
    if key.casefold() in map(str.casefold, named.headings):
        return True
    return (role := role_of(key)) is not None and role.name not in named.by_role
