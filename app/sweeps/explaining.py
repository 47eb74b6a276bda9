"""Explains the losses of a sweep, whose report then counts their verdicts."""

from collections.abc import Callable, Iterator

import msgspec

from annotation.explanation import Verdict
from app.analysis import briefs_of, explain_episodes, stored_explanations
from app.store import Store
from app.store.sweeps import Sweep
from app.sweeps.execution import local_backend
from app.sweeps.reports import lost_ids

_COPIED = ("verdict", "round", "seat", "action", "summary", "evidence")


class ExplainedLoss(msgspec.Struct, frozen=True, kw_only=True):
    """A lost episode of a sweep, with the verdict of its explanation."""

    episode: str
    task: str
    team: str
    condition: str
    seed: int
    repeat: int
    verdict: Verdict | None
    round: int | None
    seat: str | None
    action: int | None
    summary: str
    evidence: str


def explain_losses(
    store: Store,
    sweep: Sweep,
    on_progress: Callable[[int, int], None] = lambda _done, _total: None,
    *,
    cores: int | None = None,
    retry: bool = False,
) -> None:
    """Do as `explain_episodes`, for a sweep's losses. By default it uses every core."""
    cores = cores or local_backend.cores()
    explain_episodes(store, lost_ids(sweep), cores, on_progress, retry=retry)


def unexplained_losses(store: Store, sweep: Sweep) -> int:
    ids = lost_ids(sweep)
    return len(ids) - len(briefs_of(store, ids))


def explained_losses(store: Store, sweep: Sweep) -> Iterator[ExplainedLoss]:
    """Yield the losses that are explained, in their planned order."""
    found = stored_explanations(store, lost_ids(sweep))
    cells = {cell.episode.id: cell for cell in sweep.cells if cell.episode}
    for id_, stored in found:
        cell = cells[id_]
        yield ExplainedLoss(
            episode=id_,
            task=cell.task.id,
            team=cell.team.label,
            condition=cell.condition,
            seed=cell.seed,
            repeat=cell.repeat,
            **{name: getattr(stored.explanation, name) for name in _COPIED},
        )
