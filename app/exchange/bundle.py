"""A sweep as one JSON Lines file: every episode with its judgments, and then the sweep's line."""

from collections.abc import Iterator

from sqlalchemy import Connection

from app.exchange import sweep_line
from app.exchange.exporting import jsonl_of
from app.exchange.reading import Broken, quoted
from app.exchange.sweep_line import SweepArrival
from app.store import EpisodeInfo, Store, sweeps
from app.store.episodes.queries import get_episode
from app.store.sweeps import Cell, Sweep
from engine import events as ev


def bundle_of(store: Store, sweep: Sweep) -> Iterator[bytes]:
    """Only one episode is in memory at a time."""
    with store.database.reading() as connection:
        played = sweeps.played(connection, sweep.name)
    planned = {cell.identity for cell in sweep.cells}
    aside = {identity: played[identity] for identity in sorted(played.keys() - planned)}
    yield from jsonl_of(store, [*sweep.episodes, *aside.values()], sweeps=1)
    line = sweep_line.line_of(sweep, {identity: info.id for identity, info in aside.items()})
    yield ev.encode(line) + b"\n"


def merge_sweep(connection: Connection, arrival: SweepArrival, name: str) -> str:
    """Its episodes must be stored by now. Says in words what happened."""
    line = arrival.line
    sweeps.lock(connection, name)
    stored = sweeps.read(connection, name)
    if stored and stored.created_at != line.created_at:
        raise Broken(
            arrival.place,
            f"there is already another sweep called `{name}`. Give this one a name of its own "
            "with --sweep NAME.",
        )
    infos = {id_: get_episode(connection, id_) for id_ in line.links.values()}
    sweep = sweep_line.sweep_of(line, name, infos)
    for cell in sweep.cells:
        if cell.episode and (problem := _mismatch(cell, cell.episode, sweep.order)):
            raise Broken(arrival.place, f"episode {cell.episode.id} {problem}.")
    links = {identity: info.id for identity, info in sweeps.played(connection, name).items()}
    if any(links.get(identity, id_) != id_ for identity, id_ in line.links.items()):
        raise Broken(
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
