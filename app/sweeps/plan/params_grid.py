"""Turns a grid over `params` into teams: one for each combination that a team's classes take."""

import math
from collections.abc import Mapping, Sequence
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
    combinations = 0

    def variants(team: TeamSpec, params: Mapping[str, Sequence[Any]]) -> list[TeamSpec]:
        """Return the team for each combination, or as it is if it takes none."""
        nonlocal combinations
        taken = params_taken(team, list(params))
        if not (axes := {name: params[name] for names in taken.values() for name in names}):
            return [team]
        used.update(axes)
        combinations += math.prod(map(len, axes.values()))
        if combinations > MAX_COMBINATIONS:
            raise InputError(
                f"With `{team.label}`, `params` gives {combinations:,} combinations, and the limit "
                f"is {MAX_COMBINATIONS:,} for all teams and grids together."
            )
        chosen = (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))
        return [with_params(team, one, taken) for one in chosen]

    def varied(teams: Sequence[TeamSpec] | None, grid: SweepGrid) -> Sequence[TeamSpec] | None:
        if not (teams and grid.params):
            return teams
        return [one for team in teams for one in variants(team, grid.params)]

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
