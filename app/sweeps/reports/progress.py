"""How far a sweep has come, and the episodes behind each of its figures."""

import hashlib
from collections import Counter

import msgspec
from pydantic import BaseModel

from app.store.sweeps import Cell, Sweep
from app.sweeps.reports.load import status_of
from app.sweeps.reports.means import total_of
from app.sweeps.reports.rows import GROUPINGS

STATES = ("succeeded", "failed", "running", "error", "stopped", "waiting")


class CellSummary(msgspec.Struct, frozen=True, kw_only=True):
    """One cell of a sweep. What its episode would tell is None until that is begun."""

    task: str
    title: str
    team: str
    condition: str
    seed: int
    repeat: int
    reference: bool
    proven: bool | None
    status: str
    episode: str | None = None
    reason: str | None = None
    partial: float | None = None
    rounds: int | None = None
    budget: int | None = None
    cost: float | None = None


class SweepProgress(msgspec.Struct, frozen=True, kw_only=True):
    sweep: str
    origin: str
    # With those of the scripted team, if the sweep added it.
    episodes: int
    scored: int
    statuses: dict[str, int]
    # None if any episode's is unknown.
    cost: float | None
    max_cost: float | None
    running: list[CellSummary]


class CellFilters(BaseModel):
    """An empty filter lets everything through."""

    team: str = ""
    condition: str = ""
    task: str = ""
    suite: str = ""
    category: str = ""
    size: str = ""
    seed: str = ""
    status: str = ""
    proven: str = ""


def progress_of(sweep: Sweep) -> SweepProgress:
    counts, costs = Counter(map(status_of, sweep.cells)), [info.cost for info in sweep.episodes]
    return SweepProgress(
        sweep=sweep.name,
        origin=sweep.origin,
        episodes=len(sweep.cells),
        scored=counts["succeeded"] + counts["failed"],
        statuses={state: counts[state] for state in STATES},
        cost=total_of(costs),
        max_cost=sweep.max_cost,
        running=[summarize_cell(cell) for cell in sweep.cells if status_of(cell) == "running"],
    )


def progress_hash(sweep: Sweep) -> str:
    """It changes whenever a cell does."""
    cells = " ".join(f"{cell.identity} {status_of(cell)} {cell.proven}" for cell in sweep.cells)
    return hashlib.sha256(cells.encode()).hexdigest()[:16]


def facets_of(cell: Cell) -> dict[str, str]:
    """Its value for each of the `CellFilters`."""
    return {
        "team": cell.team.label,
        "condition": cell.condition,
        "task": cell.task.id,
        **{name: group_of(cell.task) for name, group_of in GROUPINGS.items()},
        "seed": str(cell.seed),
        "status": status_of(cell),
        "proven": {True: "yes", False: "no", None: "unknown"}[cell.proven],
    }


def matching_cells(sweep: Sweep, filters: CellFilters) -> list[Cell]:
    wanted = filters.model_dump(
        include=set(CellFilters.model_fields), exclude_defaults=True
    ).items()
    return [cell for cell in sweep.cells if wanted <= facets_of(cell).items()]


def summarize_cell(cell: Cell) -> CellSummary:
    found = CellSummary(
        task=cell.task.id,
        title=cell.task.title,
        team=cell.team.label,
        condition=cell.condition,
        seed=cell.seed,
        repeat=cell.repeat,
        reference=cell.team.reference,
        proven=cell.proven,
        status=status_of(cell),
    )
    if cell.episode is None:
        return found
    names = ("reason", "partial", "rounds", "budget", "cost")
    played = {name: getattr(cell.episode, name) for name in names}
    return msgspec.structs.replace(found, episode=cell.episode.id, **played)
