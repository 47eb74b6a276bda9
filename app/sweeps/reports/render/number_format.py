"""Figures as text. Every format takes its words from here, so they all agree."""

from annotation.stats.paired import Difference
from app.formatting import dollars
from app.sweeps.reports.means import MeanEstimate, Unit

NO_VALUE = "-"


def format_number(value: float, unit: Unit) -> str:
    match unit:
        case "percent":
            return f"{_inside(value * 100)}%"
        case "points":
            return _inside(value)
        case "ratio":
            return f"{value:.3f}"
        case "count":
            return f"{value:,.2f}" if 0 < value < 0.1 else f"{value:,.1f}"
        case "whole":
            return f"{value:,.0f}"
        case "dollars":
            return dollars(value)


def interval(found: MeanEstimate, unit: Unit) -> str:
    if found.low is None or found.high is None:
        return ""
    low, high = (format_number(limit, unit).removesuffix("%") for limit in (found.low, found.high))
    return f"[{low}, {high}]"


def coverage(found: MeanEstimate, unit: Unit, done: str = "scored") -> str:
    """Nothing for a complete figure."""
    if found.complete:
        return ""
    counted = f"{found.known:,} of {found.total:,} {done}"
    # With nothing known, the worst and the best case are the ends of the scale.
    if found.worst is None or found.best is None or not (found.known or found.worst):
        return counted
    return f"{counted}; worst {format_number(found.worst, unit)}, best {format_number(found.best, unit)}"


def format_mean(found: MeanEstimate, unit: Unit) -> str:
    """On one line, with its interval and, if it is incomplete, its coverage."""
    value = NO_VALUE if found.value is None else format_number(found.value, unit)
    lacking = "" if found.complete else f"({coverage(found, unit)})"
    return " ".join(filter(None, [value, interval(found, unit), lacking]))


def signed(value: float, unit: Unit) -> str:
    """A difference of percents is in points."""
    text = f"{value:+.3f}" if unit == "ratio" else f"{value * (1, 100)[unit == 'percent']:+.1f}"
    return text if text.strip("+-0.") else text[1:]


def difference_interval(found: Difference, unit: Unit) -> str:
    if found.low is None or found.high is None:
        return ""
    return f"[{signed(found.low, unit)}, {signed(found.high, unit)}]"


def difference_coverage(found: Difference, unit: Unit) -> str:
    """Nothing for a complete difference."""
    if found.worst is None or found.best is None or found.worst == found.best:
        return ""
    counted = f"{found.pairs:,} of {found.planned:,} pairs"
    extremes = f"; worst {signed(found.worst, unit)}, best {signed(found.best, unit)}"
    return counted + (extremes if found.pairs else "")


def format_difference(found: Difference, unit: Unit) -> str:
    value = NO_VALUE if found.value is None else signed(found.value, unit)
    lacking = difference_coverage(found, unit)
    return " ".join(
        filter(None, [value, difference_interval(found, unit), lacking and f"({lacking})"])
    )


def format_p_value(p: float | None) -> str:
    return NO_VALUE if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def _inside(points: float) -> str:
    """Only the whole reads as 100.0, and only nothing as 0.0."""
    return f"{min(99.9, max(0.1, points)) if 1e-9 < points < 100 - 1e-9 else points:.1f}"
