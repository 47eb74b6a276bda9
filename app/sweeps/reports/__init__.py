"""A sweep's report: its statistics as data, and in `render/` as tables, charts and files.

- `report`: builds the `SweepReport`. Start reading here.
- `load`: reads each cell's result from the store.
- `joining`: makes one sweep of several, as far as their episodes are comparable.
- `measures`: one record for each figure of a row. Add a column here.
- `rows`, `spread`: one team under one condition, and how it varies by seed and repeat.
- `ladder`: the 50% level and teamwork gap of each row, in each family of the ladder.
- `losses`: the verdicts of each row's losses, and where their rounds went.
- `comparisons`: paired differences between rows, and the order of teams across judges.
- `episode_pairs`: the pairs of episodes behind a paired difference.
- `cross_play`: the matrix of teams against the strangers in them.
- `answers`: how often judges gave each answer to a researcher's questions.
- `values`: the same intervals and tests, for a user's own measure.
- `cce_source`: chooses which method's or judge's CCE is shown.
- `notes`, `known_faults`: what a reader must know before quoting the figures.
- `outcomes`, `means`: rates and means, with their intervals and missing values.
- `progress`: how far a sweep has come, and the list of its episodes.
"""

from app.sweeps.reports.answers import EpisodeTally, asked_in, tallies_of
from app.sweeps.reports.cce_source import choose_source, source_name
from app.sweeps.reports.comparisons import default_pairs, row_name, usual_pairs
from app.sweeps.reports.episode_pairs import episode_pairs
from app.sweeps.reports.joining import find_sweeps
from app.sweeps.reports.load import (
    CellResult,
    RowKey,
    load_digests,
    load_results,
    load_verdicts,
    lost_ids,
    results_by_row,
    scored_episodes,
    scored_ids,
    without_reference,
)
from app.sweeps.reports.means import MeanEstimate, total_of
from app.sweeps.reports.outcomes import EpisodeOutcome, overall_resolved, overall_score, paired_gain
from app.sweeps.reports.progress import (
    CellFilters,
    CellSummary,
    SweepProgress,
    facet_values,
    facets_of,
    matching_cells,
    progress_hash,
    progress_of,
    summarize_cell,
)
from app.sweeps.reports.report import ReportOptions, SweepReport, report_of, report_of_sweep
from app.sweeps.reports.values import MeasuredValue, ValueReport, compare_values

__all__ = [
    "CellFilters",
    "CellResult",
    "CellSummary",
    "EpisodeOutcome",
    "EpisodeTally",
    "MeanEstimate",
    "MeasuredValue",
    "ReportOptions",
    "RowKey",
    "SweepProgress",
    "SweepReport",
    "ValueReport",
    "asked_in",
    "choose_source",
    "compare_values",
    "default_pairs",
    "episode_pairs",
    "facet_values",
    "facets_of",
    "find_sweeps",
    "load_digests",
    "load_results",
    "load_verdicts",
    "lost_ids",
    "matching_cells",
    "overall_resolved",
    "overall_score",
    "paired_gain",
    "progress_hash",
    "progress_of",
    "render",
    "report_of",
    "report_of_sweep",
    "results_by_row",
    "row_name",
    "scored_episodes",
    "scored_ids",
    "source_name",
    "summarize_cell",
    "tallies_of",
    "total_of",
    "usual_pairs",
    "without_reference",
]
