"""Store an imported episode or sweep: as a new one, as an update, or not at all."""

import json
from typing import Literal

from sqlalchemy import Connection

from app.exchange import bundle
from app.exchange.bundle import StagedSweep
from app.exchange.json_reader import InvalidFile, quoted
from app.exchange.staging import StagedEpisode, TrajectoryOrigin, with_team
from app.exchange.trajectory import (
    EXTENSION_KEY,
    JsonNode,
    actions_digest,
    corrections,
    to_log,
    to_trajectory,
)
from app.store import EpisodeInfo, imports, sweeps
from app.store.episodes import log
from app.store.episodes.queries import get_episode
from app.store.imports import UNKNOWN
from app.store.sweeps import Cell
from engine import events as ev

Change = Literal["new", "extended", "relabelled", "updated", "judgments", "present"]


def merge(connection: Connection, staged: StagedEpisode) -> tuple[str, Change]:
    """Store an episode unless it is present. Return its stored id and what changed."""
    rows, origin = staged.rows, staged.origin
    source = origin and origin.episode and get_episode(connection, origin.episode)
    stored = source or get_episode(connection, rows.episode)
    if stored is None:
        task = _task_name(connection, staged)
        imports.add(connection, rows, task, staged.began, staged.provenance)
        if staged.details:
            staged.details.store(connection, "episode", rows.episode, staged.place)
        return rows.episode, "new"
    raw = log.read(connection, stored.id, 0, None)
    events = log.decode(stored.id, raw)
    start = events[0]
    assert isinstance(start, ev.Start)
    is_reread = False
    if origin is None:
        is_authors_file = corrections.is_authors_file(start)
        if not (is_authors_file and _is_read_differently(_events(staged), events)):
            _check_same_log(staged, raw, start)
    elif source:
        _check_same_actions(connection, origin, stored, events)
    elif is_reread := _import_traits(given := _events(staged)) != _import_traits(events):
        assert isinstance(given[0], ev.Start)
        start = with_team(given[0], stored.team)
        imports.replace(connection, rows)
        imports.rename_team(connection, stored.id, start)
    change: Change = "updated" if is_reread else "present"
    if _relabel(connection, staged, stored, start):
        change = "relabelled"
    if origin or len(rows.events) <= stored.last_seq:
        return stored.id, change
    if stored.origin != "import":
        raise InvalidFile(
            staged.place,
            f"episode {stored.id} was run in this database, and the file's log goes on past its "
            f"{stored.last_seq:,} events. Import it into another database.",
        )
    imports.extend(connection, rows, stored.last_seq)
    return stored.id, "extended"


def _task_name(connection: Connection, staged: StagedEpisode) -> str:
    """Choose a new episode's task id, and rename stored episodes whose id becomes ambiguous.

    The authors' variants have their parent's id, and no file says which is the parent. So once an
    id stands for several tasks, each of them gets a suffix, whichever was imported first.
    """
    columns = staged.rows.columns
    name: str = columns["task"]
    if columns["task_hash"] is not None or columns["condition"] != UNKNOWN:
        return name
    own = corrections.suffixed_task_id(name, staged.provenance)
    others = {
        task: corrections.suffixed_task_id(name, imports.provenance(connection, id_))
        for task, id_ in imports.trajectory_tasks(connection).items()
        if task.startswith(name)
    }
    if all(suffixed == own for task, suffixed in others.items() if task in (name, suffixed)):
        return own if own in others else name
    if name in others:
        imports.rename_trajectory_task(connection, name, others[name])
    return own


def _events(staged: StagedEpisode) -> list[ev.Event]:
    rows = staged.rows
    return log.decode(rows.episode, [(n, rows.json(n)) for n in range(1, len(rows.events) + 1)])


def _import_traits(events: list[ev.Event]) -> tuple[object, ...]:
    """What releases read differently from one trajectory: seats, outcome, cut calls and bags."""
    start, end = events[0], events[-1]
    assert isinstance(start, ev.Start)
    changes = [event for event in events if isinstance(event, ev.Action | ev.RoundEnd)]
    return (
        len(start.seats),
        isinstance(end, ev.End) and end.status,
        any(isinstance(event, ev.Action) and event.repairs for event in changes),
        any("bag" in fields for event in changes for fields in event.delta.effects.values()),
    )


def _is_read_differently(given: list[ev.Event], stored: list[ev.Event]) -> bool:
    is_same_run = len(given) == len(stored) and actions_digest(given) == actions_digest(stored)
    return is_same_run and _import_traits(given) != _import_traits(stored)


def _check_same_log(
    staged: StagedEpisode, stored: list[tuple[int, bytes]], start: ev.Start
) -> None:
    for seq, data in stored[: len(staged.rows.events)]:
        given = staged.rows.json(seq)
        if given == data or json.loads(given) == json.loads(data):
            continue
        # The user gives a trajectory's team label, and `_relabel` checks it.
        other = ev.decode(given)
        is_relabelled = isinstance(other, ev.Start) and with_team(other, start.team) == start
        if start.is_foreign and is_relabelled:
            continue
        raise InvalidFile(
            staged.place,
            f"episode {staged.rows.episode} is already stored with different content: event "
            f"{seq} differs. To keep both, import the file into another database.",
        )


def _check_same_actions(
    connection: Connection, origin: TrajectoryOrigin, stored: EpisodeInfo, events: list[ev.Event]
) -> None:
    # The episode may have gone on since the file was exported.
    then = [event for event in events if event.seq <= max(origin.last_seq or stored.last_seq, 1)]
    provenance = imports.provenance(connection, stored.id)
    exports = (
        to_trajectory(stored.id, stored.created_at, part, provenance) for part in (then, events)
    )
    if not any(actions_digest(to_log(JsonNode(file))) == origin.actions_digest for file in exports):
        raise InvalidFile(
            f"{EXTENSION_KEY}.episode",
            f"episode {stored.id} is already stored with different content. To import the file "
            f"as an episode of its own, remove its key `{EXTENSION_KEY}`.",
        )


def _relabel(
    connection: Connection, staged: StagedEpisode, stored: EpisodeInfo, start: ev.Start
) -> bool:
    """Give the file's team label to an episode that had none. A label is never replaced."""
    team = staged.rows.columns["team"]
    if team in (stored.team, UNKNOWN):
        return False
    if not (start.is_foreign and stored.team == UNKNOWN):
        raise InvalidFile(
            staged.place,
            f"it is already stored as episode {stored.id}, with the team {quoted(stored.team)} "
            f"and not {quoted(team)}.",
        )
    imports.rename_team(connection, stored.id, with_team(start, team))
    return True


def merge_sweep(connection: Connection, staged: StagedSweep, name: str) -> str:
    """Store a sweep under `name`, after its episodes. Return a sentence on what happened."""
    line = staged.line
    sweeps.lock(connection, name)
    stored = sweeps.read(connection, name)
    if stored and stored.created_at != line.created_at:
        raise InvalidFile(
            staged.place,
            f"there is already another sweep called `{name}`. Give this one a name of its own "
            "with --sweep NAME.",
        )
    infos = {id_: get_episode(connection, id_) for id_ in line.links.values()}
    sweep = bundle.from_line(line, name, infos)
    for cell in sweep.cells:
        if cell.episode and (problem := _mismatch(cell, cell.episode, sweep.order)):
            raise InvalidFile(staged.place, f"episode {cell.episode.id} {problem}.")
    links = {identity: info.id for identity, info in sweeps.played(connection, name).items()}
    if any(links.get(identity, id_) != id_ for identity, id_ in line.links.items()):
        raise InvalidFile(
            staged.place,
            f"the sweep `{name}` is stored with other episodes in the same places. To keep both, "
            "give --sweep NAME.",
        )
    if stored == sweep or (stored and stored.origin != "import"):
        return f"The sweep `{name}` was here already."
    # A sweep never loses an episode, so a file that lacks one is the older.
    if links.keys() - line.links.keys():
        return f"The sweep `{name}` has come further here than in the file, and stays as it is."
    sweeps.write(connection, sweep)
    if line.details and not stored:
        line.details.store(connection, "sweep", name, staged.place)
    for identity, id_ in line.set_aside.items():
        sweeps.claim(connection, name, identity, id_)
    return f"{'Updated' if stored else 'Added'} the sweep `{name}`. Next: agentworld report {name}"


def _mismatch(cell: Cell, info: EpisodeInfo, order: str) -> str | None:
    """How an episode differs from its cell. Unchecked, one team could get another's wins."""
    for what, planned, played in (
        ("task", cell.task.id, info.task),
        ("team", cell.team.label, info.team),
        ("condition", cell.condition, info.condition),
        ("seed", cell.seed, info.seed),
        ("turn order", order, info.order),
    ):
        if planned != played:
            return f"has the {what} {quoted(played)}, but the sweep gives it as {quoted(planned)}"
    return None
