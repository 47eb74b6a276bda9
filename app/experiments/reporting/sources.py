"""Which method's CCE a report shows. One table never mixes two."""

from collections import Counter
from collections.abc import Iterable

from annotation.cce.graph import Method
from app.analysis.digests import Source
from app.experiments.reporting.gathering import Played
from engine.errors import InputError

LEDGER = Source("ledger")


def sources_in(played: Iterable[Played]) -> dict[Source, int]:
    """Each with the number of wins that it has traced in full, those with the most first."""
    counts = Counter({LEDGER: 0})
    for one in played:
        for share in one.digest.shares if one.digest else ():
            counts[share.source] += share.least == share.most
    return dict(sorted(counts.items(), key=lambda found: (-found[1], name_of(found[0]))))


def choose_source(
    sweep: str,
    played: list[Played],
    method: Method | None = None,
    judge: str | None = None,
    guideline: str | None = None,
) -> Source:
    if method not in (None, "judge"):
        if judge or guideline:
            raise InputError(f"The `{method}` method has no judge or guideline.")
        return Source(method or "ledger")
    judged = {s: count for s, count in sources_in(played).items() if s.method == "judge"}
    if not (method or judge or guideline):
        # A look at one episode with a judge must not take the CCE out of a whole report.
        wins = sum(bool(one.success) for one in played)
        return next((source for source, count in judged.items() if 2 * count >= wins), LEDGER)
    for source in judged:
        version = str(source.guideline)
        if judge in (None, source.judge) and guideline in (
            None,
            version,
            version.rpartition("-")[0],
        ):
            return source
    reviewers = {name for one in played if one.digest for name in one.digest.reviews}
    if judge in reviewers and not guideline:
        return Source("judge", judge)
    there = "; ".join(map(name_of, judged))
    raise InputError(
        f"The sweep `{sweep}` has no verdicts of that judge and guideline. It has: {there}."
        if there
        else f"No judge has traced a win of `{sweep}`. Run: agentworld cce --sweep {sweep} "
        "--judge MODEL"
    )


def name_of(source: Source) -> str:
    if source.judge is None:
        return source.method
    return f"{source.judge} ({source.guideline})" if source.guideline else source.judge


def title_of(source: Source) -> str:
    return f"{'Judged' if source.method == 'judge' else source.method.capitalize()} CCE"


def about(source: Source) -> str:
    if source.method == "judge":
        under = f" under guideline {source.guideline}" if source.guideline else ""
        return f"CCE is the paper's, by the judge {source.judge}{under}."
    counts = "the engine's exact chain" if source == LEDGER else "the necessary actions"
    return f"{title_of(source)} counts {counts}. It never credits chat, and is not the paper's CCE."
