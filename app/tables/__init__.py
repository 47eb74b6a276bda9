"""Results as tidy pandas frames, which the Python package, exports and published sites share.

- `frames`: builds a table, and writes it as CSV or Parquet. Start reading here.
- `episodes`: one row for each planned episode of a sweep.
- `logs`: the actions, messages and model calls of episodes.
- `judgments`: judges' verdicts, and raters' labels.
- `comparison`: the report's intervals and tests, for any column of `episodes`.
- `answers`: judges' answers to a researcher's questions.

To add a column, add a field to its row's class. The comment above it goes into the reference.
"""

from app.tables.comparison import Comparison, compare
from app.tables.frames import TABLE_KINDS, episode_table, table_file, table_of

__all__ = ["TABLE_KINDS", "Comparison", "compare", "episode_table", "table_file", "table_of"]
