"""Every figure that a row has: its name in JSON and CSV, its title, and how it is worked out."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from annotation.findings.finding import JUDGED_KINDS, TRUE_STATE_KINDS
from app.analysis.digests import Source
from app.experiments.reporting import outcomes
from app.experiments.reporting.figures import Figure, Sample, amount_of, share_of
from app.experiments.reporting.gathering import Played
from app.experiments.reporting.wording import Unit


class Heading(NamedTuple):
    title: str
    unit: Unit
    # What is said of the episodes that have a value.
    done: str = "scored"


HEADINGS = {
    "success": Heading("Success", "percent"),
    "partial": Heading("Partial success", "percent"),
    "cce": Heading("CCE", "ratio", "known"),
    "cce_on_successes": Heading("CCE on successes", "ratio", "traced"),
    "overall_resolved": Heading("Overall Resolved", "percent"),
    "overall_score": Heading("Overall Score", "points"),
    "success_on_proven": Heading("Success on proven pairs", "percent"),
    "scripted": Heading("Scripted team", "percent"),
    "rounds": Heading("Rounds", "count", "known"),
    "chats": Heading("Chats", "count", "known"),
    "refused": Heading("Refused", "count", "known"),
    "lost_turns": Heading("Lost turns", "count", "known"),
    "findings": Heading("Findings", "count", "read"),
    "input_tokens": Heading("Tokens in", "whole", "known"),
    "output_tokens": Heading("Tokens out", "whole", "known"),
    "cost": Heading("Cost", "dollars", "known"),
    **{kind: Heading(title, "count", "read") for kind, title in TRUE_STATE_KINDS.items()},
    **{kind: Heading(title, "count", "reviewed") for kind, title in JUDGED_KINDS.items()},
}
_COUNTED = ("rounds", "chats", "refused", "lost_turns", "input_tokens", "output_tokens", "cost")


def rates_of(played: Sequence[Played], source: Source) -> dict[str, Figure]:
    wins = [one.cce(source) for one in played if one.success]
    cce = share_of([one.cce(source) for one in played])
    # Every failure is known to be 0, so a mean that left out some wins would be too low.
    is_fair = all(win.value is not None for win in wins)
    return {
        "success": outcomes.rate(played, outcomes.success_of),
        "partial": outcomes.rate(played, outcomes.partial_of),
        "cce": cce if is_fair else cce.withheld(),
        "cce_on_successes": share_of(wins),
    }


def amounts_of(played: Sequence[Played]) -> dict[str, Figure]:
    """Means over the scored episodes."""

    def column(name: str) -> Figure:
        return _mean(played, lambda one: getattr(one.cell.episode, name))

    def findings(one: Played) -> float | None:
        found = one.digest.findings if one.digest else None
        return None if found is None else sum(found.values())

    return {name: column(name) for name in _COUNTED} | {"findings": _mean(played, findings)}


def findings_of(played: Sequence[Played], judge: str | None) -> dict[str, Figure]:
    """By kind, the mean number in a scored episode. Only a judge finds the faults of chat."""

    def of_kind(kind: str) -> Figure:
        def count(one: Played) -> float | None:
            if kind in TRUE_STATE_KINDS:
                found = one.digest.findings if one.digest else None
            elif one.cell.episode and not one.cell.episode.chats:
                found = {}
            else:
                found = one.digest.reviews.get(str(judge)) if one.digest else None
            return None if found is None else found.get(kind, 0)

        return _mean(played, count)

    return {kind: of_kind(kind) for kind in (*TRUE_STATE_KINDS, *(JUDGED_KINDS if judge else ()))}


def _mean(played: Sequence[Played], read: Callable[[Played], float | None]) -> Figure:
    return amount_of([Sample(one.cluster, read(one)) for one in played if one.success is not None])
