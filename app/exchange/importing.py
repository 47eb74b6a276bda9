"""Import files. All are read and validated first, and then stored in one transaction."""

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
from app.exchange.trajectory import read_trajectory
from app.store import EpisodeInfo, Store, imports
from app.store.analysis import judge_runs
from app.store.analysis.cached_results import read_counterfactuals
from app.store.episodes.queries import get_episode
from engine.errors import InputError

_MOST_ERRORS_SHOWN = 20


class ImportedEpisode(NamedTuple):
    """An episode after an import, with what the import changed and any notes for the user."""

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
    """Import JSON Lines files, bundles and trajectories. Return one result for each episode.

    `team` labels the files that name no team. `sweep` renames a bundle's sweep. `on_sweep` gets a
    sentence on what happened to each sweep. If any file is invalid, nothing is stored.
    """
    if team is not None:
        # In an ASCII locale, an argument's other bytes arrive as surrogates.
        team = team.encode(errors="surrogateescape").decode(errors="replace").strip()
        if not 0 < len(team) <= MAX_NAME:
            raise InputError(f"--team takes a label of 1 to {MAX_NAME} characters.")
    bundled: list[tuple[Path, StagedSweep]] = []
    errors: list[str] = []
    merged: list[tuple[str, Change, list[str]]] = []
    sweep_notes: list[str] = []
    with Spool[tuple[Path, StagedEpisode]]() as spool:
        for path in paths:
            with _collecting_errors(errors, path):
                for part in _read(path, team):
                    if isinstance(part, StagedSweep):
                        bundled.append((path, part))
                    else:
                        spool.add((path, part))
        _raise_if_any(errors)
        if sweep is not None and len(bundled) != 1:
            raise InputError(f"--sweep names one sweep, and these files hold {len(bundled)}.")
        with store.database.writing() as connection:
            imports.lock(connection)
            for path, staged in spool:
                with _collecting_errors(errors, path):
                    merged.append(_store(connection, staged))
            _raise_if_any(errors)
            for path, one in bundled:
                with _collecting_errors(errors, path):
                    sweep_notes.append(merge_sweep(connection, one, sweep or one.line.name))
            _raise_if_any(errors)
    for note in sweep_notes:
        on_sweep(note)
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


def _labelled(staged: StagedEpisode, team: str | None) -> StagedEpisode:
    if team not in (None, named := staged.rows.columns["team"]):
        raise InvalidFile(
            staged.place,
            f"this log names its team, {quoted(named)}. --team is for trajectory files.",
        )
    return staged


def _store(connection: Connection, staged: StagedEpisode) -> tuple[str, Change, list[str]]:
    id_, change = merge(connection, staged)
    if change == "new" and staged.origin:
        return id_, change, [*_trajectory_notes(connection, id_, staged)]
    if not staged.judgments:
        return id_, change, []
    before = _stored_judgments(connection, id_)
    try:
        notes = load_judgments(connection, id_, staged.judgments)
    except InputError as error:
        raise InvalidFile(staged.place, f"the judgments of episode {id_}: {error}") from None
    has_added = change == "present" and _stored_judgments(connection, id_) != before
    return id_, "judgments" if has_added else change, notes


def _trajectory_notes(connection: Connection, id_: str, staged: StagedEpisode) -> Iterator[str]:
    """Yield notes on a trajectory that was just added."""
    if other := imports.same_start_as(connection, id_):
        yield f"Episodes {id_} and {other} have the same task and start time, and may be one run."
    info, named = get_episode(connection, id_), staged.rows.columns["task"]
    if info and info.task != named:
        yield f"Several tasks have the id {named}, so each has an ending. This one is {info.task}."


def _stored_judgments(connection: Connection, id_: str) -> object:
    """A value that changes when an episode gets more verdicts or counterfactuals."""
    keys = judge_runs.of_episode(connection, id_)
    verdicts = {key: len(judge_runs.verdicts(connection, key, object)) for key in keys}
    return verdicts, read_counterfactuals(connection, id_)


@contextmanager
def _collecting_errors(errors: list[str], path: Path) -> Iterator[None]:
    try:
        yield
    except InvalidFile as error:
        errors.append(f"{path}{',' if error.place else ':'} {error}")


def _raise_if_any(errors: list[str]) -> None:
    if errors:
        shown, rest = errors[:_MOST_ERRORS_SHOWN], len(errors) - _MOST_ERRORS_SHOWN
        more = [f"{rest:,} more cannot be imported either."] if rest > 0 else []
        raise InputError("\n".join([*shown, *more, "Nothing was imported."]))
