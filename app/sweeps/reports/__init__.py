"""A sweep's report: its statistics as data, and in `render/` as tables, charts and files.

- `report`: builds the `SweepReport`. Start reading here.
- `load`: reads each cell's result from the store.
- `measures`: one record for each figure of a row. Add a column here.
- `rows`, `spread`: one team under one condition, and how it varies by seed and repeat.
- `comparisons`: paired differences between rows, and the order of teams across judges.
- `cce_source`: chooses which method's or judge's CCE is shown.
- `notes`, `known_faults`: what a reader must know before quoting the figures.
- `outcomes`, `means`: rates and means, with their intervals and missing values.
- `progress`: how far a sweep has come, and the list of its episodes.
"""

from app.sweeps.reports.report import ReportOptions, SweepReport, report_of

__all__ = ["ReportOptions", "SweepReport", "report_of"]
