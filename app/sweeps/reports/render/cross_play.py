"""The cross-play matrix, as a table and as a chart."""

from dataclasses import replace

from app.sweeps.reports.cross_play import CrossPlay, CrossPlayCell
from app.sweeps.reports.measures import MEASURES
from app.sweeps.reports.render import number_format
from app.sweeps.reports.render.row_tables import unsent_column
from app.sweeps.reports.render.svg import Linker, SvgCanvas, shortened, width_of
from app.sweeps.reports.render.table import ReportTable, TableCell, cell_of, columns_of
from app.sweeps.reports.report import SweepReport

_ALONE = "No stranger"
_SEATS = {"first": "the first seat", "drawn": "one drawn seat"}
_HEIGHT = 44


def matrix_table(report: SweepReport) -> ReportTable:
    about = (
        "A line is a team, and a column is the stranger that takes some of its seats. A figure is "
        "their success, with its 95% interval. On the diagonal a team plays alone. The paired "
        "differences compare each mixed team with its team alone."
    )
    columns = list(dict.fromkeys(name for one in report.cross_play for name in _columns(one)))
    title, labels = "Cross-play", ["Team", "Condition", "Stranger's seats"]
    if len(report.cross_play) == 1:
        title, labels = f"{title}: a stranger in {_seats(report.cross_play[0])}", labels[:2]
    head = [*labels, *(_heading(name) for name in columns)]
    table = ReportTable("cross-play", title, about, head, labels=len(labels))
    for matrix in report.cross_play:
        cells = {(cell.host, cell.stranger): cell for cell in matrix.cells}
        for host in matrix.hosts:
            words = [host, matrix.condition, matrix.selector][: len(labels)]
            figures = (_figure(report, matrix, cells.get((host, n or host))) for n in columns)
            table.rows.append([*map(TableCell, words), *figures])
        for cell in matrix.cells:
            who = {"host": cell.host, "stranger": cell.stranger, "selector": matrix.selector}
            flags = unsent_column(report.row(cell.team, matrix.condition))
            numbers = columns_of("success", cell.success)
            table.records.append(who | _filters(matrix, cell) | numbers | flags)
    return table


def matrix_chart(report: SweepReport, title: str, link: Linker | None) -> str | None:
    if not (matrices := report.cross_play):
        return None
    left = max(width_of(shortened(host)) for one in matrices for host in one.hosts) + 24
    headings = [shortened(_heading(name)) for one in matrices for name in _columns(one)]
    step = max(112.0, max(map(width_of, headings)) + 12)
    captions = [f"A stranger in {_seats(one)}, under {one.condition}" for one in matrices]
    widest = max(step * max(len(_columns(one)) for one in matrices), *map(width_of, captions), 330)
    height = sum(56 + _HEIGHT * len(one.hosts) for one in matrices)
    chart, top = SvgCanvas(title, left + widest + 8, height + 28, link), 0.0
    for matrix, caption in zip(matrices, captions, strict=True):
        chart.group()
        chart.text(left, top + 16, caption)
        for column, name in enumerate(columns := _columns(matrix)):
            x = left + step * (column + 0.5)
            chart.text(x, top + 40, shortened(_heading(name)), "middle", "soft")
        top += 54
        cells = {(cell.host, cell.stranger): cell for cell in matrix.cells}
        for host in matrix.hosts:
            chart.group()
            chart.text(left - 12, top + _HEIGHT / 2, shortened(host), "end")
            for column, name in enumerate(columns):
                if cell := cells.get((host, name or host)):
                    _box(chart, matrix, cell, left + step * column, top, step)
            top += _HEIGHT
        top += 2
    chart.group()
    gaps = "" if report.complete else " * Some are not scored."
    chart.text(left, top + 14, f"Outlined: the team plays alone.{gaps}", colour="soft")
    return chart.svg()


def _box(
    chart: SvgCanvas, matrix: CrossPlay, cell: CrossPlayCell, x: float, y: float, width: float
) -> None:
    found = cell.success
    tip = f"{cell.team}: {number_format.format_mean(found, 'percent')}"
    chart.group(tip, _filters(matrix, cell))
    heat = 0.0 if found.value is None else 0.06 + 0.7 * found.value
    edge = "soft" if cell.host == cell.stranger else "rule" if found.value is None else None
    box = {"x": x + 1, "y": y, "width": width - 3, "height": _HEIGHT - 3, "rx": 4}
    chart.add("rect", "heat", edge, fill_opacity=heat, **box)
    value = number_format.format_number(found.value, "percent") + ("" if found.complete else "*")
    chart.text(x + width / 2, y + 13, value, "middle")
    chart.text(x + width / 2, y + 29, number_format.interval(found, "percent"), "middle")


def _columns(matrix: CrossPlay) -> list[str]:
    """Return the strangers. If a team has no place on the diagonal, "" is first, for none."""
    has_diagonal = all(host in matrix.strangers for host in matrix.hosts)
    return matrix.strangers if has_diagonal else ["", *matrix.strangers]


def _heading(stranger: str) -> str:
    return f"with {stranger}" if stranger else _ALONE


def _seats(matrix: CrossPlay) -> str:
    return _SEATS.get(matrix.selector, f"{matrix.selector} of the seats")


def _filters(matrix: CrossPlay, cell: CrossPlayCell) -> dict[str, str]:
    return {"team": cell.team, "condition": matrix.condition}


def _figure(report: SweepReport, matrix: CrossPlay, cell: CrossPlayCell | None) -> TableCell:
    if cell is None:
        return TableCell(number_format.NO_VALUE)
    shown = cell_of(MEASURES["success"], cell.success, _filters(matrix, cell))
    unsent = report.row(cell.team, matrix.condition).unsent_mark.strip(" ()")
    return replace(shown, gap="; ".join(filter(None, [shown.gap, unsent])))
