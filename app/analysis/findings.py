"""An episode's findings: those of the true state, and those of each judge that read its chat."""

from collections.abc import Iterable
from typing import TypeVar

from sqlalchemy import Connection

from annotation.findings.finding import Finding
from annotation.findings.true_state import find_faults
from annotation.judge.chat_review import REVIEW_VERSION, Review, reviewed_findings
from annotation.record import Record
from app.store.analysis import judge_runs
from app.store.analysis.judge_runs import JudgeRunKey

F = TypeVar("F", bound=Finding)
Reviews = dict[str, dict[int, Review]]


def true_findings(record: Record) -> tuple[list[Finding], str | None]:
    """The findings, or why there are none: an old or imported log must still open."""
    try:
        return find_faults(record), None
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        cause = type(error).__name__
        return [], f"No findings from the true state: its task or state cannot be read ({cause})."


def review_cover(id_: str, judge: str) -> JudgeRunKey:
    return JudgeRunKey(id_, judge, "review", REVIEW_VERSION)


def stored_reviews(connection: Connection, id_: str) -> Reviews:
    """By judge, for every judge of the episode, even one that has reviewed nothing."""
    judges = dict.fromkeys(cover.judge for cover in judge_runs.of_episode(connection, id_))
    return {j: judge_runs.verdicts(connection, review_cover(id_, j), Review) for j in judges}


def with_judged(record: Record, found: list[Finding], reviews: Reviews) -> list[Finding]:
    judged = [f for judge in reviews for f in reviewed_findings(record, reviews[judge], judge)]
    return sorted([*found, *judged], key=lambda f: (f.action, f.kind))


def by_fault(findings: Iterable[F]) -> list[list[F]]:
    """Judges that find one kind of fault in one message have found one fault, not several."""
    faults: dict[tuple[int, str], list[F]] = {}
    for finding in dict.fromkeys(findings):
        faults.setdefault((finding.action, finding.kind), []).append(finding)
    return list(faults.values())
