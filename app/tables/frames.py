"""Builds a table as a pandas frame, and writes a frame as CSV or Parquet."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from itertools import chain, islice
from typing import Literal, get_args

import msgspec
import pandas as pd
import pyarrow as pa

from annotation.labelfiles import guarded
from app.store import EpisodeInfo, Store
from app.store.sweeps import Sweep
from app.tables import answers, judgments, logs
from app.tables.episodes import EpisodeRecord, episode_records, param_columns
from engine.errors import InputError, did_you_mean

# Each table's row, whose fields are its columns.
TABLE_KINDS: dict[str, type[msgspec.Struct]] = {
    "episodes": EpisodeRecord,
    "actions": logs.ActionRecord,
    "messages": logs.MessageRecord,
    "calls": logs.CallRecord,
    "verdicts": judgments.VerdictRecord,
    "answers": answers.AnswerRecord,
    "labels": judgments.LabelRecord,
}
_BY_EPISODE: dict[str, Callable[[Store, EpisodeInfo], Iterable[msgspec.Struct]]] = {
    "actions": logs.action_records,
    "messages": logs.message_records,
    "calls": logs.call_records,
    "verdicts": judgments.verdict_records,
    "answers": answers.answer_records,
}
_ARROW_TYPES = {
    str: pa.large_string(),
    int: pa.int64(),
    float: pa.float64(),
    bool: pa.bool_(),
    datetime: pa.timestamp("us", "UTC"),
}
# These hold NA, so a column's type does not depend on whether a value is missing.
_PANDAS_TYPES = {
    pa.large_string(): pd.StringDtype(),
    pa.int64(): pd.Int64Dtype(),
    pa.float64(): pd.Float64Dtype(),
    pa.bool_(): pd.BooleanDtype(),
}
# Rows are packed so many at a time, since Python's objects take several times the memory.
_BATCH = 5000


def table_of(store: Store, sweep: Sweep, kind: str, *, anonymous: bool = False) -> pd.DataFrame:
    """Return one of `TABLE_KINDS`, for the episodes that the sweep's report covers.

    With `anonymous`, it holds no rater's name or note.
    """
    _check_kind(kind)
    if kind == "episodes":
        frame = _frame(kind, episode_records(store, sweep))
        for name, shares in answers.answer_columns(store, sweep).items():
            frame[name] = pd.array([shares.get(id_) for id_ in frame["episode"]], dtype="Float64")
        return frame
    own = [cell.episode for cell in sweep.cells if cell.episode and not cell.team.reference]
    return _frame(kind, _records(store, own, kind, anonymous))


def episode_table(store: Store, episode: str, kind: str) -> pd.DataFrame:
    """Return a table of one episode, which need not be in a sweep."""
    _check_kind(kind)
    if kind == "episodes":
        raise InputError("The table `episodes` is of a sweep. An episode has the other tables.")
    return _frame(kind, _records(store, [store.episode(episode)], kind, anonymous=False))


def table_file(frame: pd.DataFrame, format_: Literal["csv", "parquet"]) -> bytes:
    """Write a table. In CSV, text that a spreadsheet could run gets an apostrophe before it."""
    if format_ == "parquet":
        return frame.to_parquet(index=False)
    names = [name for name in frame if frame[name].dtype == "string"]
    texts = {str(name): frame[name].map(guarded, na_action="ignore") for name in names}
    text = frame.assign(**texts).to_csv(index=False, lineterminator="\r\n")
    # Without a byte-order mark, Excel uses the system's code page.
    return text.encode("utf-8-sig")


def _check_kind(kind: str) -> None:
    if kind not in TABLE_KINDS:
        hint = did_you_mean(str(kind), TABLE_KINDS) or f" Choose from {', '.join(TABLE_KINDS)}."
        raise InputError(f"There is no table `{str(kind)[:40]}`.{hint}")


def _records(
    store: Store, episodes: Sequence[EpisodeInfo], kind: str, anonymous: bool
) -> Iterable[msgspec.Struct]:
    if kind == "labels":
        return judgments.label_records(store, episodes, anonymous)
    return chain.from_iterable(_BY_EPISODE[kind](store, info) for info in episodes)


def _frame(kind: str, records: Iterable[msgspec.Struct]) -> pd.DataFrame:
    fields = msgspec.structs.fields(TABLE_KINDS[kind])
    schema = pa.schema((f.name, _ARROW_TYPES[(get_args(f.type) or [f.type])[0]]) for f in fields)
    rows, batches = map(msgspec.structs.astuple, records), []
    while batch := list(islice(rows, _BATCH)):
        batches.append(pa.record_batch(list(zip(*batch, strict=True)), schema=schema))
    table = pa.Table.from_batches(batches, schema)
    if kind == "episodes":
        for name, values in param_columns(table["params"].to_pylist()).items():
            column = pa.array(values)
            is_text = column.type in (pa.string(), pa.null())
            table = table.append_column(name, column.cast(_ARROW_TYPES[str]) if is_text else column)
    frame: pd.DataFrame = table.to_pandas(types_mapper=_PANDAS_TYPES.get)
    return frame
