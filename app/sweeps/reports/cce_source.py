"""Which method's CCE a report shows. One table never mixes two."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from annotation.cce.graph import MethodName
from annotation.guideline import is_paper_guideline
from app.analysis.digests import CceShare, CceSource
from app.sweeps.reports.load import CellResult
from engine.errors import InputError

LEDGER = CceSource("ledger")


def sources_in(played: Iterable[CellResult]) -> dict[CceSource, int]:
    """Those that give a CCE, each with the wins that it has traced in full. The most come first."""
    counts = Counter({LEDGER: 0})
    for share in _shares(played):
        if share.question is None:
            counts[share.source] += share.least == share.most
    return dict(sorted(counts.items(), key=lambda found: (-found[1], source_name(found[0]))))


def questions_in(played: Iterable[CellResult]) -> dict[CceSource, str]:
    """The judges and guidelines that ask something other than the paper does, each with what."""
    asked = {share.source: share.question for share in _shares(played) if share.question}
    return {source: asked[source] for source in sorted(asked, key=source_name)}


def default_source(played: Sequence[CellResult]) -> CceSource:
    """The judge that was first to trace half of the wins that the sweep then had, or the ledger.

    It follows from when things were done, so neither a later judge nor later episodes change it.
    """
    wins = [one for one in played if one.success]
    begun = sorted(one.cell.episode.created_at for one in wins if one.cell.episode)
    traces = [
        (share.began, source_name(share.source), share.source)
        for share in _shares(wins)
        if share.began and share.question is None and share.least == share.most
    ]
    # A look at one episode with a judge must not take the CCE out of a whole report.
    fewest, traced = 1 if len(wins) <= 2 else 2, Counter[CceSource]()
    for began, _, source in sorted(traces, key=lambda trace: trace[:2]):
        traced[source] += 1
        if traced[source] >= max(fewest, bisect_right(begun, began) / 2):
            return source
    return LEDGER


def choose_source(
    sweep: str,
    played: list[CellResult],
    method: MethodName | None = None,
    judge: str | None = None,
    guideline: str | None = None,
) -> CceSource:
    """Another question gives no CCE, so asking for its verdicts leaves the default in place."""

    def fits(source: CceSource) -> bool:
        version = str(source.guideline)
        names = (None, version, version.rpartition("-")[0])
        return source.method == "judge" and judge in (None, source.judge) and guideline in names

    if method not in (None, "judge"):
        if judge or guideline:
            raise InputError(f"The `{method}` method has no judge or guideline.")
        return CceSource(method or "ledger")
    default, judged = default_source(played), [s for s in sources_in(played) if s.judge]
    if not (method or judge or guideline):
        return default
    if found := next(filter(fits, [default, *judged]), None):
        return found
    if any(map(fits, questions_in(played))):
        return default
    reviewers = {name for one in played if one.digest for name in one.digest.reviews}
    if judge in reviewers and not guideline:
        return CceSource("judge", judge)
    there = "; ".join(map(source_name, [*judged, *questions_in(played)]))
    raise InputError(
        f"The sweep `{sweep}` has no verdicts of that judge and guideline. It has: {there}."
        if there
        else f"No judge has traced a win of `{sweep}`. Run: agentworld cce --sweep {sweep} "
        "--judge MODEL"
    )


def source_name(source: CceSource) -> str:
    if source.judge is None:
        return source.method
    return f"{source.judge} ({source.guideline})" if source.guideline else source.judge


def title_of(source: CceSource) -> str:
    return f"{'Judged' if source.method == 'judge' else source.method.capitalize()} CCE"


def about(source: CceSource) -> str:
    if source.method == "judge":
        under = f" under guideline {source.guideline}" if source.guideline else ""
        if is_paper_guideline(source.guideline):
            return f"CCE is the paper's, by the judge {source.judge}{under}."
        other = ", which asks the paper's question with other rules" if under else ""
        return f"CCE is by the judge {source.judge}{under}{other}."
    counts = "the engine's exact chain" if source == LEDGER else "the necessary actions"
    return f"{title_of(source)} counts {counts}. It never credits chat, and is not the paper's CCE."


def _shares(played: Iterable[CellResult]) -> Iterator[CceShare]:
    return (share for one in played if one.digest for share in one.digest.shares)
