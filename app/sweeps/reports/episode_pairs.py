"""The pairs of episodes behind a paired difference."""

from collections import defaultdict
from itertools import cycle
from typing import NamedTuple

from app.store import EpisodeInfo
from app.store.sweeps import Cell, Sweep
from app.sweeps.reports.comparisons import row_name
from app.sweeps.reports.load import RowKey
from engine.errors import InputError


class EpisodePair(NamedTuple):
    """A row's episode and its baseline's, on one task and seed."""

    ours: EpisodeInfo
    theirs: EpisodeInfo

    @property
    def is_split(self) -> bool:
        """Whether one was won and the other lost."""
        return self.ours.status != self.theirs.status


def episode_pairs(sweep: Sweep, row: RowKey, baseline: RowKey) -> list[EpisodePair]:
    """Pair two rows' scored episodes by task and seed. The most unlike outcomes come first.

    Repeats are paired in order. Where one row has fewer, its episodes are used again.
    """
    if row == baseline:
        raise InputError(f"The row and its baseline are both `{row_name(row)[:80]}`.")
    ours, theirs = _scored(sweep, row), _scored(sweep, baseline)
    pairs = []
    for key, own in ours.items():
        if other := theirs.get(key):
            turns = zip(range(max(len(own), len(other))), cycle(own), cycle(other))
            pairs += [EpisodePair(one, two) for _, one, two in turns]
    return sorted(pairs, key=_unlikeness, reverse=True)


def _unlikeness(pair: EpisodePair) -> tuple[bool, float]:
    return pair.is_split, abs((pair.ours.partial or 0) - (pair.theirs.partial or 0))


def _scored(sweep: Sweep, row: RowKey) -> dict[tuple[str, int], list[EpisodeInfo]]:
    cells: list[Cell] = [cell for cell in sweep.cells if (cell.team.label, cell.condition) == row]
    if not cells:
        raise InputError(f"The sweep has no row `{row_name(row)[:80]}`.")
    found = defaultdict(list)
    for cell in sorted(cells, key=lambda cell: cell.repeat):
        if cell.episode and cell.episode.is_decided:
            found[cell.task.id, cell.seed].append(cell.episode)
    return found
