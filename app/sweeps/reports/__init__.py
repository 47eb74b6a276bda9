"""A sweep's statistics, and its report in every format."""

from app.sweeps.reports.report import Choice, Report, report_of

__all__ = ["Choice", "Report", "report_of"]
