"""What a report's figures lack or rest on: as notes for the owner, and as sentences for a paper."""

from collections.abc import Iterator
from datetime import datetime

from app.studies.report_types import StudyReport


def notes(report: StudyReport) -> Iterator[str]:
    if report.other_labels:
        others = "Models" if report.given_by == "person" else "People"
        yield (
            f"{others} have given {report.other_labels:,} label(s), which have a report of their "
            "own and are in no figure here."
        )
    if report.held_out_episodes and not report.opened_at:
        yield f"{report.held_out_episodes} episode(s) are held out, and are in no figure here."
    if report.complete < report.items:
        yield f"Only {report.complete:,} of {report.items:,} actions have all their labels."
    if report.ties_waiting:
        yield f"{report.ties_waiting:,} tie(s) have no consensus until the owner settles them."
    if report.excluded_raters:
        yield f"The labels of these raters are excluded: {', '.join(report.excluded_raters)}."
    if not report.judges:
        yield f"No judge has run yet: `agentworld study judge {report.study} --judge MODEL`."
    for judge in report.judges:
        if judge.judged < judge.items:
            yield (
                f"{judge.name} has a verdict on only {judge.judged:,} of {judge.items:,} actions, "
                "so it has no result to quote. Run it again to finish it."
            )
    if report.other_question and any(rater.checks for rater in report.raters):
        yield (
            "Check items expect an answer on whether the action contributed. If this study's "
            "question means something else, they say nothing of the raters."
        )
    if report.many_lost_turns:
        yield (
            f"Over 5% of the turns were lost in a win of: {', '.join(report.many_lost_turns)}. "
            "Lost turns are not actions, so they raise CCE."
        )
    yield from _guidelines(report)


def sentences(report: StudyReport) -> Iterator[str]:
    """They follow the methods paragraph, which already gives each judge's coverage."""
    if report.excluded_raters:
        count = len(report.excluded_raters)
        yield f"We excluded all labels of {count} further rater{'s' * (count > 1)}."
    if report.opened_at and report.held_out:
        yield f"These episodes were held out until {moment(report.opened_at)}."
    elif count := report.held_out_episodes:
        rest = "1 further episode was" if count == 1 else f"{count} further episodes were"
        yield f"{rest} held out and left out of these figures."
    yield from _guidelines(report)


def moment(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC"


def _guidelines(report: StudyReport) -> Iterator[str]:
    for judge in report.judges:
        if judge.other_guideline:
            yield (
                f"The judge {judge.judge} read guideline {judge.guideline} and the raters read "
                f"{report.guideline}, so they did not have the same instructions."
            )
    for version in dict.fromkeys(j.guideline for j in report.judges if j.after_opening):
        assert report.opened_at
        yield (
            f"Guideline {version} was first used after the held-out results were opened "
            f"({moment(report.opened_at)}), so its figures are not a held-out test."
        )
