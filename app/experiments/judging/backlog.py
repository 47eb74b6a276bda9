"""What is still to be traced or reviewed in a sweep, and what its judges have cost so far."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from annotation.judge.guideline import shipped_guideline
from app.analysis import Judge
from app.analysis.digests import Digest, Source, digests_of
from app.analysis.scoring import Order
from app.experiments.planning import interleaved
from app.experiments.reporting.gathering import scored_ids
from app.store import Store, notebooks
from app.store.sweep_info import Sweep


class Job(NamedTuple):
    episode: str
    # None for counterfactuals.
    judge: Judge | None
    traces: bool
    reviews: bool


def subjects(sweep: Sweep) -> list[str]:
    """The scored episodes, in an order that a cap can cut anywhere without favouring a team."""
    return scored_ids(interleaved(cell for cell in sweep.cells if not cell.team.reference))


def source_of(order: Order, judge: Judge | None) -> Source:
    if judge is None:
        return Source(order.method)
    return Source("judge", judge.name, (order.guideline or shipped_guideline()).version)


def backlog(store: Store, sweep: Sweep, order: Order, go_on: Callable[[int], bool]) -> list[Job]:
    """A failure scores 0 whatever a judge says, so only its chat is reviewed."""
    ids, infos = subjects(sweep), {info.id: info for info in sweep.episodes}
    digests = digests_of(store, ids, go_on)
    judges: Sequence[Judge | None] = [None] if order.method == "counterfactual" else order.judges
    sources = [source_of(order, judge) for judge in judges]
    jobs = []
    for id_ in ids:
        info, digest = infos[id_], digests[id_]
        for judge, source in zip(judges, sources, strict=True):
            traces = info.status == "succeeded" and not _is_traced(digest, source)
            reviews = bool(
                judge and order.review and info.chats and judge.name not in digest.reviews
            )
            if traces or reviews:
                jobs.append(Job(id_, judge, traces, reviews))
    return jobs


def spent_on(store: Store, sweep: Sweep, judges: Sequence[Judge]) -> float:
    """The known cost of these judges' stored calls, under any guideline."""
    names = {judge.name for judge in judges}
    with store.database.reading() as connection:
        covers = (cover for id_ in subjects(sweep) for cover in notebooks.covers(connection, id_))
        calls = (notebooks.replies(connection, cover) for cover in covers if cover.judge in names)
        return sum((call.usage.cost or 0.0 for some in calls for call in some), 0.0)


def _is_traced(digest: Digest, source: Source) -> bool:
    return any(share.source == source and share.least == share.most for share in digest.shares)
