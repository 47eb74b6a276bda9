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
"""

from app.sweeps.plan.design import MAX_CONCURRENCY, SweepDesign, check_sweep_name, parse_limit
from app.sweeps.plan.overrides import report_override_notes
from app.sweeps.plan.sweep_file import SweepSettings, build_design

__all__ = [
    "MAX_CONCURRENCY",
    "SweepDesign",
    "SweepSettings",
    "build_design",
    "check_sweep_name",
    "climb",
    "cross_play",
    "identity",
    "parse_limit",
    "planner",
    "report_override_notes",
    "team_info",
]
