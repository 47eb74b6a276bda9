"""The ladder's charts: each team's profile over the families, and one family's curves."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from app.sweeps.reports.ladder import SINGLE_AGENT, LadderRow, has_gap
from app.sweeps.reports.render.ladder_table import episodes_of, gap_text, level_text
from app.sweeps.reports.render.svg import Linker, SvgCanvas, shortened, team_colour, width_of
from app.sweeps.reports.report import SweepReport

_WIDTH, _HEIGHT, _LINE = 520, 200, 22
_TOP = 16
# The room for a bound's arrow, beyond the lowest and the highest level, in doublings.
_MARGIN = 0.5
_CURVE_POINTS = 60
_DASHES = {"full": "none", SINGLE_AGENT: "6 4"}
_OTHER_DASHES = ("2 3", "8 3 2 3", "1 6")


class _Axis(NamedTuple):
    """Levels on a scale of doublings, from `left` over `_WIDTH` pixels."""

    left: float
    levels: list[int]

    @classmethod
    def of(cls, rows: Iterable[LadderRow], left: float) -> Self:
        return cls(left, sorted({count.level for row in rows for count in row.levels}))

    @property
    def right(self) -> float:
        return self.left + _WIDTH

    def x(self, level: float) -> float:
        """Return a level's place. One that is beyond the axis goes to its end."""
        first, last = math.log2(self.levels[0]) - _MARGIN, math.log2(self.levels[-1]) + _MARGIN
        return self.left + _WIDTH * min(max((math.log2(level) - first) / (last - first), 0), 1)


def ladder_profile(report: SweepReport, title: str, link: Linker | None) -> str | None:
    """Draw every 50% level, by team and then by family, with each teamwork gap."""
    rows = report.ladder
    if not any(row.scored for row in rows):
        return None
    families = max(width_of(row.family) for row in rows) + 36
    axis = _Axis.of(rows, families + max(width_of(shortened(r.condition)) for r in rows) + 16)
    teams = list(dict.fromkeys(row.team for row in rows))
    blocks = len({(row.team, row.family) for row in rows})
    bottom = 8 + _LINE * len(rows) + 8 * blocks + 30 * len(teams)
    gaps = axis.right + 20 + max(width_of(_figure(row)) for row in rows) + 8
    has_control = any(row.condition == SINGLE_AGENT for row in rows)
    chart = SvgCanvas(title, gaps + (120 if has_control else 0), bottom + 50, link)
    first, last = axis.levels[0], axis.levels[-1]
    ticks = [2**n for n in range(last.bit_length() + 1) if first / 1.5 < 2**n < last * 1.5]
    for level in ticks:
        chart.text(axis.x(level), bottom + 12, str(level), "middle", "soft")
    about = "50% level, with its 95% interval. An arrow is a bound."
    chart.text(axis.left + _WIDTH / 2, bottom + 34, about, "middle", "soft")
    y = 8.0
    for team in teams:
        own = [row for row in rows if row.team == team]
        chart.group()
        chart.text(12, y + 14, shortened(team), colour=_colour(report, own[0]), font_weight=600)
        if has_control and team == teams[0]:
            chart.text(gaps, y + 14, "Teamwork gap", colour="soft")
        y += 30
        for family in dict.fromkeys(row.family for row in own):
            block = [row for row in own if row.family == family]
            chart.group()
            chart.text(24, y + _LINE / 2, family)
            for level in ticks:
                chart.line(axis.x(level), y, axis.x(level), y + _LINE * len(block), "rule")
            for row in block:
                chart.group(_tip(row), episodes_of(row))
                chart.text(families, y + _LINE / 2, shortened(row.condition), colour="soft")
                _level50(chart, axis, y + _LINE / 2, row, _colour(report, row))
                if has_control and has_gap(row.key):
                    chart.text(gaps, y + _LINE / 2, " ".join(gap_text(row)).strip())
                y += _LINE
            y += 8
    return chart.svg()


def ladder_curves(family: str, report: SweepReport, title: str, link: Linker | None) -> str | None:
    """Draw one family's share of wins against level, and below it each row's 50% level."""
    rows = [row for row in report.ladder if row.family == family]
    if not any(row.scored for row in rows):
        return None
    labels = [f"{shortened(row.team)} · {shortened(row.condition)}" for row in rows]
    axis, bottom = _Axis.of(rows, max(map(width_of, labels)) + 64), _TOP + _HEIGHT
    width = axis.right + 28 + max(width_of(_figure(row)) for row in rows)
    lanes = bottom + 58
    chart = SvgCanvas(title, width, lanes + _LINE * len(rows) + 8, link)
    for share in (0.0, 0.25, 0.5, 0.75, 1.0):
        colour = "soft" if share == 0.5 else "rule"
        chart.line(axis.left, _y(share), axis.right, _y(share), colour, stroke_width=0.75)
        chart.text(axis.left - 10, _y(share), f"{share:.0%}", "end", "soft")
    turned = f"translate({axis.left - 58:.0f} {_y(0.5):.0f}) rotate(-90)"
    chart.text(0, 0, "Wins", "middle", "soft", transform=turned)
    for level in axis.levels:
        chart.text(axis.x(level), bottom + 18, str(level), "middle", "soft")
        chart.line(axis.x(level), lanes, axis.x(level), lanes + _LINE * len(rows), "rule")
    chart.text(axis.left + _WIDTH / 2, bottom + 38, "Level", "middle", "soft")
    chart.text(axis.right + 20, lanes - 10, "50% level", colour="soft")
    for at, (row, label) in enumerate(zip(rows, labels, strict=True)):
        y, colour = lanes + _LINE * (at + 0.5), _colour(report, row)
        stroke = {"stroke_width": 2, "stroke_dasharray": _dashes(report, row)}
        chart.group(_tip(row), episodes_of(row))
        if points := _curve(axis, row):
            chart.add("polyline", None, colour, points=points, **stroke)
        chart.line(8, y, 40, y, colour, **stroke)
        _mark(chart, 24, y, row, colour, hollow=False)
        chart.text(48, y, label)
        _level50(chart, axis, y, row, colour)
    _shares(chart, axis, report, rows)
    return chart.svg()


def _y(share: float) -> float:
    return _TOP + _HEIGHT * (1 - share)


def _curve(axis: _Axis, row: LadderRow) -> str:
    """Return the fitted curve's points, over the levels that are in the fit."""
    if row.intercept is None or row.slope is None:
        return ""
    fitted = [math.log2(count.level) for count in row.levels if count.is_fitted]
    points = []
    for step in range(_CURVE_POINTS + 1):
        x = fitted[0] + (fitted[-1] - fitted[0]) * step / _CURVE_POINTS
        chance = (1 + math.tanh((row.intercept - row.slope * x) / 2)) / 2
        points.append(f"{axis.x(2**x):.1f},{_y(chance):.1f}")
    return " ".join(points)


def _shares(chart: SvgCanvas, axis: _Axis, report: SweepReport, rows: Sequence[LadderRow]) -> None:
    """Mark each level's share of wins. Equal ones go side by side, so that each can be clicked."""
    spots: dict[tuple[int, float], list[tuple[LadderRow, str, bool]]] = {}
    for row in rows:
        for n in (count for count in row.levels if count.scored):
            tip = f"{row.team}, {row.condition}, level {n.level}: won {n.wins} of {n.scored}"
            left = f" ({n.episodes - n.scored} more not scored)" if n.scored < n.episodes else ""
            spots.setdefault((n.level, n.wins / n.scored), []).append((row, tip + left, bool(left)))
    for (level, share), marks in spots.items():
        step = min(12, 0.8 * _WIDTH / len(axis.levels) / len(marks))
        for at, (row, tip, is_partial) in enumerate(marks):
            chart.group(tip, row.key._asdict() | {"task": f"{row.family}@{level}"})
            x = axis.x(level) + step * (at - (len(marks) - 1) / 2)
            _mark(chart, x, _y(share), row, _colour(report, row), hollow=is_partial)


def _level50(chart: SvgCanvas, axis: _Axis, y: float, row: LadderRow, colour: str) -> None:
    """Draw a 50% level with its interval, or its bound as an arrow, and then its figure."""
    chart.text(axis.right + 20, y, _figure(row), colour="soft")
    if row.low or row.high or (row.level50 and row.has_interval):
        start = axis.left if row.low is None else axis.x(row.low)
        end = axis.right if row.high is None else axis.x(row.high)
        chart.line(start, y, end, y, colour, stroke_width=2)
        for x, outward, limit in ((start, -1, row.low), (end, 1, row.high)):
            is_open = limit is None or x in (axis.left, axis.right)
            back = 6 * outward if is_open else 0
            path = f"M{x - back:.1f} {y - 4:.1f}l{back} 4l{-back} 4"
            chart.add("path", stroke=colour, d=path, stroke_width=2)
    if row.level50 is not None:
        _mark(chart, axis.x(row.level50), y, row, colour, hollow=row.scored < row.episodes)


def _mark(
    chart: SvgCanvas, x: float, y: float, row: LadderRow, colour: str, *, hollow: bool
) -> None:
    """Draw a dot for `full`, a square for the single agent, and a triangle for the rest."""
    if row.condition == "full":
        chart.dot(x, y, colour, hollow=hollow)
        return
    outline = "m-4 -4h8v8h-8z" if row.condition == SINGLE_AGENT else "m0 -5l4.5 8.5h-9z"
    fill = "paper" if hollow else colour
    chart.add("path", fill, colour, d=f"M{x:.1f} {y:.1f}{outline}", stroke_width=2)


def _dashes(report: SweepReport, row: LadderRow) -> str:
    if row.condition in _DASHES:
        return _DASHES[row.condition]
    others = sorted({other.condition for other in report.ladder} - _DASHES.keys())
    return _OTHER_DASHES[others.index(row.condition) % len(_OTHER_DASHES)]


def _colour(report: SweepReport, row: LadderRow) -> str:
    return team_colour(row.team, report.teams)


def _figure(row: LadderRow) -> str:
    so_far = ", so far" if row.scored < row.episodes else ""
    return " ".join(level_text(row)).strip() + so_far


def _tip(row: LadderRow) -> str:
    return f"{row.team}, {row.condition}, {row.family}: 50% level {_figure(row)}"
