"""Reads a label file completely or not at all. Its format is detected from its content."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from annotation.labelfiles.body import EMPTY, read_body
from annotation.labelfiles.columns import find_layout, no_layout
from annotation.labelfiles.layout import NamedColumns
from annotation.labelfiles.rows import (
    CellTable,
    Diagnostics,
    FileLabel,
    LabelFile,
    place_of,
    quoted,
)
from annotation.labelfiles.text_formats import read_delimited, read_json_lines
from annotation.labelfiles.workbook import read_workbook
from engine.errors import InputError
from engine.userfiles import decode_text

MAX_BYTES = 20_000_000
_NONE_NAMED = NamedColumns()
_REPEATED = "Labels given twice, counted once"
# How a study's export begins, as CSV and as JSON Lines.
_OWN_EXPORT = re.compile(
    rb"\xef\xbb\xbfitem,rater,label,given_by,time,|"
    rb'\{"item": [^\n]{1,2000}"given_by": "\w+", "time": '
)


def read_label_file(path: Path | str, named: NamedColumns = _NONE_NAMED) -> LabelFile:
    """Read a CSV, xlsx or JSON file of labels. `named` has the columns that the user named."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
            if _OWN_EXPORT.match(data):
                data += file.read()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    return parse_labels(data, str(path), named)


def parse_labels(data: bytes, name: str, named: NamedColumns = _NONE_NAMED) -> LabelFile:
    """Parse a file's bytes, or raise InputError. `name` is what errors call the file."""
    diagnostics = Diagnostics(name, is_limited=not _OWN_EXPORT.match(data))
    tables = [table for table in _tables(data, named, diagnostics) if table.lines]
    if not tables:
        raise diagnostics.error("is empty. It needs the columns item, rater and label.")
    layouts = [find_layout(table, named, diagnostics) for table in tables]
    known = next(filter(None, layouts), None)
    if known is None:
        raise no_layout(tables[0], named, diagnostics)
    rows: list[FileLabel] = []
    for table, layout in zip(tables, layouts, strict=True):
        if layout:
            for row in read_body(table, layout, named, diagnostics):
                rows.append(row)
                diagnostics.check_size(len(rows))
        elif all(map(known.has_label, table.lines[-3:])) and len(table.lines) > 3:
            why = "this sheet seems to hold labels, but has no header. Add one, or hide the sheet."
            diagnostics.problem(why, place_of(table.lines[0].number, table.sheet))
        else:
            sheet = quoted(table.sheet or "")
            diagnostics.notes.append(
                f"Sheet {sheet} has no item, rater and label, and was left out."
            )
    rows = _reconcile(rows, diagnostics)
    diagnostics.raise_problems()
    empty = len(diagnostics.tallies.get(EMPTY, []))
    if not rows:
        where = f"all {empty:,} label cells are empty" if empty else "nothing is under its header"
        raise diagnostics.error(f"holds no labels: {where}.")
    return LabelFile(rows, empty, diagnostics.sentences())


def _tables(data: bytes, named: NamedColumns, diagnostics: Diagnostics) -> list[CellTable]:
    if len(data) > MAX_BYTES and diagnostics.is_limited:
        raise diagnostics.error(f"is over the limit of {MAX_BYTES // 10**6} MB.")
    if data.startswith(b"PK\x03\x04"):
        return read_workbook(data, diagnostics)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise diagnostics.error(
            "is an old .xls workbook, or has a password. Save it as xlsx or CSV, with no password."
        )
    text, note = decode_text(data, diagnostics.name)
    if note:
        diagnostics.notes.append(note)
    if re.match(r"\s*+((#|//|```)[^\r\n]*+\s*+)*+(\[\s*+)?\{", text):
        return [read_json_lines(text, named, diagnostics)]
    if re.match(r"\s*<(\?xml|!doctype|html|table)", text, re.IGNORECASE):
        raise diagnostics.error(
            "is a web page or XML. Open it in a spreadsheet, and save it as xlsx."
        )
    return [read_delimited(text, diagnostics)]


def _reconcile(rows: list[FileLabel], diagnostics: Diagnostics) -> list[FileLabel]:
    """Make the rows consistent: one spelling of a name, one label for each rater and item."""
    rows = _number_within_episodes(_respell(rows, diagnostics), diagnostics)
    givers = _one_each(rows, "rater", "given_by", diagnostics)
    episodes = _one_each(rows, "item", "episode", diagnostics)
    kept: dict[tuple[str, str], FileLabel] = {}
    for row in rows:
        earlier = kept.setdefault((row.item, row.rater), row)
        if earlier.label != row.label:
            diagnostics.problem(
                f"{quoted(row.rater)} says {row.label} of {quoted(row.item)}, but {earlier.label} "
                f"at {earlier.place}. Delete the row that is wrong.",
                row.place,
            )
        elif earlier is not row:
            diagnostics.tallies[_REPEATED].append(row.place)
            if row.note and row.note not in (earlier.note or ""):
                note = f"{earlier.note}\n{row.note}" if earlier.note else row.note
                kept[row.item, row.rater] = replace(earlier, note=note)
    whole = []
    for row in kept.values():
        given_by, episode = givers.get(row.rater, row).given_by, episodes.get(row.item, row).episode
        is_whole = (row.given_by, row.episode) == (given_by, episode)
        whole.append(row if is_whole else replace(row, given_by=given_by, episode=episode))
    return whole


def _respell(rows: list[FileLabel], diagnostics: Diagnostics) -> list[FileLabel]:
    raters = _spellings([(row.rater, row.item) for row in rows], "Raters", diagnostics)
    rows = [replace(row, rater=raters[row.rater]) if row.rater in raters else row for row in rows]
    items = _spellings([(row.item, row.rater) for row in rows], "Items", diagnostics)
    return [replace(row, item=items[row.item]) if row.item in items else row for row in rows]


def _spellings(uses: list[tuple[str, str]], what: str, diagnostics: Diagnostics) -> dict[str, str]:
    """Map each variant spelling of a name to its most used one.

    Names that differ only in case, width, a full stop or leading zeros are merged, unless their
    labels overlap. `uses` pairs each rater with an item, or each item with a rater.
    """
    groups: defaultdict[str, dict[str, set[str]]] = defaultdict(dict)
    for name, partner in uses:
        key = unicodedata.normalize("NFKC", name).casefold().rstrip(".,")
        groups[key.lstrip("0") if key.isdigit() else key].setdefault(name, set()).add(partner)
    names: dict[str, str] = {}
    for group in (group for group in groups.values() if len(group) > 1):
        first, *others = sorted(group, key=lambda name: -len(group[name]))
        is_one = sum(map(len, group.values())) == len(set[str]().union(*group.values()))
        how = "read as one" if is_one else "kept apart, since their labels overlap"
        diagnostics.tallies[f"{what} spelt almost alike, {how}"].append(
            " and ".join(map(quoted, group))
        )
        if is_one:
            names |= dict.fromkeys(others, first)
    return names


def _number_within_episodes(rows: list[FileLabel], diagnostics: Diagnostics) -> list[FileLabel]:
    """Prefix items with their episode, if one rater has the same item name in two episodes."""
    seen: dict[tuple[str, str], str] = {}
    if all(row.episode and not re.search(r":[0-9]+$", row.item) for row in rows) and any(
        seen.setdefault((row.item, row.rater), row.episode or "") != row.episode for row in rows
    ):
        diagnostics.notes.append(
            "Item names repeat across episodes, so each was read as EPISODE:ITEM."
        )
        return [replace(row, item=f"{row.episode}:{row.item}") for row in rows]
    return rows


def _one_each(
    rows: list[FileLabel], owner: str, fact: str, diagnostics: Diagnostics
) -> dict[str, FileLabel]:
    """By rater or item: the first row that states this fact of it. No other may differ."""
    first: dict[str, FileLabel] = {}
    for row in rows:
        if (value := getattr(row, fact)) is not None:
            earlier = first.setdefault(name := getattr(row, owner), row)
            if (other := getattr(earlier, fact)) != value:
                diagnostics.problem(
                    f"the {owner} {quoted(name)} has {fact} {quoted(value)}, but {quoted(other)} "
                    f"at {earlier.place}. Correct one, or give the two {owner}s different names.",
                    row.place,
                )
    return first
