"""Imports files: all are read and checked first, and then stored in one transaction."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from app.analysis import load_judgments
from app.exchange import jsonl
from app.exchange.bundle import StagedSweep
from app.exchange.json_reader import InvalidFile, quoted, read_values
from app.exchange.merging import Change, merge, merge_sweep
from app.exchange.staging import MAX_NAME, Spool, StagedEpisode
from app.exchange.trajectory.reader import read_trajectory
from app.store import EpisodeInfo, Store, imports
from app.store.analysis import judge_runs
from app.store.analysis.cached_results import read_counterfactuals
from app.store.episodes.queries import get_episode
from engine.errors import InputError

_MOST_FAULTS_SHOWN = 20


class ImportedEpisode(NamedTuple):
    info: EpisodeInfo
    change: Change
    notes: list[str]


def import_files(
    store: Store,
    paths: Sequence[Path],
    team: str | None = None,
    sweep: str | None = None,
    on_sweep: Callable[[str], None] = lambda _: None,
) -> list[ImportedEpisode]:
    """One result for each episode in each file. `team` labels the files that name none.

    `sweep` renames a bundle's sweep. `on_sweep` is told in words what became of each.
    """
    if team is not None:
        # In an ASCII locale, an argument's other bytes arrive as surrogates.
        team = team.encode(errors="surrogateescape").decode(errors="replace").strip()
        if not 0 < len(team) <= MAX_NAME:
            raise InputError(f"--team takes a label of 1 to {MAX_NAME} characters.")
    bundled: list[tuple[Path, StagedSweep]] = []
    faults: list[str] = []
    merged: list[tuple[str, Change, list[str]]] = []
    said: list[str] = []
    with Spool[tuple[Path, StagedEpisode]]() as arrivals:
        for path in paths:
            with _noting(faults, path):
                for part in _read(path, team):
                    if isinstance(part, StagedSweep):
                        bundled.append((path, part))
                    else:
                        arrivals.add((path, part))
        _refuse_if_any(faults)
        if sweep is not None and len(bundled) != 1:
            raise InputError(f"--sweep names one sweep, and these files hold {len(bundled)}.")
        with imports.importing(store.database) as connection:
            for path, arrival in arrivals:
                with _noting(faults, path):
                    merged.append(_store(connection, arrival))
            _refuse_if_any(faults)
            for path, one in bundled:
                with _noting(faults, path):
                    said.append(merge_sweep(connection, one, sweep or one.line.name))
            _refuse_if_any(faults)
    for words in said:
        on_sweep(words)
    found = [ImportedEpisode(store.episode(id_), change, notes) for id_, change, notes in merged]
    for info, _, notes in found:
        if info.status == "unverified":
            notes.append(f"Warning: episode {info.id} is not scored. {info.reason}")
    return found


def _read(path: Path, team: str | None) -> Iterable[StagedEpisode | StagedSweep]:
    values = read_values(path)
    first = next(values, None)
    if first is None:
        raise InvalidFile("", "it is empty.")
    if jsonl.is_header(first.data):
        logs = jsonl.read_logs(chain([first], values))
        return (_labelled(one, team) if isinstance(one, StagedEpisode) else one for one in logs)
    if isinstance(first.data, list):
        raise InvalidFile(
            first.place, "this is a JSON list. Take its values out: `jq -c '.[]'` does."
        )
    keys = set(first.data) if isinstance(first.data, dict) else set()
    if keys & {"rounds", "task_definition"} and "kind" not in keys:
        if more := next(values, None):
            raise InvalidFile(more.place, "more follows the trajectory. A file holds one.")
        return [read_trajectory(first.data, team)]
    raise InvalidFile(
        first.place,
        "this is neither a log from `agentworld export`, which begins with a header line, nor a "
        "trajectory, which is one JSON object with `rounds` and `task_definition`.",
    )


def _labelled(arrival: StagedEpisode, team: str | None) -> StagedEpisode:
    if team not in (None, named := arrival.rows.columns["team"]):
        raise InvalidFile(
            arrival.place,
            f"this log names its team, {quoted(named)}. --team is for trajectory files.",
        )
    return arrival


def _store(connection: Connection, arrival: StagedEpisode) -> tuple[str, Change, list[str]]:
    id_, change = merge(connection, arrival)
    if change == "new" and arrival.retelling:
        return id_, change, [*_remarks(connection, id_, arrival)]
    if not arrival.judgments:
        return id_, change, []
    before = _judged(connection, id_)
    try:
        notes = load_judgments(connection, id_, arrival.judgments)
    except InputError as error:
        raise InvalidFile(arrival.place, f"the judgments of episode {id_}: {error}") from None
    is_news = change == "present" and _judged(connection, id_) != before
    return id_, "judgments" if is_news else change, notes


def _remarks(connection: Connection, id_: str, arrival: StagedEpisode) -> Iterator[str]:
    """On a trajectory that was just added."""
    if twin := imports.twin_of(connection, id_):
        yield f"Episodes {id_} and {twin} have the same task and start time, and may be one run."
    info, named = get_episode(connection, id_), arrival.rows.columns["task"]
    if info and info.task != named:
        yield f"Several tasks have the id {named}, so each has an ending. This one is {info.task}."


def _judged(connection: Connection, id_: str) -> object:
    covers = judge_runs.of_episode(connection, id_)
    verdicts = {cover: len(judge_runs.verdicts(connection, cover, object)) for cover in covers}
    return verdicts, read_counterfactuals(connection, id_)


@contextmanager
def _noting(faults: list[str], path: Path) -> Iterator[None]:
    try:
        yield
    except InvalidFile as fault:
        faults.append(f"{path}{',' if fault.place else ':'} {fault}")


def _refuse_if_any(faults: list[str]) -> None:
    if faults:
        shown, rest = faults[:_MOST_FAULTS_SHOWN], len(faults) - _MOST_FAULTS_SHOWN
        more = [f"{rest:,} more cannot be imported either."] if rest > 0 else []
        raise InputError("\n".join([*shown, *more, "Nothing was imported."]))
