"""A sweep as the database has it: all that a report needs, with no task or team file."""

import json
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from app.store.info import EpisodeInfo
from engine.world.game import TurnOrder

# The label of the team that a sweep adds by itself.
REFERENCE = "scripted"


@dataclass(frozen=True)
class SweepTask:
    id: str
    title: str
    # The task that this is a variant of, which need not be in the sweep.
    parent: str | None
    # None for a task that is in no suite.
    suite: str | None
    category: str
    seats: int
    hash: str
    # A shipped task's id, or a path on this machine. It is never exported, and an import has none.
    source: str | None = None


@dataclass(frozen=True)
class SweepTeam:
    label: str
    # Whether the sweep added it by itself, to show what each condition leaves possible.
    reference: bool = False
    # What decides how it plays, as a digest for each part, such as "prompt", and declared versions.
    key: dict[str, str] = field(default_factory=dict)
    # The team's JSON. It is never exported, and an import has none.
    spec: str | None = None

    @property
    def overrides(self) -> list[tuple[str, str]]:
        """Each "role" or "seat" that has settings of its own, with its name."""
        if self.spec is None:
            # An import has them in its key, as "role:NAME".
            parts = (part.partition(":") for part in self.key)
            return [(what, name) for what, _, name in parts if what in ("role", "seat")]
        team = json.loads(self.spec)
        return [(what, name) for what in ("role", "seat") for name in team.get(f"{what}s", ())]


class CellKey(NamedTuple):
    sweep: str
    identity: str


@dataclass(frozen=True)
class Cell:
    """One planned episode."""

    task: SweepTask
    team: SweepTeam
    condition: str
    seed: int
    # From 1. A team that always plays a seed the same way has only the first.
    repeat: int
    identity: str
    # Whether the scripted team wins this task and seed under `full`. None until that is known.
    proven: bool | None = None
    # None until it is begun.
    episode: EpisodeInfo | None = None


@dataclass(frozen=True)
class Sweep:
    name: str
    # "run" or "import".
    origin: str
    order: TurnOrder
    max_cost: float | None
    created_at: datetime
    # In the order in which they were planned.
    cells: list[Cell]
    # Episodes that a changed task, team or rule has outdated. No cell holds them.
    set_aside: int = 0

    @property
    def tasks(self) -> list[SweepTask]:
        return list({cell.task.id: cell.task for cell in self.cells}.values())

    @property
    def teams(self) -> list[SweepTeam]:
        return list({cell.team.label: cell.team for cell in self.cells}.values())

    @property
    def conditions(self) -> list[str]:
        return list(dict.fromkeys(cell.condition for cell in self.cells))

    @property
    def episodes(self) -> list[EpisodeInfo]:
        return [cell.episode for cell in self.cells if cell.episode]


@dataclass(frozen=True)
class SweepListing:
    name: str
    origin: str
    created_at: datetime
    cells: int
    # Cells whose episode has succeeded or failed.
    scored: int
