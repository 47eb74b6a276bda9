"""Reads an episode's findings: those from the true state, and those from judges' chat reviews."""

from collections.abc import Iterable
from typing import TypeVar

from sqlalchemy import Connection

from annotation.findings import Finding
from annotation.findings.true_state import find_faults
from annotation.judge import REVIEW_VERSION, Review, reviewed_findings
from annotation.record import Record
from app.store.analysis import judge_runs
from app.store.analysis.judge_runs import JudgeRunKey

F = TypeVar("F", bound=Finding)
Reviews = dict[str, dict[int, Review]]


def true_findings(record: Record) -> tuple[list[Finding], str | None]:
    """The findings from the true state, or why there are none. An old or imported log may fail."""
    try:
        return find_faults(record), None
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        cause = type(error).__name__
        return [], f"No findings from the true state: its task or state cannot be read ({cause})."


def review_key(id_: str, judge: str) -> JudgeRunKey:
    return JudgeRunKey(id_, judge, "review", REVIEW_VERSION)


def stored_reviews(connection: Connection, id_: str) -> Reviews:
    """The stored reviews of every CCE judge of the episode, even one that reviewed nothing."""
    keys = judge_runs.of_episode(connection, id_)
    judges = dict.fromkeys(key.judge for key in keys if key.question != "answers")
    return {j: judge_runs.verdicts(connection, review_key(id_, j), Review) for j in judges}


def with_judged(record: Record, found: list[Finding], reviews: Reviews) -> list[Finding]:
    """Add the findings of the reviews to `found`, in the order of the log."""
    judged = [f for judge in reviews for f in reviewed_findings(record, reviews[judge], judge)]
    return sorted([*found, *judged], key=lambda f: (f.seq, f.kind))


def by_fault(findings: Iterable[F]) -> list[list[F]]:
    """Group findings by event, seat and kind. Several judges may have found the same fault."""
    faults: dict[tuple[int, str, str], list[F]] = {}
    for finding in dict.fromkeys(findings):
        faults.setdefault((finding.seq, finding.seat, finding.kind), []).append(finding)
    return list(faults.values())
