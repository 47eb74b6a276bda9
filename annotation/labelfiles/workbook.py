"""Reads the sheets of an xlsx workbook, within limits: a small file can unpack to a huge one."""

import io
import re
import warnings
import zipfile
from datetime import datetime
from typing import Any
from xml.etree.ElementTree import fromstring, iterparse

from annotation.labelfiles.rows import CellTable, Diagnostics, Line, quoted
from engine.errors import InputError

MAX_UNPACKED = 100_000_000
# Empty ones count: a file of a few bytes can claim a cell in the billionth row.
MAX_CELLS = 5_000_000
# Stands for a formula that no spreadsheet has computed, which would look like an empty cell.
UNCOMPUTED = "=formula with no saved value"


def read_workbook(data: bytes, diagnostics: Diagnostics) -> list[CellTable]:
    from openpyxl import load_workbook

    try:
        _check_archive(data, diagnostics)
        is_computed = _is_computed(data)
        with warnings.catch_warnings():
            # They are about styles and drop-down lists, which we do not read.
            warnings.filterwarnings("ignore", module="openpyxl")
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            budget, tables = _Budget(diagnostics), []
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    tables.append(CellTable(_lines(sheet, budget, is_computed), sheet.title))
                else:
                    diagnostics.notes.append(
                        f"Sheet {quoted(sheet.title)} is hidden, and was left out."
                    )
        return tables
    except InputError:
        raise
    # A damaged workbook raises whatever the zip, XML or number reader under openpyxl does.
    except Exception:
        raise diagnostics.error(
            "is damaged, or is no xlsx workbook. Save it again as xlsx."
        ) from None


class _Budget:
    def __init__(self, diagnostics: Diagnostics) -> None:
        self._diagnostics, self._cells, self._rows = diagnostics, 0, 0

    def spend(self, cells: int, rows: int = 0) -> None:
        self._cells += cells
        self._rows += rows
        self._diagnostics.check_size(self._rows)
        if self._cells > MAX_CELLS:
            raise self._diagnostics.error(
                f"is over the limit of {MAX_CELLS:,} cells, empty ones included. "
                "Copy the labels to a new workbook, or save them as CSV."
            )


def _check_archive(data: bytes, diagnostics: Diagnostics) -> None:
    """Check its type and size. Declared sizes can be trusted: `zipfile` reads no further."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
            raise diagnostics.error(f"unpacks to over the limit of {MAX_UNPACKED // 10**6} MB.")
    if "[Content_Types].xml" not in names or "xl/workbook.bin" in names:
        raise diagnostics.error(
            "is an archive but no xlsx workbook: perhaps ods, xlsb, Numbers or zip. "
            "Save the labels as xlsx or CSV."
        )


def _is_computed(data: bytes) -> bool:
    """Whether a spreadsheet saved it.

    A library cannot compute formulas. XlsxWriter, which pandas uses, stores 0 for each, and asks
    whatever opens the file to compute them all.
    """
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        name = next(name for name in archive.namelist() if re.search(r"workbook\d*\.xml$", name))
        settings = fromstring(archive.read(name)).find("{*}calcPr")
    return (
        settings is not None
        and settings.get("fullCalcOnLoad") not in ("1", "true")
        and settings.get("calcOnSave") not in ("0", "false")
    )


def _lines(sheet: Any, budget: _Budget, is_computed: bool) -> list[Line]:
    # Some programs declare a wrong size, by which rows would be cut off.
    sheet.reset_dimensions()
    rows: dict[int, list[str]] = {}
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = [_text(value) for value in values]
        if filled := any(map(str.strip, cells)):
            rows[number] = cells
        budget.spend(len(cells) + 1, filled)
    _fill_in(sheet, rows, budget, is_computed)
    return [Line(*row) for row in sorted(rows.items())]


def _fill_in(sheet: Any, rows: dict[int, list[str]], budget: _Budget, is_computed: bool) -> None:
    """Fill in merged cells and uncomputed formulas, which openpyxl's streaming reader skips."""
    from openpyxl.utils.cell import coordinate_to_tuple
    from openpyxl.worksheet.cell_range import CellRange

    def put(row: int, column: int, text: str) -> None:
        if cells := rows.get(row):
            budget.spend(max(0, column - len(cells)))
            cells.extend([""] * (column - len(cells)))
            cells[column - 1] = text

    with sheet._get_source() as source:
        for _, element in iterparse(source):
            tag = element.tag.rpartition("}")[2]
            if tag == "c" and element.find("{*}f") is not None:
                value = element.findtext("{*}v") or ""
                if is_computed:
                    has_value = bool(value) or element.get("t") == "str"
                else:
                    has_value = value not in ("", "0")
                if not has_value and (where := element.get("r")):
                    put(*coordinate_to_tuple(where), UNCOMPUTED)
            elif tag == "mergeCell":
                area = CellRange(element.attrib["ref"])
                budget.spend(area.max_row - area.min_row)
                top = "".join(rows.get(area.min_row, [])[area.min_col - 1 : area.min_col])
                # Downwards only: cells merged across are a title.
                for row in range(area.min_row + 1, area.max_row + 1):
                    put(row, area.min_col, top)
            elif tag == "row":
                element.clear()


def _text(value: object) -> str:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return "" if value is None else str(value)
