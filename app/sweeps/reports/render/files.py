"""Writes a report as CSV, Markdown, LaTeX or HTML."""

from base64 import b64encode
from pathlib import Path
from typing import Literal

from annotation.labelfiles import write_csv
from app.sweeps.reports.render import markup
from app.sweeps.reports.render.charts import CHARTS, chart_of
from app.sweeps.reports.render.contents import describe_design, tables_of
from app.sweeps.reports.render.table import escape_invisible
from app.sweeps.reports.report import SweepReport
from app.templating import new_environment
from engine.errors import InputError

ReportFormat = Literal["csv", "md", "latex", "html"]

# Each format's ending and media type.
FILE_TYPES: dict[ReportFormat, tuple[str, str]] = {
    "csv": (".csv", "text/csv; charset=utf-8"),
    "md": (".md", "text/markdown; charset=utf-8"),
    "latex": (".tex", "application/x-tex; charset=utf-8"),
    "html": (".html", "text/html; charset=utf-8"),
}
_APP = Path(__file__).parents[3]


def report_file(report: SweepReport, format_: ReportFormat, table: str | None = None) -> bytes:
    """Return the report or one table in UTF-8. A CSV file defaults to the leaderboard."""
    match format_:
        case "csv":
            return _csv(report, table or "leaderboard")
        case "md":
            return markup.markdown(report, tables_of(report, table)).encode()
        case "latex":
            return markup.latex(report, tables_of(report, table)).encode()
        case "html":
            return _html(report, table).encode()


def shows_losses(format_: str | None, table: str | None) -> bool:
    """Whether a report in this format, or this table of it, needs its losses to be explained."""
    return table in ("losses", "lost-rounds") if table else format_ != "csv"


def _csv(report: SweepReport, name: str) -> bytes:
    (table,) = tables_of(report, name)
    if not table.records:
        raise InputError(f"The table `{name}` of the sweep `{report.sweep}` has no rows.")
    return write_csv(
        {
            key: escape_invisible(value) if isinstance(value, str) else value
            for key, value in record.items()
        }
        for record in table.records
    )


def _html(report: SweepReport, table: str | None) -> str:
    templates = new_environment()
    sheets = (_APP / "static/css" / f"{name}.css" for name in ("report", "report-file"))
    return templates.get_template("sweeps/file.html").render(
        report=report,
        design=describe_design(report),
        tables=tables_of(report, table),
        charts=[] if table else [chart_of(report, name) for name in CHARTS],
        style="".join(sheet.read_text(encoding="utf-8") for sheet in sheets),
        address=lambda svg: f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}",
        visible=escape_invisible,
    )
