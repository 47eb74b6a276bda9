"""Whether the teams come in the same order whoever judges."""

from collections.abc import Sequence
from itertools import combinations

import msgspec

from app.analysis.digests import CceSource
from app.experiments.reporting.gathering import Grid
from app.experiments.reporting.measures import rates_of
from app.experiments.reporting.sources import name_of

_TIE = 1e-9


class JudgeOrder(msgspec.Struct, frozen=True, kw_only=True):
    condition: str
    # "cce" or "cce_on_successes".
    measure: str
    # By judge or free method, and then by team. None while any of the team's wins is unjudged.
    values: dict[str, dict[str, float | None]]
    # The judges that have a figure for every team that can have one. The rest is about them.
    judges: list[str]
    # None without two such judges and two teams.
    holds: bool | None
    # The pairs of teams that one judge puts one way round, and another the other.
    reversals: list[tuple[str, str]]
    # The most that one team's figure differs between two judges.
    largest_shift: float | None


def judge_orders(grid: Grid, sources: Sequence[CceSource]) -> list[JudgeOrder]:
    judges = [name_of(source) for source in sources if source.method == "judge"]
    if not judges:
        return []
    rates = {(key, s): rates_of(played, s) for key, played in grid.items() for s in sources}
    orders = []
    for condition in dict.fromkeys(key.condition for key in grid):
        rows = [key for key in grid if key.condition == condition]
        for measure in ("cce", "cce_on_successes"):
            values = {
                name_of(source): {
                    key.team: rates[key, source][measure].value
                    if rates[key, source]["cce_on_successes"].complete
                    else None
                    for key in rows
                }
                for source in sources
            }
            orders.append(_order(condition, measure, values, judges))
    return orders


def _order(
    condition: str, measure: str, values: dict[str, dict[str, float | None]], judges: list[str]
) -> JudgeOrder:
    known = {name: {t: v for t, v in of.items() if v is not None} for name, of in values.items()}
    teams = list(dict.fromkeys(team for of in known.values() for team in of))
    whole = [judge for judge in judges if len(known[judge]) == len(teams)]
    reversals = []
    for first, second in combinations(teams, 2):
        gaps = [known[judge][first] - known[judge][second] for judge in whole]
        if gaps and min(gaps) < -_TIE and max(gaps) > _TIE:
            reversals.append((first, second))
    shifts = (abs(known[a][t] - known[b][t]) for a, b in combinations(whole, 2) for t in teams)
    return JudgeOrder(
        condition=condition,
        measure=measure,
        values=values,
        judges=whole,
        holds=not reversals if len(whole) > 1 and len(teams) > 1 else None,
        reversals=reversals,
        largest_shift=max(shifts, default=None),
    )
