"""Teams: from a name or a file, to stored settings, to the agents of an episode.

A team's settings go through these modules, in order:

- `parsing` reads a team's name, such as `scripted` or `dynamic:LEAD,WORKERS`.
- `files` reads a team file, if the name is one.
- `spec` is the result, `TeamSpec`, which is stored with each episode.
- `selectors` chooses the seats that its `select` and its stranger stand for.
- `builder` builds its agents and, for a workflow team, its lead and workers.

`entries` reads or changes all of a team's agents, as a grid over `params` does.
`workflow_authoring` gets a workflow to save, from a lead or from a log.
"""

from engine.teams.entries import agent_entries, params_taken, with_entries, with_params
from engine.teams.files import saved_lead, team_from_dict
from engine.teams.parsing import (
    led_by,
    led_by_team,
    parse_safe_team,
    parse_team,
    team_can_lead,
    with_full_paths,
)
from engine.teams.selectors import DRAWN, parse_selector
from engine.teams.spec import Stranger, TeamSpec
from engine.teams.workflow_authoring import workflow_in, write_workflow

__all__ = [
    "DRAWN",
    "Stranger",
    "TeamSpec",
    "agent_entries",
    "led_by",
    "led_by_team",
    "params_taken",
    "parse_safe_team",
    "parse_selector",
    "parse_team",
    "saved_lead",
    "team_can_lead",
    "team_from_dict",
    "with_entries",
    "with_full_paths",
    "with_params",
    "workflow_in",
    "write_workflow",
]
