"""The ladder's rows of a report: a 50% level for each team, condition and family."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import msgspec

from annotation.stats import FEWEST_SEEDS, LevelFit, LevelResult, fit_level50, teamwork_gap
from app.sweeps.reports.load import CellResult, ResultsByRow, RowKey

SINGLE_AGENT = "single-agent"


class LevelCount(msgspec.Struct, frozen=True):
    """A row's episodes at one level."""

    level: int
    # All that are planned.
    episodes: int
    # Those that succeeded or failed. While they are under half, the fit leaves the level out.
    scored: int
    wins: int

    @property
    def is_fitted(self) -> bool:
        return 2 * self.scored >= self.episodes


class LadderRow(msgspec.Struct, frozen=True, kw_only=True):
    """The score of one team under one condition, in one family of the ladder."""

    team: str
    condition: str
    family: str
    # The level at which it wins half of its episodes. Null if that is outside the levels played.
    level50: float | None
    # Its 95% interval, which needs 5 seeds. A limit that the results do not set is null. Where
    # `level50` is null, these give the bound: over `low`, or under `high`.
    low: float | None
    high: float | None
    # The teamwork gap: log2 of the team's `level50` under `single-agent`, over this one. Null if
    # either is null, and in a row of `single-agent`.
    gap: float | None
    # Its 95% interval. Where `gap` is null, it is at least `gap_low`, or at most `gap_high`.
    gap_low: float | None
    gap_high: float | None
    # The seeds in the fit.
    seeds: int
    # All that are planned, without the levels that a climb has skipped.
    episodes: int
    scored: int
    # The fitted log odds of a win are `intercept` - `slope` x log2 of the level. Null without
    # two levels, a win and a loss.
    intercept: float | None
    slope: float | None
    levels: list[LevelCount]

    @property
    def key(self) -> RowKey:
        return RowKey(self.team, self.condition)

    @property
    def has_interval(self) -> bool:
        return self.seeds >= FEWEST_SEEDS


def ladder_rows(grid: ResultsByRow) -> list[LadderRow]:
    """Score each row's ladder tasks. Families and teams keep their planned order."""
    groups = defaultdict[tuple[str, RowKey], dict[int, list[CellResult]]](dict)
    for key, results in grid.items():
        for one in results:
            if task := one.cell.task.ladder:
                groups[task.family, key].setdefault(task.level, []).append(one)
    fits = {name: _fit(by_level) for name, by_level in groups.items()}
    rows = []
    for (family, key), by_level in groups.items():
        fit, levels = fits[family, key], [_count(n, by_level[n]) for n in sorted(by_level)]
        single = fits.get((family, key._replace(condition=SINGLE_AGENT)))
        gap = teamwork_gap(fit, single if single and has_gap(key) else LevelFit())
        value, low, high = map(_rounded, gap)
        intercept, slope = map(_rounded, fit.curve or (None, None))
        row = LadderRow(
            team=key.team,
            condition=key.condition,
            family=family,
            level50=fit.level50,
            low=fit.low,
            high=fit.high,
            gap=value,
            gap_low=low,
            gap_high=high,
            seeds=fit.seeds,
            episodes=sum(count.episodes for count in levels),
            scored=sum(count.scored for count in levels),
            intercept=intercept,
            slope=slope,
            levels=levels,
        )
        rows.append(row)
    families, teams = [row.family for row in rows], [row.team for row in rows]
    return sorted(rows, key=lambda row: (families.index(row.family), teams.index(row.team)))


def has_gap(key: RowKey) -> bool:
    return SINGLE_AGENT not in key.condition.split("+")


def ladder_notes(rows: Sequence[LadderRow]) -> Iterator[str]:
    if rows:
        yield (
            "On the ladder, go by the 50% level: the other figures pool whichever levels a row "
            "played. Their intervals count all the ladder's episodes of one seed as one cluster."
        )
    if any(row.seeds and not row.has_interval for row in rows):
        yield (
            f"A 50% level from fewer than {FEWEST_SEEDS} seeds has no interval, and its bound or "
            "gap is only a rough guide."
        )


def _count(level: int, results: Sequence[CellResult]) -> LevelCount:
    outcomes = [one.success for one in results if one.success is not None]
    return LevelCount(level, len(results), len(outcomes), sum(outcomes))


def _fit(by_level: dict[int, list[CellResult]]) -> LevelFit:
    return fit_level50(
        LevelResult(one.seed, level, one.success)
        for level, results in by_level.items()
        if _count(level, results).is_fitted
        for one in results
        if one.success is not None
    )


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)
