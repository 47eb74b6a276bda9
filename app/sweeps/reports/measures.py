"""Every figure that a row has: its name in JSON and CSV, its title, and how it is worked out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

import msgspec

from annotation.findings.finding import JUDGED_KINDS, TRUE_STATE_KINDS
from app.analysis.digests import CceSource
from app.sweeps.reports import outcomes
from app.sweeps.reports.load import CellResult
from app.sweeps.reports.means import MeanEstimate, Unit, amount_of, share_of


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
    "per_turn": Heading("Per turn", "ratio", "known"),
    "overall_resolved": Heading("Overall Resolved", "percent"),
    "overall_score": Heading("Overall Score", "points"),
    "success_on_proven": Heading("Success on proven pairs", "percent"),
    "scripted": Heading("Scripted team", "percent"),
    "rounds": Heading("Rounds", "count", "known"),
    "chats": Heading("Chats", "count", "known"),
    "refused": Heading("Refused", "count", "known"),
    "lost_turns": Heading("Lost turns", "count", "known"),
    "forgotten_turns": Heading("Forgotten turns", "count", "known"),
    "forgotten_messages": Heading("Forgotten messages", "count", "known"),
    "findings": Heading("Findings", "count", "read"),
    "input_tokens": Heading("Tokens in", "whole", "known"),
    "output_tokens": Heading("Tokens out", "whole", "known"),
    "cost": Heading("Cost", "dollars", "known"),
    **{kind: Heading(title, "count", "read") for kind, title in TRUE_STATE_KINDS.items()},
    **{kind: Heading(title, "count", "reviewed") for kind, title in JUDGED_KINDS.items()},
}
FORGOTTEN = ("forgotten_turns", "forgotten_messages")
_COUNTED: tuple[str, ...] = ("rounds", "chats", "refused", "lost_turns", *FORGOTTEN)
_COUNTED += ("input_tokens", "output_tokens", "cost")


def rates_of(played: Sequence[CellResult], source: CceSource) -> dict[str, MeanEstimate]:
    samples = [one.cce(source) for one in played]
    wins = [sample for sample, one in zip(samples, played, strict=True) if one.success]
    cce = share_of(samples)
    # Every failure is known to be 0, so a mean that left out some wins would be too low.
    is_fair = all(win.value is not None for win in wins)
    return {
        "success": outcomes.rate(played, outcomes.success_of),
        "partial": outcomes.rate(played, outcomes.partial_of),
        "cce": cce if is_fair else cce.withheld(),
        "cce_on_successes": share_of(wins),
    }


def per_turn_of(played: Sequence[CellResult], source: CceSource, cce: MeanEstimate) -> MeanEstimate:
    """It is given whenever `cce` is. Free messages can take it past 1, so it is no share."""
    found = _means(played, ["per_turn"], lambda one: [one.per_turn(source)])["per_turn"]
    found = msgspec.structs.replace(found, total=len(played))
    return found.withheld() if cce.value is None else found


def amounts_of(played: Sequence[CellResult]) -> dict[str, MeanEstimate]:
    """Means over the scored episodes."""
    counted = attrgetter(*_COUNTED)

    def read(one: CellResult) -> Sequence[float | None]:
        found = one.digest.findings if one.digest else None
        return *counted(one.cell.episode), None if found is None else sum(found.values())

    return _means(played, [*_COUNTED, "findings"], read)


def findings_of(played: Sequence[CellResult], judge: str | None) -> dict[str, MeanEstimate]:
    """By kind, the mean number in a scored episode. Only a judge finds the faults of chat."""

    def of_state(one: CellResult) -> Sequence[float | None]:
        return _counts(one.digest.findings if one.digest else None, TRUE_STATE_KINDS)

    def of_chat(one: CellResult) -> Sequence[float | None]:
        if one.cell.episode and not one.cell.episode.chats:
            return _counts({}, JUDGED_KINDS)
        return _counts(one.digest.reviews.get(str(judge)) if one.digest else None, JUDGED_KINDS)

    judged = _means(played, JUDGED_KINDS, of_chat) if judge else {}
    # A silent episode is known to have none, so a mean that left out others would be too low.
    judged = {kind: mean if mean.complete else mean.withheld() for kind, mean in judged.items()}
    return _means(played, TRUE_STATE_KINDS, of_state) | judged


def _counts(found: dict[str, int] | None, kinds: Iterable[str]) -> list[int | None]:
    return [None if found is None else found.get(kind, 0) for kind in kinds]


def _means(
    played: Sequence[CellResult],
    names: Iterable[str],
    read: Callable[[CellResult], Sequence[float | None]],
) -> dict[str, MeanEstimate]:
    """`read` gives a value for each name: a large sweep is too slow to go through for each."""
    clusters = defaultdict(list)
    for one in played:
        if one.success is not None:
            clusters[one.cluster].append(read(one))
    columns = [[*zip(*rows, strict=True)] for rows in clusters.values()]
    return {name: amount_of([own[at] for own in columns]) for at, name in enumerate(names)}
