"""Stores an arrival beside what is there: as a new episode, as more of one, or not at all."""

import json
from typing import Literal

from sqlalchemy import Connection

from app.exchange import bundle
from app.exchange.bundle import StagedSweep
from app.exchange.json_reader import InvalidFile, quoted
from app.exchange.staging import StagedEpisode, TrajectoryOrigin, with_team
from app.exchange.trajectory import corrections
from app.exchange.trajectory.nodes import JsonNode
from app.exchange.trajectory.reader import OURS, gist, to_log
from app.exchange.trajectory.writer import to_trajectory
from app.store import EpisodeInfo, imports, sweeps
from app.store.episodes import log
from app.store.episodes.queries import get_episode
from app.store.imports import UNKNOWN
from app.store.sweeps import Cell
from engine import events as ev


def merge_sweep(connection: Connection, arrival: StagedSweep, name: str) -> str:
    """Its episodes must be stored by now. Says in words what happened."""
    line = arrival.line
    sweeps.lock(connection, name)
    stored = sweeps.read(connection, name)
    if stored and stored.created_at != line.created_at:
        raise InvalidFile(
            arrival.place,
            f"there is already another sweep called `{name}`. Give this one a name of its own "
            "with --sweep NAME.",
        )
    infos = {id_: get_episode(connection, id_) for id_ in line.links.values()}
    sweep = bundle.sweep_of(line, name, infos)
    for cell in sweep.cells:
        if cell.episode and (problem := _mismatch(cell, cell.episode, sweep.order)):
            raise InvalidFile(arrival.place, f"episode {cell.episode.id} {problem}.")
    links = {identity: info.id for identity, info in sweeps.played(connection, name).items()}
    if any(links.get(identity, id_) != id_ for identity, id_ in line.links.items()):
        raise InvalidFile(
            arrival.place,
            f"the sweep `{name}` is stored with other episodes in the same places. To keep both, "
            "give --sweep NAME.",
        )
    if stored == sweep or (stored and stored.origin != "import"):
        return f"The sweep `{name}` was here already."
    # A sweep never lets go of an episode, so a file that lacks one is the older.
    if links.keys() - line.links.keys():
        return f"The sweep `{name}` has come further here than in the file, and stays as it is."
    sweeps.write(connection, sweep)
    for identity, id_ in line.set_aside.items():
        sweeps.claim(connection, name, identity, id_)
    return f"{'Updated' if stored else 'Added'} the sweep `{name}`. Next: agentworld report {name}"


def _mismatch(cell: Cell, info: EpisodeInfo, order: str) -> str | None:
    """A cell that named another team's episode would give that team's wins away."""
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


Change = Literal["new", "extended", "relabelled", "updated", "judgments", "present"]


def merge(connection: Connection, arrival: StagedEpisode) -> tuple[str, Change]:
    """The id of the stored episode, and what happened to its log."""
    rows, retelling = arrival.rows, arrival.retelling
    source = retelling and retelling.episode and get_episode(connection, retelling.episode)
    stored = source or get_episode(connection, rows.episode)
    if stored is None:
        imports.add(
            connection, rows, _task_name(connection, arrival), arrival.began, arrival.provenance
        )
        return rows.episode, "new"
    raw = log.read(connection, stored.id, 0, None)
    events = log.decode(stored.id, raw)
    start = events[0]
    assert isinstance(start, ev.Start)
    is_reread = False
    if retelling is None:
        if not (corrections.is_theirs(start) and _is_other_reading(_events(arrival), events)):
            _check_same_log(arrival, raw, start)
    elif source:
        _check_same_story(connection, retelling, stored, events)
    elif is_reread := _reading(given := _events(arrival)) != _reading(events):
        assert isinstance(given[0], ev.Start)
        start = with_team(given[0], stored.team)
        imports.replace(connection, rows)
        imports.rename_team(connection, stored.id, start)
    change: Change = "updated" if is_reread else "present"
    if _label(connection, arrival, stored, start):
        change = "relabelled"
    if retelling or len(rows.events) <= stored.last_seq:
        return stored.id, change
    if stored.origin != "import":
        raise InvalidFile(
            arrival.place,
            f"episode {stored.id} was run in this database, and the file's log goes on past its "
            f"{stored.last_seq:,} events. Import it into another database.",
        )
    imports.extend(connection, rows, stored.last_seq)
    return stored.id, "extended"


def _task_name(connection: Connection, arrival: StagedEpisode) -> str:
    """Choose a new episode's task id, and rename stored episodes whose id becomes ambiguous.

    The authors' variants have their parent's id, and no file says which is the parent. So once an
    id stands for several tasks, each of them gets a suffix, whichever was imported first.
    """
    columns = arrival.rows.columns
    name: str = columns["task"]
    if columns["task_hash"] is not None or columns["condition"] != UNKNOWN:
        return name
    own = corrections.long_name(name, arrival.provenance)
    others = {
        task: corrections.long_name(name, imports.provenance(connection, id_))
        for task, id_ in imports.trajectory_tasks(connection).items()
        if task.startswith(name)
    }
    if all(long == own for task, long in others.items() if task in (name, long)):
        return own if own in others else name
    if name in others:
        imports.rename_trajectory_task(connection, name, others[name])
    return own


def _events(arrival: StagedEpisode) -> list[ev.Event]:
    rows = arrival.rows
    return log.decode(rows.episode, [(n, rows.json(n)) for n in range(1, len(rows.events) + 1)])


def _reading(events: list[ev.Event]) -> tuple[object, ...]:
    """What versions read differently in one trajectory file: seats, outcome, cut calls and bags."""
    start, end = events[0], events[-1]
    assert isinstance(start, ev.Start)
    changes = [event for event in events if isinstance(event, ev.Action | ev.RoundEnd)]
    return (
        len(start.seats),
        isinstance(end, ev.End) and end.status,
        any(isinstance(event, ev.Action) and event.repairs for event in changes),
        any("bag" in fields for event in changes for fields in event.delta.effects.values()),
    )


def _is_other_reading(given: list[ev.Event], stored: list[ev.Event]) -> bool:
    is_same_run = len(given) == len(stored) and gist(given) == gist(stored)
    return is_same_run and _reading(given) != _reading(stored)


def _check_same_log(
    arrival: StagedEpisode, stored: list[tuple[int, bytes]], start: ev.Start
) -> None:
    for seq, data in stored[: len(arrival.rows.events)]:
        given = arrival.rows.json(seq)
        if given == data or json.loads(given) == json.loads(data):
            continue
        # A foreign team's label is the importer's word, and `_label` settles it.
        other = ev.decode(given)
        if (
            start.is_foreign
            and isinstance(other, ev.Start)
            and with_team(other, start.team) == start
        ):
            continue
        raise InvalidFile(
            arrival.place,
            f"episode {arrival.rows.episode} is already stored with different content: event "
            f"{seq} differs. To keep both, import the file into another database.",
        )


def _check_same_story(
    connection: Connection, retelling: TrajectoryOrigin, stored: EpisodeInfo, events: list[ev.Event]
) -> None:
    # The episode may have gone on since the file was exported.
    then = [event for event in events if event.seq <= max(retelling.last_seq or stored.last_seq, 1)]
    said = imports.provenance(connection, stored.id)
    tellings = (to_trajectory(stored.id, stored.created_at, part, said) for part in (then, events))
    if not any(gist(to_log(JsonNode(file))) == retelling.gist for file in tellings):
        raise InvalidFile(
            f"{OURS}.episode",
            f"episode {stored.id} is already stored with different content. To import the file "
            f"as an episode of its own, remove its key `{OURS}`.",
        )


def _label(
    connection: Connection, arrival: StagedEpisode, stored: EpisodeInfo, start: ev.Start
) -> bool:
    """A team that had no name can be given one. A name is never replaced."""
    team = arrival.rows.columns["team"]
    if team in (stored.team, UNKNOWN):
        return False
    if not (start.is_foreign and stored.team == UNKNOWN):
        raise InvalidFile(
            arrival.place,
            f"it is already stored as episode {stored.id}, with the team {quoted(stored.team)} "
            f"and not {quoted(team)}.",
        )
    imports.rename_team(connection, stored.id, with_team(start, team))
    return True
