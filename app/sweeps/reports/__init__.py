"""A sweep's statistics, and its report in every format."""

from app.sweeps.reports.report import ReportOptions, SweepReport, report_of

__all__ = ["ReportOptions", "SweepReport", "report_of"]
