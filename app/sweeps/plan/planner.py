"""Applies a design to the stored sweep, and returns the plan of what to play."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from sqlalchemy import Connection

from app.formatting import dollars
from app.store import Conflict, Store, sweeps
from app.store.sweeps import Cell, Sweep
from app.sweeps.plan.climb import lowest_first, with_skips
from app.sweeps.plan.design import SweepDesign
from app.sweeps.plan.overrides import override_notes
from app.sweeps.plan.pooling import IdentityBasis, pooled_cells
from app.sweeps.plan.selection import Selection, point_of, references_for, select
from engine.conditions import find_condition
from engine.errors import InputError, did_you_mean
from engine.teams import TeamSpec
from tasks.loading import TaskFile


@dataclass(frozen=True)
class SweepPlan:
    """What one command will play, with the tasks and teams that it needs."""

    # The whole sweep, with what earlier commands asked for.
    sweep: Sweep
    # What this command asks for, in the order of play.
    wanted: list[Cell]
    tasks: dict[str, TaskFile]
    teams: dict[str, TeamSpec]
    # What to tell the user before anything is spent.
    notes: list[str]
    # In dollars, by all the episodes that the sweep has played.
    spent: float

    @property
    def missing(self) -> list[Cell]:
        """The wanted cells whose episode has neither succeeded nor failed."""
        return [cell for cell in self.wanted if not cell.is_decided]

    @property
    def open_pairs(self) -> list[tuple[str, int]]:
        """Each task and seed for which it is not yet known whether the scripted team wins."""
        # A task that an upgrade has changed can no longer be proven as it was played.
        hashes = {id_: task.scenario.content_hash for id_, task in self.tasks.items()}
        cells = (c for c in self.wanted if c.task.hash.startswith(hashes[c.task.id]))
        return list(dict.fromkeys((c.task.id, c.seed) for c in cells if c.proven is None))


def make_plan(
    store: Store, design: SweepDesign, *, keep: bool, need_keys: bool = True
) -> SweepPlan:
    """Plan a design against the stored sweep. Bad input is refused before anything is stored.

    `keep` stores the resulting sweep. `need_keys` requires the teams' API keys in this process.
    """
    with store.database.reading() as connection:
        old = _refuse_imported(sweeps.read(connection, design.name))
        chosen = select(design, old and _without_skips(old), need_keys)
    # Reading task files takes seconds, so only now is the sweep locked, and read again.
    with store.database.writing() if keep else store.database.reading() as connection:
        if keep:
            sweeps.lock(connection, design.name)
        old = _refuse_imported(sweeps.read(connection, design.name))
        sweep, notes = _merge(connection, design, chosen, old and _without_skips(old))
        if keep and sweep != old:
            sweeps.write(connection, sweep)
        spent = sweeps.spent(connection, design.name)
    wanted = [cell for cell in sweep.cells if point_of(cell) in chosen.points]
    roles = {id_: task.scenario.roles for id_, task in chosen.tasks.items()}
    notes = [*chosen.notes, *notes, *override_notes(wanted, roles, "episode(s)")]
    if skipped := sum(point_of(cell) in chosen.points for cell in sweep.skipped):
        notes.append(f"Skipped: {skipped:,} episode(s) above two levels with no win.")
    wanted = lowest_first(interleaved(wanted)) if sweep.climb else interleaved(wanted)
    return SweepPlan(sweep, wanted, chosen.tasks, chosen.teams, notes, spent)


def store_skips(store: Store, name: str) -> None:
    """Mark the cells that a climbing sweep will not play, by the outcomes that are stored now."""
    with store.database.writing() as connection:
        sweeps.lock(connection, name)
        old = sweeps.find(connection, name)
        if (sweep := with_skips(old)) != old:
            sweeps.write(connection, sweep)


def drop_from_sweep(store: Store, name: str, names: Sequence[str]) -> int:
    """Remove the named teams, tasks or conditions from a sweep. Return how many cells went."""
    with store.database.writing() as connection:
        sweeps.lock(connection, name)
        old = sweeps.find(connection, name)
        there = {word for cell in old.all_cells for word in point_of(cell)[:3]}
        gone = {word if word in there else _condition_among(word, there) for word in names}
        sweep = without_cells(old, lambda cell: not gone.isdisjoint(point_of(cell)[:3]))
        sweeps.write(connection, sweep)
    return len(old.all_cells) - len(sweep.all_cells)


def without_cells(sweep: Sweep, is_dropped: Callable[[Cell], bool]) -> Sweep:
    """Return a sweep without some of its cells. Raises InputError if it cannot lose them."""
    _refuse_imported(sweep := _without_skips(sweep))
    cells = [cell for cell in sweep.cells if not is_dropped(cell)]
    # Keep a cell of the scripted reference team only if a remaining cell needs it.
    named = [point_of(cell) for cell in cells if not cell.team.reference]
    needed = references_for(named, {task.id for task in sweep.tasks if task.ladder})
    cells = [cell for cell in cells if not cell.team.reference or point_of(cell) in needed]
    if not cells:
        raise InputError(
            f"That would leave nothing of the sweep `{sweep.name}`. Archive or delete it instead."
        )
    return with_skips(replace(sweep, cells=cells))


def interleaved(cells: Iterable[Cell]) -> list[Cell]:
    """Order cells so that a cap cuts every team and condition alike.

    Each of them plays a task and seed before any plays the next. Tasks go in a fixed shuffle, so
    that a cap leaves a sample of them and not the first categories.
    """
    cells = list(cells)
    seeds = {seed: place for place, seed in enumerate(dict.fromkeys(c.seed for c in cells))}
    drawn = {c.task.id: hashlib.sha256(ascii(c.task.id).encode()).digest() for c in cells}
    return sorted(cells, key=lambda cell: (cell.repeat, seeds[cell.seed], drawn[cell.task.id]))


def _without_skips(sweep: Sweep) -> Sweep:
    """Return a sweep with all its cells, since a change can bring a skipped one back."""
    return replace(sweep, cells=sweep.all_cells, skipped=[])


def _refuse_imported(sweep: Sweep | None) -> Sweep | None:
    if sweep and sweep.origin == "import":
        raise Conflict(
            f"The sweep `{sweep.name}` was imported, so it cannot be changed: a file never "
            "chooses the models, endpoints or code that run here. Give another name."
        )
    return sweep


def _condition_among(word: str, there: set[str]) -> str:
    with suppress(InputError):
        if (name := find_condition(word).name) in there:
            return name
    hint = did_you_mean(word, there)
    raise InputError(f"The sweep has no team, task or condition `{word[:80]}`.{hint}")


def _merge(
    connection: Connection, design: SweepDesign, chosen: Selection, old: Sweep | None
) -> tuple[Sweep, list[str]]:
    """Return the sweep with the design applied, and notes on what that changes."""
    name = design.name
    old = old or Sweep(name, "run", "sequential", None, datetime.now(UTC), [])
    old = old if design.climb is None else replace(old, climb=design.climb)
    stored = IdentityBasis(
        old.order, sweeps.tasks_of(connection, name), sweeps.teams_of(connection, name)
    )
    played = sweeps.played(connection, name)
    cells, notes = pooled_cells(design, chosen, old, stored, played)
    current = {cell.identity for cell in cells}
    proofs = {
        (cell.task.id, cell.seed): cell.proven
        for cell in old.cells
        if cell.identity in current and cell.proven is not None
    }
    # A ladder instance is made only if the scripted team wins it, so it needs no other proof.
    proofs |= {(cell.task.id, cell.seed): True for cell in cells if cell.task.ladder}
    cells = [replace(cell, proven=proofs.get((cell.task.id, cell.seed))) for cell in cells]
    order = design.order or old.order
    max_cost = None if design.no_cap else design.max_cost or old.max_cost
    if old.max_cost and max_cost != old.max_cost:
        new = f"goes to {dollars(max_cost)}" if max_cost else "is lifted"
        notes.append(f"The sweep's cost cap of {dollars(old.max_cost)} {new}.")
    set_aside = len(played.keys() - current)
    sweep = replace(old, order=order, max_cost=max_cost, cells=cells, set_aside=set_aside)
    return with_skips(sweep), notes
