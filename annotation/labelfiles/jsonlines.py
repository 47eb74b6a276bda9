"""Lays JSON Lines out as a table, whose header is the keys."""

import json
import re

from annotation.labelfiles.columns import role_of
from annotation.labelfiles.rows import Line, Remarks, Table
from annotation.labelfiles.writing import guarded

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def read_json_lines(text: str, remarks: Remarks) -> Table:
    records: dict[int, dict[str, str]] = {}
    # Not `splitlines`, which also splits at characters that a JSON string may hold.
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        # An array with an object a line reads the same, and so does text pasted in a code fence.
        line = line.strip().lstrip("\ufeff[").rstrip(",]")
        if line and not line.startswith(("#", "//", "```")):
            records[number] = _record(line, f"line {number}", remarks)
            remarks.check_size(len(records))
    if not records:
        return Table([])
    keys = list({key: None for record in records.values() for key in record})
    if len(keys) > 50:
        raise remarks.error("spells its keys in too many ways. Use item, rater and label.")
    rows = [Line(n, [record.get(key, "") for key in keys]) for n, record in records.items()]
    return Table([Line(rows[0].number, keys), *rows])


def _record(line: str, place: str, remarks: Remarks) -> dict[str, str]:
    try:
        # Numbers stay as they are written, and an object is its pairs, so a repeated key shows.
        pairs = json.loads(line, parse_int=str, parse_float=str, object_pairs_hook=tuple)
    except (ValueError, RecursionError):
        pairs = None
    if not isinstance(pairs, tuple):
        raise remarks.error(
            "this is not a JSON object. Put each label on a line of its own, as in "
            '{"item": "a1", "rater": "first", "label": "yes"}.',
            place,
        )
    record: dict[str, str] = {}
    for key, value in pairs:
        if role_of(key) is None:
            continue
        if key in record or isinstance(value, list | tuple):
            raise remarks.error(f"`{key}` has several values. Give it one.", place)
        # As a cell of our CSV, so that an apostrophe of the text's own is not taken off.
        record[key] = "" if value is None else guarded(str(value))
        if _UNSTORABLE.search(record[key]):
            raise remarks.error(f"`{key}` holds a NUL or half a character. Remove it.", place)
    return record
