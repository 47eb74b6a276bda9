"""Joins a sweep's cells to the digests of their logs. After this a report needs no database."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from app.analysis import CceShare, CceSource, Digest, ExplanationBrief, briefs_of, digests_of
from app.store import EpisodeInfo, Store
from app.store.sweeps import Cell, Sweep
from app.sweeps.reports.means import Sample
from app.sweeps.reports.outcomes import EpisodeOutcome

# Stands for the verdict of a loss that has none yet.
UNEXPLAINED = "unexplained"


class RowKey(NamedTuple):
    team: str
    condition: str


class CellResult(EpisodeOutcome, frozen=True, kw_only=True):
    """One cell of a sweep, with all that a report needs of its episode."""

    cell: Cell
    # None unless the episode is scored and its log has been read.
    digest: Digest | None
    # None unless the episode was lost and has been explained.
    explanation: ExplanationBrief | None = None

    @property
    def verdict(self) -> str | None:
        return verdict_of(self.cell, self.explanation)

    @property
    def status(self) -> str:
        return status_of(self.cell)

    @property
    def many_lost_turns(self) -> bool:
        info = self.cell.episode
        return info is not None and info.is_decided and info.many_lost_turns

    def share(self, source: CceSource) -> CceShare | None:
        shares = self.digest.shares if self.digest else ()
        return next((share for share in shares if share.source == source), None)

    def cce(self, source: CceSource) -> Sample:
        """Return the episode's CCE by this source. A failure scores 0, and needs no judge."""
        if self.success is False:
            return Sample(self.cluster, 0.0)
        if (share := self.share(source)) is None:
            return Sample(self.cluster, None)
        value = share.least if share.least == share.most else None
        return Sample(self.cluster, value, least=share.least, most=share.most)

    def per_turn(self, source: CceSource) -> float | None:
        """Return the contributing actions divided by seats x rounds played."""
        value, share = self.cce(source).value, self.share(source)
        return value * share.actions_per_turn if value and share else value


ResultsByRow = dict[RowKey, list[CellResult]]


def status_of(cell: Cell) -> str:
    return cell.episode.status if cell.episode else "waiting"


def scored_ids(cells: Iterable[Cell]) -> list[str]:
    return [cell.episode.id for cell in cells if cell.episode and cell.episode.is_decided]


def lost_ids(sweep: Sweep) -> list[str]:
    return [cell.episode.id for cell in sweep.cells if cell.episode and _is_loss(cell)]


def verdict_of(cell: Cell, explanation: ExplanationBrief | None) -> str | None:
    """Return a loss's verdict, or `UNEXPLAINED`. Any other cell has None."""
    if not _is_loss(cell):
        return None
    return (explanation.verdict or "unknown") if explanation else UNEXPLAINED


def load_verdicts(store: Store, sweep: Sweep) -> dict[str, str]:
    """Return the verdict of each loss, by its cell's identity."""
    briefs = briefs_of(store, lost_ids(sweep))
    cells = ((cell, briefs.get(cell.episode.id)) for cell in sweep.cells if cell.episode)
    return {cell.identity: found for cell, brief in cells if (found := verdict_of(cell, brief))}


def scored_episodes(results: Iterable[CellResult]) -> list[EpisodeInfo]:
    return [one.cell.episode for one in results if one.cell.episode and one.success is not None]


def load_results(store: Store, sweep: Sweep, go_on: Callable[[int], bool]) -> ResultsByRow:
    """Return a sweep's results with their digests. `go_on` is as for `digests_of`."""
    digests = load_digests(store, sweep, go_on)
    return results_by_row(sweep, digests, briefs_of(store, lost_ids(sweep)))


def load_digests(store: Store, sweep: Sweep, go_on: Callable[[int], bool]) -> dict[str, Digest]:
    own = (cell for cell in sweep.cells if not cell.team.reference)
    return digests_of(store, scored_ids(own), go_on)


def results_by_row(
    sweep: Sweep,
    digests: Mapping[str, Digest],
    explanations: Mapping[str, ExplanationBrief] | None = None,
) -> ResultsByRow:
    """Group the cells by row. Conditions, and the teams in each, keep their planned order."""
    tasks, teams = sweep.tasks, sweep.teams
    grid: ResultsByRow = {
        RowKey(t.label, condition): [] for condition in sweep.conditions for t in teams
    }
    parents = {task.id: task.parent for task in tasks if task.parent}
    clusters = {task.id: _ancestor(task.id, parents) for task in tasks}
    for cell in sweep.cells:
        info = cell.episode if cell.episode and cell.episode.is_decided else None
        result = CellResult(
            task=cell.task.id,
            # A seed draws the ladder's instances and their losses, at every level.
            cluster=f"ladder/{cell.seed}" if cell.task.ladder else clusters[cell.task.id],
            category=cell.task.category,
            seed=cell.seed,
            success=info.status == "succeeded" if info else None,
            partial=info.partial if info else None,
            cell=cell,
            digest=digests.get(info.id) if info else None,
            explanation=explanations.get(info.id) if info and explanations else None,
        )
        grid[RowKey(cell.team.label, cell.condition)].append(result)
    return {key: results for key, results in grid.items() if results}


def without_reference(grid: ResultsByRow) -> ResultsByRow:
    """Remove the scripted team if the sweep added it by itself, since it then has no row."""
    return {key: results for key, results in grid.items() if not results[0].cell.team.reference}


def _is_loss(cell: Cell) -> bool:
    """The scripted team that a sweep adds by itself has no row, so its losses do not count."""
    return status_of(cell) == "failed" and not cell.team.reference


def _ancestor(task: str, parents: Mapping[str, str]) -> str:
    """Return the task that a variant, or a variant of a variant, was first made from."""
    line = [task]
    while (parent := parents.get(line[-1])) and parent not in line:
        line.append(parent)
    return min(line[line.index(parent) :]) if parent else line[-1]
