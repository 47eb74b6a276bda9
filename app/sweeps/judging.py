"""What is still to be traced or reviewed in a sweep."""

from collections.abc import Callable, Sequence

from app.analysis import Judge
from app.analysis.digests import CceSource, Digest, digests_of
from app.analysis.judge_runner import CapScope, JudgeJob
from app.analysis.request import CceRequest
from app.store import Store
from app.store.sweeps import Sweep
from app.sweeps.plan.planner import interleaved
from app.sweeps.reports.load import scored_ids


def sweep_subject(sweep: Sweep) -> CapScope:
    return CapScope(f"sweep {sweep.name}", subjects(sweep))


def subjects(sweep: Sweep) -> list[str]:
    """The scored episodes, in an order that a cap can cut anywhere without favouring a team."""
    return scored_ids(interleaved(cell for cell in sweep.cells if not cell.team.reference))


def source_of(order: CceRequest, judge: Judge | None) -> CceSource:
    if judge is None:
        return CceSource(order.method)
    return CceSource("judge", judge.name, order.question.version)


def backlog(
    store: Store, sweep: Sweep, order: CceRequest, go_on: Callable[[int], bool]
) -> list[JudgeJob]:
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
                jobs.append(JudgeJob(id_, judge, traces, reviews))
    return jobs


def _is_traced(digest: Digest, source: CceSource) -> bool:
    return any(share.source == source and share.least == share.most for share in digest.shares)
