"""Compares rows by paired differences, and checks whether judges rank the teams alike."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations

import msgspec

from annotation.stats import Difference, difference_of, with_holm
from app.analysis import CceSource
from app.sweeps.reports.cce_source import source_name
from app.sweeps.reports.cross_play import crossings_in
from app.sweeps.reports.load import CellResult, ResultsByRow, RowKey
from app.sweeps.reports.means import total_of
from app.sweeps.reports.measures import ResultGroup
from app.sweeps.reports.outcomes import (
    ByTaskSeed,
    by_task_seed,
    pair_up,
    paired_amount,
    paired_gain,
)
from engine.errors import InputError, did_you_mean

_TIE = 1e-9


COMPARED = ("success", "partial", "cce_both_won", "cost", "tokens")
_FEW_TEAMS = 3


class Comparison(msgspec.Struct, kw_only=True):
    """A row against a baseline row, on the task-seed pairs that both have scored."""

    team: str
    condition: str
    baseline_team: str
    baseline_condition: str
    # For `success`, `partial`, `cce_both_won`, `cost` (dollars an episode) and `tokens` (in and
    # out, an episode): the row's figure minus the baseline's.
    differences: dict[str, Difference]
    # The row's CCE and the baseline's, on the task-seed pairs that both won.
    cce_both_won: tuple[float, float] | None


def compare(
    grid: ResultsByRow, source: CceSource, pairs: Sequence[tuple[RowKey, RowKey]]
) -> list[Comparison]:
    """Compare each pair of rows, with Holm's correction across the pairs for each measure."""
    found = [_comparison(grid, row, other, source) for row, other in pairs]
    for name in COMPARED:
        corrected = with_holm([one.differences[name] for one in found])
        for one, difference in zip(found, corrected, strict=True):
            one.differences[name] = difference
    return found


def row_name(key: RowKey) -> str:
    """Return the name by which a reader chooses a row as the baseline."""
    return f"{key.team}@{key.condition}"


def default_baseline(planned: Sequence[RowKey]) -> str | None:
    """Return the team that was planned first, or None if so few that every pair is compared.

    The best team would be a baseline chosen by the results, which exaggerates differences.
    """
    teams = list(dict.fromkeys(row.team for row in planned))
    return teams[0] if len(teams) > _FEW_TEAMS else None


def usual_pairs(rows: list[RowKey], first: str | None = None) -> list[tuple[RowKey, RowKey]]:
    """Return the pairs of rows that are compared by default.

    Under each condition, teams are compared with the team `first`, or if that is None with each
    other. Each team's other conditions are compared with `full`.
    """
    if first is None:
        pairs = [(a, b) for a, b in combinations(rows, 2) if a.condition == b.condition]
    else:
        # Where that team did not play, the first by name stands in.
        by_preference = sorted(rows, key=lambda row: (row.team != first, row.team))
        bases = {row.condition: row for row in reversed(by_preference)}
        pairs = [(row, bases[row.condition]) for row in rows if row != bases[row.condition]]
    for team in dict.fromkeys(row.team for row in rows):
        own = [row for row in rows if row.team == team]
        base = next((row for row in own if row.condition == "full"), own[0])
        pairs += [(row, base) for row in own if row != base]
    return pairs


def default_pairs(
    grid: ResultsByRow, rows: Sequence[RowKey] = ()
) -> tuple[str | None, list[tuple[RowKey, RowKey]]]:
    """Return a sweep's default baseline and pairs. `rows` gives an order, if not the plan's."""
    host_teams = {key: one.host for key, one in crossings_in(grid).items()}
    return pairs_with_hosts(list(grid), host_teams, rows or list(grid))


def pairs_with_hosts(
    planned: Sequence[RowKey], host_teams: Mapping[RowKey, str], rows: Sequence[RowKey]
) -> tuple[str | None, list[tuple[RowKey, RowKey]]]:
    """A team with a stranger is compared only with its host, which keeps the correction small."""
    hosts = {key: key._replace(team=team) for key, team in host_teams.items()}
    hosts = {key: host for key, host in hosts.items() if host in planned}
    first = default_baseline([key for key in planned if key not in hosts])
    pairs = usual_pairs([row for row in rows if row not in hosts], first)
    return first, [*pairs, *((row, hosts[row]) for row in rows if row in hosts)]


def against(rows: list[RowKey], baseline: str) -> list[tuple[RowKey, RowKey]]:
    """Pair every row with a baseline, which is a team, a condition or TEAM@CONDITION."""
    teams, conditions = [row.team for row in rows], [row.condition for row in rows]
    names = {row_name(row): row for row in rows}
    if baseline in teams:
        pairs = [(row, row._replace(team=baseline)) for row in rows]
    elif baseline in conditions:
        pairs = [(row, row._replace(condition=baseline)) for row in rows]
    elif baseline in names:
        pairs = [(row, names[baseline]) for row in rows]
    else:
        hint = did_you_mean(baseline, [*teams, *conditions, *names])
        raise InputError(
            f"The sweep has no row `{baseline[:80]}`.{hint} A baseline is a team, a condition or "
            f"TEAM@CONDITION, such as `{next(iter(names), 'scripted@full')}`."
        )
    return [(row, other) for row, other in pairs if row != other and other in rows]


def _comparison(grid: ResultsByRow, row: RowKey, other: RowKey, source: CceSource) -> Comparison:
    def cce_of_win(one: CellResult) -> float | None:
        return one.cce(source).value if one.success else None

    ours, theirs = grid[row], grid[other]
    our_wins, their_wins = by_task_seed(ours, cce_of_win), by_task_seed(theirs, cce_of_win)
    gains, both_won = pair_up(our_wins, their_wins), len(_won(ours) & _won(theirs))
    # Like a rate, it needs half of its values.
    is_comparable = len({*_leads(ours), *_leads(theirs)}) < 2
    used = gains if is_comparable and 2 * len(gains) >= both_won else []
    cce = difference_of([(one.cluster, gain, 1.0) for one, gain in used], jumps=False)

    def mean_cce(wins: ByTaskSeed[CellResult]) -> float:
        return math.fsum(wins[one.task, one.seed][1] for one, _ in gains) / len(gains)

    return Comparison(
        team=row.team,
        condition=row.condition,
        baseline_team=other.team,
        baseline_condition=other.condition,
        differences={
            "success": paired_gain(ours, theirs, "success"),
            "partial": paired_gain(ours, theirs, "partial"),
            "cce_both_won": msgspec.structs.replace(cce, pairs=len(gains), planned=both_won),
            "cost": paired_amount(ours, theirs, _cost),
            "tokens": paired_amount(ours, theirs, _tokens),
        },
        cce_both_won=(mean_cce(our_wins), mean_cce(their_wins)) if used else None,
    )


def _cost(one: CellResult) -> float | None:
    return one.cell.episode.cost if one.cell.episode and one.success is not None else None


def _tokens(one: CellResult) -> float | None:
    info = one.cell.episode if one.success is not None else None
    return total_of([info.input_tokens, info.output_tokens]) if info else None


def _leads(results: Sequence[CellResult]) -> set[bool]:
    """CCE differs with a lead: peers' messages and waiting are actions, and workers' are not."""
    return {one.digest.has_lead for one in results if one.digest and not one.digest.problem}


def _won(results: Sequence[CellResult]) -> set[tuple[str, int]]:
    return {(one.task, one.seed) for one in results if one.success}


class JudgeOrder(msgspec.Struct, frozen=True, kw_only=True):
    """Whether the teams come in the same order of CCE whichever judge is used."""

    condition: str
    # "cce" or "cce_on_successes".
    measure: str
    # By judge or free method, and then by team. Null while any of the team's wins is unjudged.
    values: dict[str, dict[str, float | None]]
    # The judges that have a figure for every team that can have one. The rest compares them.
    judges: list[str]
    # Whether those judges agree on the order. Null without two such judges and two teams.
    holds: bool | None
    # The pairs of teams that one judge puts one way round, and another the other.
    reversals: list[tuple[str, str]]
    # The most that one team's figure differs between two judges.
    largest_shift: float | None


def judge_orders(grid: ResultsByRow, sources: Sequence[CceSource]) -> list[JudgeOrder]:
    """Compare the judges' orders under each condition, by CCE and by CCE on successes."""
    judges = [source_name(source) for source in sources if source.method == "judge"]
    if not judges:
        return []
    groups = {(key, s): ResultGroup(results, s) for key, results in grid.items() for s in sources}
    orders = []
    for condition in dict.fromkeys(key.condition for key in grid):
        rows = [key for key in grid if key.condition == condition]
        for measure in ("cce", "cce_on_successes"):
            values = {
                source_name(source): {
                    key.team: getattr(groups[key, source], measure).value
                    if groups[key, source].cce_on_successes.complete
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
