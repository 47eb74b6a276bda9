"""Turns a grid over `params` into teams: one for each combination that a team's classes take."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from app.sweeps.plan.design import SweepGrid
from engine.errors import InputError
from engine.teams import TeamSpec, params_taken, with_params

MAX_COMBINATIONS = 1000


def with_params_as_teams(grids: Sequence[SweepGrid]) -> list[SweepGrid]:
    """Return the grids with no `params`. Raises InputError for a parameter that no team takes."""
    used: set[str] = set()

    def varied(teams: Sequence[TeamSpec] | None, grid: SweepGrid) -> Sequence[TeamSpec] | None:
        if not (teams and grid.params):
            return teams
        return [one for team in teams for one in _variants(team, grid.params, used)]

    found = [
        replace(g, teams=varied(g.teams, g), strangers=varied(g.strangers, g), params=None)
        for g in grids
    ]
    if unused := [name for grid in grids for name in grid.params or () if name not in used]:
        raise InputError(
            f"`params` has `{unused[0]}`, which no team takes. Name a team whose `agent` reads "
            f'`self.params["{unused[0]}"]`, or correct the name.'
        )
    return found


def _variants(
    team: TeamSpec, params: Mapping[str, Sequence[Any]], used: set[str]
) -> Iterator[TeamSpec]:
    """Yield the team for each combination, or as it is if it takes none. Adds names to `used`."""
    taken = params_taken(team, list(params))
    axes = {name: params[name] for names in taken.values() for name in names}
    used.update(axes)
    if (count := math.prod(map(len, axes.values()))) > MAX_COMBINATIONS:
        raise InputError(
            f"`params` gives `{team.label}` {count:,} combinations, and the limit is "
            f"{MAX_COMBINATIONS:,}."
        )
    for values in product(*axes.values()):
        yield with_params(team, dict(zip(axes, values, strict=True)), taken) if axes else team
