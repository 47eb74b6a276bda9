"""A report's charts, as SVG."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import NamedTuple

from app.sweeps.reports.render import number_format
from app.sweeps.reports.render.cross_play import matrix_chart
from app.sweeps.reports.render.ladder_charts import ladder_curves, ladder_profile
from app.sweeps.reports.render.row_tables import groups_in
from app.sweeps.reports.render.svg import (
    Linker,
    SvgCanvas,
    shortened,
    team_colour,
    ticks_up_to,
    width_of,
)
from app.sweeps.reports.report import SweepReport
from app.sweeps.reports.rows import ReportRow
from engine.families import FAMILIES
from engine.text import counted

_LINE = 28
_QUARTERS = (0.0, 0.25, 0.5, 0.75, 1.0)
_NUDGES = (0, -13, 13, -26, 26, -39, 39, -52, 52, -65, 65)
# A scatter plot's left, right, top and bottom.
_PLOT = 60.0, 570.0, 20.0, 300.0

# A label's start, end and height.
_Place = tuple[float, float, float]


class Chart(NamedTuple):
    name: str
    title: str
    # None if there is nothing to draw, and then `lack` says why.
    svg: str | None
    lack: str


def chart_of(report: SweepReport, name: str, link: Linker | None = None) -> Chart:
    """Draw the chart with this name in `CHARTS`. With `link`, its marks link to their episodes."""
    title, draw, lack = CHARTS[name]
    return Chart(name, title, draw(report, title, link), lack)


def _leaderboard(report: SweepReport, title: str, link: Linker | None) -> str | None:
    labels = [_label(report, row) for row in report.rows]
    figures = [number_format.format_mean(row.figures["success"], "percent") for row in report.rows]
    shown = [text.partition(";")[0] + (")" if ";" in text else "") for text in figures]
    left = max(map(width_of, labels), default=0) + 28
    right, bottom = left + 560, 12 + _LINE * len(labels)
    width = right + 32 + max(map(width_of, shown), default=0)
    chart = SvgCanvas(title, width, bottom + 54, link)

    def x(share: float) -> float:
        return left + share * (right - left)

    for share in _QUARTERS:
        chart.line(x(share), 8, x(share), bottom, "rule")
        chart.text(x(share), bottom + 12, f"{share:.0%}", "middle", "soft")
    for at, row in enumerate(report.rows):
        y, colour, found = 12 + _LINE * (at + 0.5), _colour(report, row), row.figures["success"]
        if at and row.condition != report.rows[at - 1].condition:
            chart.line(8, y - _LINE / 2, width - 8, y - _LINE / 2, "rule")
        chart.group(f"{row.team}, {row.condition}: {figures[at]}", row.key._asdict())
        chart.text(left - 16, y, labels[at], "end")
        chart.text(right + 20, y, shown[at], colour="soft")
        if not found.complete and found.worst is not None and found.best is not None:
            chart.line(x(found.worst), y, x(found.best), y, colour, stroke_width=12, opacity=0.2)
        if found.value is not None and found.low is not None and found.high is not None:
            chart.line(x(found.low), y, x(found.high), y, colour, stroke_width=2)
            chart.dot(x(found.value), y, colour, hollow=not found.complete)
        if (scripted := row.figures["scripted"].value) is not None:
            chart.diamond(x(scripted), y)
    chart.group()
    y = bottom + 38
    chart.line(left, y, left + 28, y, "soft", stroke_width=2)
    chart.dot(left + 14, y, "soft")
    chart.text(left + 36, y, "success, with its 95% interval", colour="soft")
    chart.diamond(left + 236, y)
    chart.text(left + 248, y, "scripted team", colour="soft")
    if not report.complete:
        chart.line(left + 354, y, left + 382, y, "soft", stroke_width=12, opacity=0.2)
        chart.text(left + 390, y, "incomplete: worst to best case", colour="soft")
    return chart.svg()


def _heat_map(report: SweepReport, title: str, link: Linker | None) -> str | None:
    categories, labels = groups_in(report, "category"), [_label(report, r) for r in report.rows]
    left = max(map(width_of, labels), default=0) + 20
    step = max(88.0, max(map(width_of, categories), default=0) + 8)
    bottom = 30 + 32 * len(labels)
    width = max(left + step * len(categories) + 8, 0 if report.complete else left + 220)
    chart = SvgCanvas(title, width, bottom + (8 if report.complete else 28), link)
    for column, category in enumerate(categories):
        chart.text(left + step * (column + 0.5), 16, category, "middle", "soft")
    if not report.complete:
        chart.text(left, bottom + 14, "* Some episodes are not scored.", colour="soft")
    for at, row in enumerate(report.rows):
        top = 30.0 + 32 * at
        chart.group()
        chart.text(left - 12, top + 15, labels[at], "end")
        for category, rates in row.by["category"].items():
            x, found = left + step * categories.index(category), rates["success"]
            shown = number_format.format_mean(found, "percent")
            tip = f"{row.team}, {row.condition}, {category}: {shown}"
            chart.group(tip, row.key._asdict() | {"category": category})
            heat = 0.0 if found.value is None else 0.06 + 0.7 * found.value
            box = {"x": x + 1, "y": top, "width": step - 2, "height": 30, "rx": 4}
            edge = "rule" if found.value is None else None
            chart.add("rect", "heat", edge, fill_opacity=heat, **box)
            text = number_format.format_number(found.value, "percent")
            chart.text(x + step / 2, top + 15, text + ("" if found.complete else "*"), "middle")
    return chart.svg()


def _scatter(
    name: str, axis: str, report: SweepReport, title: str, link: Linker | None
) -> str | None:
    points = [
        (amount, row.success_rate, row)
        for row in report.rows
        if (amount := row.figures[name].value) is not None and row.success_rate is not None
    ]
    if not any(amount for amount, _, _ in points):
        return None
    ticks = ticks_up_to(max(amount for amount, _, _ in points))
    left, right, top, bottom = _PLOT
    chart = SvgCanvas(title, right + 30, bottom + 52, link)

    def y(share: float) -> float:
        return bottom - share * (bottom - top)

    for share in _QUARTERS:
        chart.line(left, y(share), right, y(share), "rule")
        chart.text(left - 10, y(share), f"{share:.0%}", "end", "soft")
    chart.text(0, 0, "Success", "middle", "soft", transform=f"translate(10 {y(0.5)}) rotate(-90)")
    for tick in ticks:
        text = f"{tick:,.8f}".rstrip("0").rstrip(".")
        chart.text(left + tick / ticks[-1] * (right - left), bottom + 16, text, "middle", "soft")
    lacking = len(report.rows) - len(points)
    unknown = f" ({counted(lacking, 'row')} unknown, not drawn)" if lacking else ""
    chart.text((left + right) / 2, bottom + 38, axis + unknown, "middle", "soft")
    spots = [(left + amount / ticks[-1] * (right - left), y(rate)) for amount, rate, _ in points]
    taken = [(x - 5, x + 5, middle) for x, middle in spots]
    # The intervals come first, so that no label is drawn under one.
    lines: list[_Place] = []
    for (x, _), (_, _, row) in zip(spots, points, strict=True):
        found = row.figures["success"]
        low, high = y(found.low or 0), y(found.high or 0)
        chart.line(x, low, x, high, _colour(report, row), stroke_width=2, opacity=0.4)
        lines += [(x - 2, x + 2, level) for level in range(round(high), round(low) + 1, 6)]
    for (x, middle), (amount, _, row) in zip(spots, points, strict=True):
        found, colour, label = row.figures["success"], _colour(report, row), _label(report, row)
        tip = f"{label}: {number_format.format_mean(found, 'percent')} at {amount:,.4g}"
        chart.group(tip, row.key._asdict())
        chart.dot(x, middle, colour, hollow=not found.complete)
        clear = _free_place(x, middle, width_of(label), taken + lines)
        if place := clear or _free_place(x, middle, width_of(label), taken):
            taken.append(place)
            start, end, level = place
            if not clear:
                chart.add("rect", "paper", x=start, y=level - 6.5, width=end - start, height=13)
            at, anchor = (start, "start") if start > x else (end, "end")
            chart.text(at, level, label, anchor, colour)
    return chart.svg()


def _free_place(x: float, y: float, width: float, taken: list[_Place]) -> _Place | None:
    """Find the nearest free place for a dot's label. If there is none, its tooltip must do."""
    left, right, top, bottom = _PLOT
    for nudge, start in product(_NUDGES, (x + 9, x - 9 - width)):
        end, level = start + width, y + nudge
        is_inside = left <= start and end <= right + 28 and top - 12 < level <= bottom
        overlaps = (a < end and start < b and abs(c - level) < 13 for a, b, c in taken)
        if is_inside and not any(overlaps):
            return start, end, level
    return None


def _label(report: SweepReport, row: ReportRow) -> str:
    if len({other.condition for other in report.rows}) == 1:
        return shortened(row.team) + row.unsent_mark
    if len({other.team for other in report.rows}) == 1:
        return shortened(row.condition) + row.unsent_mark
    return f"{shortened(row.team)} · {shortened(row.condition)}{row.unsent_mark}"


def _colour(report: SweepReport, row: ReportRow) -> str:
    return team_colour(row.team, report.teams)


# By name: the title, the function that draws it, and what to say if there is nothing to draw.
CHARTS: dict[str, tuple[str, Callable[[SweepReport, str, Linker | None], str | None], str]] = {
    "ladder": ("Ladder: 50% levels", ladder_profile, "No episode of the ladder is scored."),
    **{
        f"ladder-{name}": (
            f"Ladder: {name}",
            partial(ladder_curves, name),
            f"No episode of `{name}` is scored.",
        )
        for name in FAMILIES
    },
    "leaderboard": ("Success", _leaderboard, ""),
    "cross-play": ("Cross-play", matrix_chart, "No team of this sweep has a stranger."),
    "categories": ("Success by category", _heat_map, ""),
    "cost": (
        "Success against cost",
        partial(_scatter, "cost", "Dollars an episode"),
        "No row has both a success rate and a known cost above 0. A team file can give a price.",
    ),
    "chats": (
        "Success against chat",
        partial(_scatter, "chats", "Chats an episode"),
        "No row has both a success rate and any chat.",
    ),
}
