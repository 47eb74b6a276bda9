"""Parses the rows under a header. A row with no label is counted or refused, never ignored."""

import re
from collections.abc import Iterator

from annotation.labelfiles import cells
from annotation.labelfiles.cells import BadCell
from annotation.labelfiles.columns import later_layout
from annotation.labelfiles.layout import ColumnLayout, NamedColumns, cell_at
from annotation.labelfiles.rows import CellTable, Diagnostics, FileLabel, Line, place_of, quoted
from annotation.labelfiles.writing import unguarded

EMPTY = "Empty labels, left out"
_NO_LABEL = "Rows that hold no rater and no label, left out"
_NO_TIME = "Times not written as in 2026-12-31T23:59, left out of their labels"
_RULE = re.compile(r"[-=:+|\s]*")
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|count|average|mean):?", re.IGNORECASE)


def read_body(
    table: CellTable, layout: ColumnLayout, named: NamedColumns, diagnostics: Diagnostics
) -> Iterator[FileLabel]:
    start = next(index for index, line in enumerate(table.lines) if line is layout.header)
    for line in filter(layout.has_label, table.lines[:start]):
        why = "this label stands above the header. Move the header to the top."
        diagnostics.problem(why, place_of(line.number, table.sheet))
    for index, line in enumerate(table.lines[start + 1 :], start + 1):
        if _is_decoration(line, layout):
            continue
        if not layout.has_label(line) and (later := later_layout(table, index, named, diagnostics)):
            layout = later
            continue
        try:
            yield from _labels(line, table.sheet, layout, diagnostics)
        except BadCell as error:
            diagnostics.problem(str(error), place_of(line.number, table.sheet))


def _is_decoration(line: Line, layout: ColumnLayout) -> bool:
    """Whether the row is a horizontal rule, or a repeat of the header."""
    pairs = zip(line.cells, layout.header.cells, strict=False)
    is_same = all(cells.clean_cell(cell) == cells.clean_cell(name) for cell, name in pairs)
    is_repeat = is_same and len(line.cells) == len(layout.header.cells)
    return is_repeat or bool(_RULE.fullmatch("".join(line.cells)))


def _labels(
    line: Line, sheet: str | None, layout: ColumnLayout, diagnostics: Diagnostics
) -> Iterator[FileLabel]:
    place = place_of(line.number, sheet)
    if _is_aside(line, layout):
        diagnostics.tallies[_NO_LABEL].append(place)
        return
    if cells.is_no(layout.cell(line, "stands")):
        raise BadCell(
            "this label was revised, or its rater excluded. Export the study without its history."
        )
    note, guideline = _note(line, sheet, layout), layout.cell(line, "guideline")
    given = {rater: cell_at(line, index) for rater, index in layout.raters.items()} or {
        cells.identifier(layout.cell(line, "rater"), "rater"): _label(line, layout)
    }
    for rater, label in given.items():
        if layout.words.is_missing(label):
            diagnostics.tallies[EMPTY].append(place)
            continue
        item, episode, action = _item(line, layout)
        if not item or not rater:
            raise BadCell(f"this label has no {'rater' if item else 'item'}. Give one on each row.")
        time = cells.moment(written := layout.cell(line, "time"))
        if time is None and not cells.is_missing(written):
            diagnostics.tallies[_NO_TIME].append(place)
        yield FileLabel(
            item=item,
            rater=rater,
            label=layout.words.read(label),
            line=line.number,
            episode=episode,
            action=action,
            given_by=cells.giver(layout.cell(line, "given_by")),
            note=note,
            time=time,
            sheet=sheet,
            kind=cells.clean_cell(layout.cell(line, "kind")).casefold() or None,
            guideline=None if cells.is_missing(guideline) else cells.clean_cell(guideline),
        )


def _label(line: Line, layout: ColumnLayout) -> str:
    if not layout.answers:
        return layout.cell(line, "label")
    marks = [(answer, cell_at(line, index)) for index, answer in layout.answers.items()]
    return cells.marked_answer(marks) or ""


def _is_aside(line: Line, layout: ColumnLayout) -> bool:
    """Whether the row is a title, a comment or a total. Raises BadCell if it may hold a label."""
    filled = [cell.strip() for cell in line.cells if cell.strip()]
    if layout.raters:
        return bool(_TOTAL.fullmatch(filled[0])) or (len(filled) == 1 and " " in filled[0])
    if layout.has_label(line):
        return False
    if _TOTAL.fullmatch(filled[0]) or filled[0].startswith("# "):
        return True
    if len(filled) == 1:
        parts = re.split(r"[,;\t|]", filled[0])
        if len(parts) > 2 and any(map(layout.words.is_answer, parts)):
            raise BadCell(f"{quoted(filled[0])} is all in one cell. Separate it as the header is.")
    if any(cell_at(line, index).strip() for index in layout.label_columns):
        return (
            len(filled) == 1
            and bool(line.cells[0].strip())
            and not layout.words.is_answer(filled[0])
        )
    if len(line.cells) <= min(layout.label_columns) and any(
        map(layout.words.is_answer, filled[1:])
    ):
        raise BadCell("this row has fewer cells than the header. Add those that are missing.")
    return not layout.cell(line, "rater").strip()


def _note(line: Line, sheet: str | None, layout: ColumnLayout) -> str | None:
    width = len(layout.header.cells)
    # In a sheet it is a remark in the margin. In text, every cell before it may have moved.
    if sheet is None and any(map(str.strip, line.cells[width:])):
        raise BadCell(
            f"this row has {len(line.cells)} cells and the header {width}. "
            "Put quotation marks around a cell that holds the separator."
        )
    note = unguarded(layout.cell(line, "note"))
    return note if note.strip() else None


def _item(line: Line, layout: ColumnLayout) -> tuple[str, str | None, int | None]:
    item = cells.identifier(layout.cell(line, "item"), "item")
    number = cells.clean_cell(layout.cell(line, "action"))
    action = int(number) if re.fullmatch("[0-9]{1,9}", number) else None
    written = layout.cell(line, "episode")
    head, _, tail = item.rpartition(":")
    if head and tail == number and cells.is_made_number(written, head):
        return item, head, action
    episode = cells.identifier(written, "episode") or None
    if not item and episode and number:
        item = f"{episode}:{number}"
    return item, episode, action
