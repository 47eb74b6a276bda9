"""Turns a request for a sweep into the episodes to play, in this order:

- `sweep_file`: reads a sweep file or flags into a `SweepDesign`, which `design` defines.
- `selection`: expands the design's grids, and validates their tasks and teams.
- `pooling`: decides which stored episodes still count.
- `climb`: decides which levels of the ladder a team still plays.
- `planner`: joins these steps, stores the sweep and returns a `SweepPlan`.

They use:

- `identity`: the hash that says whether two episodes are the same, with `code_hashes`.
- `team_info`: adapts a team to a task or an endpoint.
- `cross_play`: puts a stranger into a team.
- `params_grid`: makes a team for each combination of `params`.
- `overrides`: counts the episodes that a role's or seat's own settings apply to.

`sweep_text` goes the other way: from settings to their file and their command.
"""

from app.sweeps.plan.design import (
    MAX_CONCURRENCY,
    MAX_REPEATS,
    SweepDesign,
    SweepGrid,
    check_sweep_name,
    parse_limit,
    parse_seeds,
)
from app.sweeps.plan.overrides import report_override_notes
from app.sweeps.plan.sweep_file import (
    SWEEP_FILE_ENDINGS,
    SweepSettings,
    build_design,
    shipped_settings,
)
from app.sweeps.plan.sweep_text import command_text, file_text

__all__ = [
    "MAX_CONCURRENCY",
    "MAX_REPEATS",
    "SWEEP_FILE_ENDINGS",
    "SweepDesign",
    "SweepGrid",
    "SweepSettings",
    "build_design",
    "check_sweep_name",
    "climb",
    "command_text",
    "cross_play",
    "file_text",
    "identity",
    "parse_limit",
    "parse_seeds",
    "planner",
    "report_override_notes",
    "shipped_settings",
    "team_info",
]
