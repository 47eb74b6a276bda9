"""Formats a report's numbers. Every format takes its text from here, so they all agree."""

from annotation.stats import Difference
from app.formatting import dollars
from app.sweeps.reports.means import MeanEstimate
from app.sweeps.reports.measures import Unit

NO_VALUE = "-"


def format_number(value: float | None, unit: Unit, if_none: str = NO_VALUE) -> str:
    if value is None:
        return if_none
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


def coverage(found: MeanEstimate, unit: Unit, counted_as: str = "scored") -> str:
    """Return text such as "3 of 5 scored; worst 20.0%, best 60.0%", or "" if none is missing."""
    if found.complete:
        return ""
    counted = f"{found.known:,} of {found.total:,} {counted_as}"
    # With nothing known, the worst and the best case are the ends of the scale.
    if found.worst is None or found.best is None or not (found.known or found.worst):
        return counted
    worst, best = format_number(found.worst, unit), format_number(found.best, unit)
    return f"{counted}; worst {worst}, best {best}"


def format_mean(found: MeanEstimate, unit: Unit) -> str:
    """Format a mean on one line, with its interval and, if it is incomplete, its coverage."""
    value = format_number(found.value, unit)
    return on_one_line(value, interval(found, unit), coverage(found, unit))


def signed(value: float, unit: Unit) -> str:
    """Format a difference with its sign. A difference of percents is in points."""
    if unit in ("dollars", "whole"):
        size = format_number(abs(value), unit)
        return size if not size.strip("$0.") else f"{'-' if value < 0 else '+'}{size}"
    text = f"{value:+.3f}" if unit == "ratio" else f"{value * (1, 100)[unit == 'percent']:+.1f}"
    return text if text.strip("+-0.") else text[1:]


def difference_interval(found: Difference, unit: Unit) -> str:
    if found.low is None or found.high is None:
        return ""
    return f"[{signed(found.low, unit)}, {signed(found.high, unit)}]"


def difference_coverage(found: Difference, unit: Unit) -> str:
    """Do as `coverage`, for a difference."""
    counted = f"{found.pairs:,} of {found.planned or 0:,} pairs"
    if found.worst is None or found.best is None:
        # An amount has no worst case.
        return counted if unit in ("dollars", "whole") and found.pairs != found.planned else ""
    if found.worst == found.best:
        return ""
    extremes = f"; worst {signed(found.worst, unit)}, best {signed(found.best, unit)}"
    return counted + (extremes if found.pairs else "")


def format_difference(found: Difference, unit: Unit) -> str:
    """Do as `format_mean`, for a difference."""
    value = NO_VALUE if found.value is None else signed(found.value, unit)
    return on_one_line(value, difference_interval(found, unit), difference_coverage(found, unit))


def on_one_line(value: str, limits: str, gap: str) -> str:
    return " ".join(filter(None, [value, limits, gap and f"({gap})"]))


def format_p_value(p: float | None) -> str:
    return NO_VALUE if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def _inside(points: float) -> str:
    """Round to one decimal, but never to 0.0 or 100.0 unless the value is exactly that."""
    return f"{min(99.9, max(0.1, points)) if 1e-9 < points < 100 - 1e-9 else points:.1f}"
