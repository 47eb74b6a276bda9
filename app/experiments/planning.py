"""Lays a design over the sweep as it stands, and finds which episodes still count."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from app.experiments.design import Design
from app.experiments.identity import EARLIER_ENDPOINT, changes, identity_of, team_key
from app.experiments.selection import (
    Selection,
    needs_reference,
    point_of,
    reference_for,
    select,
)
from app.store import Conflict, EpisodeInfo, Store, sweeps
from app.store.sweep_info import REFERENCE, Cell, Sweep, SweepTask, SweepTeam
from engine.agents.teams import TeamSpec
from engine.conditions import find_condition
from engine.errors import InputError, did_you_mean
from tasks.loading import SUITES, TaskFile


@dataclass(frozen=True)
class Plan:
    # The whole sweep, with what earlier commands asked for.
    sweep: Sweep
    # What this command asks for, in the order of play.
    wanted: list[Cell]
    tasks: dict[str, TaskFile]
    teams: dict[str, TeamSpec]
    # What the user should hear before anything is spent.
    notes: list[str]
    spent: float

    @property
    def missing(self) -> list[Cell]:
        return [cell for cell in self.wanted if not (cell.episode and cell.episode.is_decided)]

    @property
    def open_pairs(self) -> list[tuple[str, int]]:
        """Each task and seed that is neither proven nor unproven yet."""
        return list(dict.fromkeys((c.task.id, c.seed) for c in self.wanted if c.proven is None))


def make_plan(store: Store, design: Design, *, keep: bool, need_keys: bool = True) -> Plan:
    """Bad input is refused before anything is stored. Without `keep`, nothing is."""
    with store.database.reading() as connection:
        chosen = select(design, _own(sweeps.read(connection, design.name)), need_keys)
    # Reading task files takes seconds, so only now is the sweep locked, and read again.
    with store.database.writing() if keep else store.database.reading() as connection:
        if keep:
            sweeps.lock(connection, design.name)
        old = _own(sweeps.read(connection, design.name))
        sweep = _merge(design, chosen, old, sweeps.played(connection, design.name))
        if keep and sweep != old:
            sweeps.write(connection, sweep)
        spent = sweeps.spent(connection, design.name)
    wanted = [cell for cell in sweep.cells if point_of(cell) in chosen.points]
    notes = chosen.notes + (_outdated(old, sweep) if old else [])
    return Plan(sweep, interleaved(wanted), chosen.tasks, chosen.teams, notes, spent)


def drop(store: Store, name: str, names: Sequence[str]) -> int:
    """Takes teams, tasks or conditions out of a sweep. Gives the number of cells that went."""
    with store.database.writing() as connection:
        sweeps.lock(connection, name)
        sweep = sweeps.find(connection, name)
        _own(sweep)
        there = {word for cell in sweep.cells for word in point_of(cell)[:3]}
        gone = {word if word in there else _condition_among(word, there) for word in names}
        cells = [cell for cell in sweep.cells if gone.isdisjoint(point_of(cell)[:3])]
        # The reference goes with what it was the reference for.
        named = [point_of(cell) for cell in cells if not cell.team.reference]
        needed = set(map(reference_for, named)) if needs_reference(named) else set()
        cells = [cell for cell in cells if not cell.team.reference or point_of(cell) in needed]
        if not cells:
            raise InputError(f"That would leave nothing of the sweep `{name}`.")
        sweeps.write(connection, replace(sweep, cells=cells))
    return len(sweep.cells) - len(cells)


def interleaved(cells: Iterable[Cell]) -> list[Cell]:
    """Every team and condition gets a world before any gets the next, so a cap cuts all alike.

    Tasks go in a fixed shuffle: what a cap leaves is then a sample, not the first categories.
    """
    cells = list(cells)
    seeds = {seed: place for place, seed in enumerate(dict.fromkeys(c.seed for c in cells))}
    drawn = {c.task.id: hashlib.sha256(ascii(c.task.id).encode()).digest() for c in cells}
    return sorted(cells, key=lambda cell: (cell.repeat, seeds[cell.seed], drawn[cell.task.id]))


def _own(sweep: Sweep | None) -> Sweep | None:
    if sweep and sweep.origin == "import":
        raise Conflict(
            f"The sweep `{sweep.name}` was imported, so it cannot be changed: a file never "
            "chooses the models, endpoints or code that run here. Give another name."
        )
    return sweep


def _condition_among(word: str, there: set[str]) -> str:
    try:
        if (name := find_condition(word).name) in there:
            return name
    except InputError:
        pass
    hint = did_you_mean(word, there)
    raise InputError(f"The sweep has no team, task or condition `{word[:80]}`.{hint}")


def _merge(
    design: Design, chosen: Selection, old: Sweep | None, played: dict[str, EpisodeInfo]
) -> Sweep:
    old = old or Sweep(design.name, "run", "sequential", None, datetime.now(UTC), [])
    order = design.order or old.order
    tasks = {task.id: task for task in old.tasks}
    tasks |= {id_: _described(task) for id_, task in chosen.tasks.items()}
    # Every team's key is taken anew, or a report could compare teams across two sets of rules.
    before = {team.label: team for team in old.teams}
    specs = {label: TeamSpec.model_validate_json(t.spec or "") for label, t in before.items()}
    teams = {
        label: _team(spec, before.get(label), chosen, design.moved)
        for label, spec in (specs | chosen.teams).items()
    }
    cells = []
    for point in dict.fromkeys([*map(point_of, old.cells), *chosen.points]):
        task, team, (condition, seed, repeat) = tasks[point.task], teams[point.team], point[2:]
        identity = identity_of(task, team, condition, order, seed, repeat)
        cells.append(Cell(task, team, condition, seed, repeat, identity))
    current = {cell.identity for cell in cells}
    proofs = {
        (cell.task.id, cell.seed): cell.proven
        for cell in old.cells
        if cell.identity in current and cell.proven is not None
    }
    cells = [
        replace(c, proven=proofs.get((c.task.id, c.seed)), episode=played.get(c.identity))
        for c in cells
    ]
    max_cost, set_aside = design.max_cost or old.max_cost, len(played.keys() - current)
    return replace(old, order=order, max_cost=max_cost, cells=cells, set_aside=set_aside)


def _team(spec: TeamSpec, old: SweepTeam | None, chosen: Selection, moved: bool) -> SweepTeam:
    key = team_key(spec)
    if old and "endpoint" in old.key and "endpoint" in key:
        key |= _endpoint(old, key["endpoint"], moved and spec.label in chosen.teams)
    if old and spec.label not in chosen.teams and "code" in old.key:
        # Its file may be gone, which takes nothing from the episodes that it has played.
        key["code"] = old.key["code"]
    was_added = old.reference if old else True
    reference = spec.label == REFERENCE and was_added and not chosen.names_reference
    return SweepTeam(spec.label, reference, key, spec.model_dump_json())


def _endpoint(old: SweepTeam, now: str, moved: bool) -> dict[str, str]:
    """A team that has moved keeps the key of its first endpoint, also if we are told too late."""
    known_as, earlier = old.key["endpoint"], old.key.get(EARLIER_ENDPOINT)
    if now != team_key(TeamSpec.model_validate_json(old.spec or ""))["endpoint"]:
        return {"endpoint": known_as} if moved else {"endpoint": now, EARLIER_ENDPOINT: known_as}
    if moved or earlier is None:
        return {"endpoint": earlier or known_as}
    return {"endpoint": known_as, EARLIER_ENDPOINT: earlier}


def _described(file: TaskFile) -> SweepTask:
    scenario, task = file.scenario, file.scenario.task
    return SweepTask(
        id=file.id,
        title=task.title,
        parent=None if file.parent == file.id else file.parent,
        suite=file.suite,
        category=task.category,
        seats=len(scenario.seats),
        hash=scenario.content_hash,
        source=file.id if _is_shipped(file) else str(file.path),
    )


def _is_shipped(file: TaskFile) -> bool:
    """Such a task is found by its id, wherever a later version is installed."""
    return file.path.is_relative_to(SUITES.resolve())


def _outdated(old: Sweep, new: Sweep) -> list[str]:
    now = {point_of(cell): cell for cell in new.cells}
    causes: Counter[str] = Counter()
    for was in old.cells:
        if was.episode and (cell := now[point_of(was)]).identity != was.identity:
            if changed := changes(was.team.key, cell.team.key):
                causes[f"For the team `{was.team.label}`, {changed} changed"] += 1
            elif old.order != new.order:
                causes["The turn order changed"] += 1
            else:
                causes[f"The task `{was.task.id}` changed"] += 1
    return [
        f"{cause}, so {count:,} earlier episode(s) no longer count. Undo that, and they do again."
        + (" If the same models have only moved, add --moved." if "endpoint" in cause else "")
        for cause, count in causes.items()
    ]
