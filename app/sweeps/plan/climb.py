"""The rule of a climbing sweep: a team stops going up a family after two levels with no win.

It depends only on the outcomes, never on which episode ends first, so a sweep plays the same
episodes whatever its concurrency and however often it is resumed.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, NamedTuple

from app.store.sweeps import Cell, Sweep

WINLESS_LEVELS = 2

# With "undecided", episodes at lower levels must end before it is known whether a level is played.
Verdict = Literal["play", "undecided", "skip"]


class _Ladder(NamedTuple):
    team: str
    condition: str
    family: str


class Climb:
    """Each team's wins so far, by condition, family and level. Without `sweep.climb`, all play."""

    def __init__(self, sweep: Sweep) -> None:
        # By level: the episodes that have no outcome yet.
        self._unscored = defaultdict[_Ladder, Counter[int]](Counter)
        self._won = defaultdict[_Ladder, set[int]](set)
        self._is_on = sweep.climb
        for cell in sweep.all_cells:
            if (place := self._place(cell)) and not cell.team.reference:
                self._unscored[place[0]][place[1]] += 1
                if cell.episode and cell.episode.is_decided:
                    self.record(cell, won=cell.episode.status == "succeeded")

    def record(self, cell: Cell, *, won: bool) -> None:
        """Count the outcome of a cell's episode."""
        if (place := self._place(cell)) and not cell.team.reference:
            ladder, level = place
            self._unscored[ladder][level] -= 1
            self._won[ladder] |= {level} if won else set()

    def verdict(self, cell: Cell) -> Verdict:
        """Say whether a cell is to be played. An episode that has begun is always finished."""
        if cell.episode or not (place := self._place(cell)):
            return "play"
        own, level = place
        if not cell.team.reference:
            return self._verdict(own, level)
        # The scripted reference goes as high as any team that it is a reference for.
        others = (one for one, levels in self._unscored.items() if level in levels)
        found = {self._verdict(one, level) for one in others if one[1:] == own[1:]}
        return "play" if "play" in found else "undecided" if "undecided" in found else "skip"

    def _verdict(self, ladder: _Ladder, level: int) -> Verdict:
        unscored = self._unscored[ladder]
        winless = [below for below in unscored if below < level and below not in self._won[ladder]]
        if len(winless) < WINLESS_LEVELS:
            return "play"
        return "skip" if sum(not unscored[n] for n in winless) >= WINLESS_LEVELS else "undecided"

    def _place(self, cell: Cell) -> tuple[_Ladder, int] | None:
        if not (self._is_on and (task := cell.task.ladder)):
            return None
        return _Ladder(cell.team.label, cell.condition, task.family), task.level


def with_skips(sweep: Sweep) -> Sweep:
    """Return the sweep with each cell in `cells` or in `skipped`, by the outcomes so far."""
    climb, cells, skipped = Climb(sweep), list[Cell](), list[Cell]()
    for cell in sweep.all_cells:
        (skipped if climb.verdict(cell) == "skip" else cells).append(cell)
    return replace(sweep, cells=cells, skipped=skipped)


def lowest_first(cells: Iterable[Cell]) -> list[Cell]:
    """Order cells by their level's rank in its family, so that a cap leaves whole levels."""
    cells = list(cells)
    tasks = {cell.task.ladder for cell in cells}
    ranks = {
        task: sum(1 for t in tasks if t and t.family == task.family and t.level < task.level)
        for task in tasks
        if task
    }
    return sorted(cells, key=lambda cell: ranks[cell.task.ladder] if cell.task.ladder else 0)
