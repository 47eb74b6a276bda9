"""The sweep's line in a bundle.

A bundle is a JSON Lines file with all of a sweep's episodes, and then this line. The line has no
field for a path or an endpoint.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from datetime import datetime
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta
from msgspec.structs import asdict

from app.exchange.details import FileDetails
from app.exchange.json_reader import quoted
from app.store import EpisodeInfo
from app.store.sweeps import Cell, Sweep, SweepTask, SweepTeam
from engine.world.game import TurnOrder

_Name = Annotated[str, Meta(min_length=1, max_length=1000)]
_Word = Annotated[str, Meta(pattern=r"^[\w.-]{1,100}\Z")]
_Count = Annotated[int, Meta(ge=1, lt=2**31)]


class _Task(msgspec.Struct):
    id: _Name
    title: str
    parent: _Name | None
    suite: _Name | None
    category: _Word
    seats: _Count
    hash: _Word


class _Team(msgspec.Struct):
    label: _Name
    reference: bool
    key: dict[str, str]


class _Cell(msgspec.Struct):
    task: str
    team: str
    condition: _Name
    seed: Annotated[int, Meta(ge=0, lt=2**53)]
    repeat: _Count
    identity: _Word
    proven: bool | None
    episode: str | None


class SweepLine(msgspec.Struct, tag_field="record", tag="sweep"):
    name: Annotated[str, Meta(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}\Z")]
    order: TurnOrder
    max_cost: Annotated[float, Meta(gt=0)] | None
    created_at: Annotated[datetime, Meta(tz=True)]
    tasks: list[_Task]
    teams: list[_Team]
    cells: Annotated[list[_Cell], Meta(min_length=1)]
    # By identity: the episodes that no cell holds any more.
    set_aside: dict[_Word, str]
    details: FileDetails | msgspec.UnsetType = msgspec.UNSET

    @property
    def links(self) -> dict[str, str]:
        """Every episode's id, by its identity."""
        return {cell.identity: cell.episode for cell in self.cells if cell.episode} | self.set_aside


class StagedSweep(NamedTuple):
    line: SweepLine
    place: str


def to_line(sweep: Sweep, set_aside: dict[str, str]) -> SweepLine:
    """The line for a stored sweep. `set_aside` has the ids of outdated episodes, by identity."""
    tasks = [
        _Task(t.id, t.title, t.parent, t.suite, t.category, t.seats, t.hash) for t in sweep.tasks
    ]
    teams = [
        _Team(
            team.label, team.reference, team.key | dict.fromkeys(map(":".join, team.overrides), "")
        )
        for team in sweep.teams
    ]
    cells = [
        _Cell(
            *(cell.task.id, cell.team.label, cell.condition, cell.seed, cell.repeat),
            *(cell.identity, cell.proven, cell.episode.id if cell.episode else None),
        )
        for cell in sweep.cells
    ]
    head = sweep.name, sweep.order, sweep.max_cost, sweep.created_at
    return SweepLine(*head, tasks, teams, cells, set_aside)


def from_line(line: SweepLine, name: str, episodes: Mapping[str, EpisodeInfo | None]) -> Sweep:
    """The sweep that a line describes, under `name`. `episodes` has its episodes by id."""
    tasks = {task.id: SweepTask(**asdict(task)) for task in line.tasks}
    teams = {team.label: SweepTeam(**asdict(team)) for team in line.teams}
    cells = [
        Cell(
            *(tasks[cell.task], teams[cell.team], cell.condition, cell.seed, cell.repeat),
            *(cell.identity, cell.proven, episodes[cell.episode] if cell.episode else None),
        )
        for cell in line.cells
    ]
    aside = len(line.set_aside)
    return Sweep(name, "import", line.order, line.max_cost, line.created_at, cells, aside)


def problems_of(line: SweepLine, episodes: Collection[str]) -> Iterator[str]:
    """Yield what is wrong with a line. `episodes` are the ids that came before it in the file."""
    if not 1970 < line.created_at.year < 9999:
        yield "`created_at` is not a possible time"
    tasks, teams = [task.id for task in line.tasks], [team.label for team in line.teams]
    yield from _twice("task", tasks)
    yield from _twice("team", teams)
    yield from _twice("identity", [*(cell.identity for cell in line.cells), *line.set_aside])
    yield from _twice("cell", ((c.task, c.team, c.condition, c.seed, c.repeat) for c in line.cells))
    yield from _twice("episode", line.links.values())
    for what, named, held in (
        ("task", {cell.task for cell in line.cells}, tasks),
        ("team", {cell.team for cell in line.cells}, teams),
        ("episode", set(line.links.values()), episodes),
    ):
        for name in sorted(named.difference(held)):
            yield f"it names the {what} {quoted(name)}, which the file does not hold"
    if all(team.reference for team in line.teams if any(c.team == team.label for c in line.cells)):
        yield "it has no team but the reference"


def _twice(what: str, values: Iterable[Hashable]) -> Iterator[str]:
    return (f"it has the {what} {quoted(v)} twice" for v, n in Counter(values).items() if n > 1)
