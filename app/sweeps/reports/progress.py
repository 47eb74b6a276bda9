"""How far a sweep has come, and the list of its episodes."""

import hashlib
from collections import Counter
from collections.abc import Mapping

import msgspec
from pydantic import BaseModel

from app.store.sweeps import Cell, Sweep
from app.sweeps.reports.load import status_of
from app.sweeps.reports.means import total_of
from app.sweeps.reports.rows import GROUPINGS

STATES = ("succeeded", "failed", "running", "error", "stopped", "waiting")
_PLAYED = (
    "reason", "partial", "rounds", "budget", "chats", "input_tokens", "output_tokens", "cost",
)  # fmt: skip


class CellSummary(msgspec.Struct, frozen=True, kw_only=True):
    """One planned episode of a sweep. The keys from `episode` on are null until it has begun."""

    task: str
    title: str
    team: str
    condition: str
    seed: int
    repeat: int
    # Whether its team is the scripted one that the sweep added by itself.
    reference: bool
    # Whether the scripted team wins this task and seed under `full`. Null until that is known.
    proven: bool | None
    # The episode's status, or `waiting`.
    status: str
    episode: str | None = None
    reason: str | None = None
    partial: float | None = None
    rounds: int | None = None
    budget: int | None = None
    chats: int | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None
    # In a list of episodes: a loss's verdict, or `unexplained`.
    verdict: str | None = None


class SweepProgress(msgspec.Struct, frozen=True, kw_only=True):
    """How far a sweep has come."""

    sweep: str
    # `run` or `import`.
    origin: str
    # All that are planned, with those of the scripted team, if the sweep added it.
    episodes: int
    # How many of them are that scripted team's. A report has no row for it.
    reference_episodes: int
    # Those that have succeeded or failed.
    scored: int
    statuses: dict[str, int]
    # In dollars. Null if any episode's cost is unknown.
    cost: float | None
    max_cost: float | None
    running: list[CellSummary]


class CellFilters(BaseModel):
    """Filters for a sweep's episodes. An empty filter matches every episode."""

    team: str = ""
    condition: str = ""
    task: str = ""
    family: str = ""
    suite: str = ""
    category: str = ""
    size: str = ""
    seed: str = ""
    status: str = ""
    proven: str = ""
    verdict: str = ""


def progress_of(sweep: Sweep) -> SweepProgress:
    counts, costs = Counter(map(status_of, sweep.cells)), [info.cost for info in sweep.episodes]
    return SweepProgress(
        sweep=sweep.name,
        origin=sweep.origin,
        episodes=len(sweep.cells),
        reference_episodes=sum(cell.team.reference for cell in sweep.cells),
        scored=counts["succeeded"] + counts["failed"],
        statuses={state: counts[state] for state in STATES},
        cost=total_of(costs),
        max_cost=sweep.max_cost,
        running=[summarize_cell(cell) for cell in sweep.cells if status_of(cell) == "running"],
    )


def progress_hash(sweep: Sweep) -> str:
    """Return a hash that changes whenever a cell or its status does."""
    cells = " ".join(f"{cell.identity} {status_of(cell)} {cell.proven}" for cell in sweep.cells)
    return hashlib.sha256(cells.encode()).hexdigest()[:16]


def facets_of(cell: Cell, verdicts: Mapping[str, str]) -> dict[str, str]:
    """Return a cell's value for each of the `CellFilters`. `load_verdicts` gives `verdicts`."""
    return {
        "team": cell.team.label,
        "condition": cell.condition,
        "task": cell.task.id,
        "family": cell.task.ladder.family if cell.task.ladder else "",
        **{name: group_of(cell.task) for name, (_, group_of) in GROUPINGS.items()},
        "seed": str(cell.seed),
        "status": status_of(cell),
        "proven": {True: "yes", False: "no", None: "unknown"}[cell.proven],
        "verdict": verdicts.get(cell.identity, ""),
    }


def facet_values(sweep: Sweep, verdicts: Mapping[str, str]) -> dict[str, list[str]]:
    """Return the values that a sweep has for each of the `CellFilters`, in their planned order."""
    # Cells that differ only in their seed have the same other facets, so one stands for them all.
    kinds: dict[tuple[object, ...], Cell] = {}
    for cell in sweep.cells:
        outcome = status_of(cell), cell.proven, verdicts.get(cell.identity)
        kinds.setdefault((cell.task.id, cell.team.label, cell.condition, outcome), cell)
    facets = [facets_of(cell, verdicts) for cell in kinds.values()]
    found = {name: [*dict.fromkeys(f[name] for f in facets)] for name in CellFilters.model_fields}
    return found | {"seed": [*map(str, dict.fromkeys(cell.seed for cell in sweep.cells))]}


def matching_cells(sweep: Sweep, filters: CellFilters, verdicts: Mapping[str, str]) -> list[Cell]:
    wanted = filters.model_dump(include=set(CellFilters.model_fields), exclude_defaults=True)
    if not wanted:
        return sweep.cells
    return [cell for cell in sweep.cells if wanted.items() <= facets_of(cell, verdicts).items()]


def summarize_cell(cell: Cell, verdict: str | None = None) -> CellSummary:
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
        verdict=verdict,
    )
    if cell.episode is None:
        return found
    names = (
        "reason",
        "partial",
        "rounds",
        "budget",
        "chats",
        "input_tokens",
        "output_tokens",
        "cost",
    )
    played = {name: getattr(cell.episode, name) for name in names}
    return msgspec.structs.replace(found, episode=cell.episode.id, **played)
