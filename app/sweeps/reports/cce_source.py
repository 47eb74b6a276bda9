"""Chooses which method's or judge's CCE a report shows. One table never mixes two."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from annotation.guideline import is_paper_guideline
from annotation.methods import CCE_METHODS, MethodName
from app.analysis import CceShare, CceSource
from app.sweeps.reports.joining import JOINER
from app.sweeps.reports.load import CellResult
from engine.errors import InputError

LEDGER = CceSource("ledger")


def sources_in(results: Iterable[CellResult]) -> dict[CceSource, int]:
    """Count the wins that each source of CCE has traced in full. The largest count is first."""
    counts = Counter({LEDGER: 0})
    for share in _shares(results):
        if share.question is None:
            counts[share.source] += share.least == share.most
    return dict(sorted(counts.items(), key=lambda found: (-found[1], source_name(found[0]))))


def questions_in(results: Iterable[CellResult]) -> dict[CceSource, str]:
    """Return the judges and guidelines that ask another question than the paper's, with it."""
    asked = {share.source: share.question for share in _shares(results) if share.question}
    return {source: asked[source] for source in sorted(asked, key=source_name)}


def default_source(results: Sequence[CellResult]) -> CceSource:
    """Return the first judge to have been given every win of the sweep, or else the ledger.

    A row's CCE needs all of its wins, so a judge that a study gave a sample would show none. The
    wins are those that the sweep had at that time, so neither a later judge nor later episodes
    change the choice. The judge must have traced half of them in full.
    """
    wins = [one for one in results if one.success]
    begun = sorted(one.cell.episode.created_at for one in wins if one.cell.episode)
    traces = [
        (share.began, source_name(share.source), share)
        for share in _shares(wins)
        if share.began and share.question is None
    ]
    # Trying a judge on a running sweep's first win must not leave the whole report without a CCE.
    fewest = 1 if len(wins) <= 2 else 2
    given, traced = Counter[CceSource](), Counter[CceSource]()
    for began, _, share in sorted(traces, key=lambda trace: trace[:2]):
        source, had = share.source, bisect_right(begun, began)
        given[source] += 1
        traced[source] += share.least == share.most
        if given[source] >= had and traced[source] >= max(fewest, had / 2):
            return source
    return LEDGER


def choose_source(
    sweep: str,
    results: list[CellResult],
    method: MethodName | None = None,
    judge: str | None = None,
    guideline: str | None = None,
) -> CceSource:
    """Return the source that the reader asks for, or the default. Raises InputError for none.

    A guideline with another question gives no CCE, so asking for it leaves the default in place.
    """

    def fits(source: CceSource) -> bool:
        version = str(source.guideline)
        names = (None, version, version.rpartition("-")[0])
        return source.method == "judge" and judge in (None, source.judge) and guideline in names

    if method not in (None, "judge"):
        if judge or guideline:
            raise InputError(f"The `{method}` method has no judge or guideline.")
        return CceSource(method or "ledger")
    default, judged = default_source(results), [s for s in sources_in(results) if s.judge]
    if not (method or judge or guideline):
        return default
    if found := next(filter(fits, [default, *judged]), None):
        return found
    if any(map(fits, questions_in(results))):
        return default
    reviewers = {name for one in results if one.digest for name in one.digest.reviews}
    if judge in reviewers and not guideline:
        return CceSource("judge", judge)
    there = "; ".join(map(source_name, [*judged, *questions_in(results)]))
    raise InputError(
        f"The sweep `{sweep}` has no verdicts of that judge and guideline. It has: {there}."
        if there
        else f"No judge has traced a win of `{sweep}`. Run: "
        + "; ".join(f"agentworld cce --sweep {name} --judge MODEL" for name in sweep.split(JOINER))
    )


def source_name(source: CceSource) -> str:
    """Return the method's name, or the judge's with its guideline."""
    if source.judge is None:
        return source.method
    return f"{source.judge} ({source.guideline})" if source.guideline else source.judge


def title_of(source: CceSource) -> str:
    """Return the title of a column of CCE, such as "Ledger CCE"."""
    return f"{CCE_METHODS[source.method].title} CCE"


def about(source: CceSource) -> str:
    """Return the sentences that explain a source's CCE under a table."""
    if source.method == "judge":
        under = f" under guideline {source.guideline}" if source.guideline else ""
        if is_paper_guideline(source.guideline):
            return f"CCE is the paper's, by the judge {source.judge}{under}."
        other = ", which asks the paper's question with other rules" if under else ""
        return f"CCE is by the judge {source.judge}{under}{other}."
    text = CCE_METHODS[source.method].description
    return f"{title_of(source)} counts {text[0].lower()}{text[1:]}"


def _shares(results: Iterable[CellResult]) -> Iterator[CceShare]:
    return (share for one in results if one.digest for share in one.digest.shares)
