"""Presents a `SweepReport` as tables, charts and files. It computes no statistics.

- `files`: a whole report as CSV, HTML or, with `markup`, Markdown or LaTeX.
- `contents`: which tables a report has. `row_tables` and `pair_tables` build them.
- `charts`: the charts, which are drawn with `svg`.
- `cross_play`: the matrix's table and chart.
- `ladder_table`, `ladder_charts`: the ladder's table and charts.
- `table`, `number_format`: a table and its cells, and numbers as text.
"""

__all__ = ["charts", "contents", "files", "number_format", "table"]
