"""The report's intervals and paired tests, for a column of a table of episodes."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from annotation.stats import Difference
from app.sweeps.reports import MeasuredValue, compare_values
from engine.errors import InputError, did_you_mean

_KEYS = ["team", "condition", "task", "cluster", "seed"]
_SHARES = ("success", "partial", "cce")
# Every failure is known to be 0, so a mean that left out some wins would be too low.
_NEED_EVERY_WIN = ("cce", "per_turn")
_ROW = {"team": "string", "condition": "string"}
_MEANS = (
    _ROW
    | dict.fromkeys(("value", "low", "high"), "Float64")
    | dict.fromkeys(("known", "total"), "Int64")
    | dict.fromkeys(("worst", "best"), "Float64")
)
_DIFFERENCES = (
    _ROW
    | dict.fromkeys(("baseline_team", "baseline_condition"), "string")
    | dict.fromkeys(("value", "low", "high", "p", "p_holm"), "Float64")
    | dict.fromkeys(("pairs", "clusters", "planned"), "Int64")
    | dict.fromkeys(("worst", "best"), "Float64")
)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """A measure's means and paired differences, with 95% intervals from `low` to `high`."""

    # One row for each team and condition.
    means: pd.DataFrame
    # One row for each pair: its `value` is the team's minus the baseline's.
    differences: pd.DataFrame

    def __repr__(self) -> str:
        return "\n\n".join(frame.to_string(index=False) for frame in (self.means, self.differences))

    def _repr_html_(self) -> str:
        return "".join(frame.to_html(index=False) for frame in (self.means, self.differences))


def compare(
    frame: pd.DataFrame,
    measure: str,
    *,
    share: bool | None = None,
    baseline: str | None = None,
    pairs: bool = False,
) -> Comparison:
    """Give a column's mean for each team and condition, and test their paired differences.

    Intervals and tests are the report's, clustered by task. An unscored episode counts as missing.

    Args:
        frame: The table `episodes`, or some of its rows, with any columns of your own.
        measure: The name of a column of numbers, or of true and false.
        share: Whether it can only be from 0 to 1, and is treated as success is. Otherwise it is
            treated as cost is. By default, true-or-false columns, `partial` and `cce` are shares.
        baseline: A team, a condition or TEAM@CONDITION to compare every row with.
        pairs: Compare every pair of teams. By default, over three are compared with the first.
    """
    column = _column(frame, measure)
    is_share = (measure in _SHARES or is_bool_dtype(column)) if share is None else share
    values = list(_values(frame, column))
    if is_share and not all(one.value is None or 0 <= one.value <= 1 for one in values):
        raise InputError(f"`{measure}` has values outside 0 to 1, so it is not a share.")
    means, differences = compare_values(values, is_share=is_share, baseline=baseline, pairs=pairs)
    if measure in _NEED_EVERY_WIN:
        gaps = {(one.team, one.condition) for one in values if one.success and one.value is None}
        means = {key: mean.withheld() if key in gaps else mean for key, mean in means.items()}
        differences = {k: Difference() if gaps & set(k) else d for k, d in differences.items()}
    return Comparison(
        _frame(_MEANS, means.items()),
        _frame(_DIFFERENCES, (((*row, *other), one) for (row, other), one in differences.items())),
    )


def _column(frame: pd.DataFrame, measure: str) -> "pd.Series[Any]":
    if not isinstance(frame, pd.DataFrame) or not isinstance(measure, str):
        raise InputError("Give the table `episodes`, and the name of one of its columns.")
    if lacking := [name for name in (*_KEYS, "success") if name not in frame]:
        raise InputError(
            f"The frame has no column `{lacking[0]}`. Add your measure to the table `episodes`, "
            "as one value for each episode."
        )
    if measure not in frame:
        hint = did_you_mean(measure, map(str, frame.columns))
        raise InputError(f"The frame has no column `{measure[:60]}`.{hint}")
    if frame[_KEYS].isna().any(axis=None):
        raise InputError(f"Each row needs its {', '.join(_KEYS)}, and some are NA.")
    if "episode" in frame and frame["episode"].dropna().duplicated().any():
        raise InputError(
            "The frame has several rows for one episode, which would be counted as several "
            'episodes. Reduce them first, as with `groupby("episode")`.'
        )
    column = frame[measure].convert_dtypes()
    if not (is_numeric_dtype(column) or column.isna().all()):
        raise InputError(f"`{measure}` must hold numbers, or true and false, not {column.dtype}.")
    return column


def _numbers(column: "pd.Series[Any]") -> list[float | None]:
    numbers = [None if pd.isna(value) else float(value) for value in column]
    if any(map(math.isinf, filter(None, numbers))):
        raise InputError(f"`{column.name}` has an infinite value, as from a division by 0.")
    return numbers


def _values(frame: pd.DataFrame, column: "pd.Series[Any]") -> Iterator[MeasuredValue]:
    keys = frame.reindex(columns=[*_KEYS, "host"]).itertuples(index=False)
    rows = zip(keys, _numbers(frame["success"]), _numbers(column), strict=True)
    for (*names, seed, host), won, value in rows:
        team, condition, task, cluster = map(str, names)
        place = team, condition, task, cluster, seed, None if pd.isna(host) else host
        # What an unscored episode has done so far says nothing of a whole one.
        yield MeasuredValue(*place, *((None, None) if won is None else (bool(won), value)))


def _frame(
    types: dict[str, str], rows: Iterable[tuple[tuple[str, ...], msgspec.Struct]]
) -> pd.DataFrame:
    records = [
        dict(zip(types, names, strict=False)) | msgspec.structs.asdict(figure)
        for names, figure in rows
    ]
    return pd.DataFrame(records, columns=list(types)).astype(types)
