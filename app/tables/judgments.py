"""The tables of what was said about actions: judges' verdicts, and raters' labels."""

from collections.abc import Iterator, Sequence
from datetime import datetime

import msgspec

from annotation.judge import by_definition
from app.analysis import stored_graphs
from app.store import EpisodeInfo, Store
from app.studies import label_rows, list_studies


class VerdictRecord(msgspec.Struct, kw_only=True, gc=False):
    """One action, as one judge or the counterfactual method marked it.

    An episode has rows once `cce` has traced it. In a failure, the marks trace its progress.
    """

    episode: str
    action: int
    # `judge` or `counterfactual`. The ledger's marks are in `actions`.
    method: str
    judge: str | None
    guideline: str | None
    # What the judge was asked, if not the paper's question. Its verdicts then give no CCE.
    question: str | None
    # NA while it is unjudged.
    contributing: bool | None
    # Whether the judge was not asked, as for an action that met a checkpoint.
    by_definition: bool | None
    reason: str


class LabelRecord(msgspec.Struct, kw_only=True, gc=False):
    """A rater's current label, or the settlement of a tie. Held-out episodes have none."""

    episode: str
    # NA in a study of seats or episodes.
    action: int | None
    # Only in a study of seats.
    seat: str | None = None
    study: str
    # Or the version of the study's question.
    guideline: str
    rater: str
    # `person` or `model`.
    given_by: str
    # `sample`, `check` or `settlement`.
    kind: str
    # `yes`, `no` or an answer to the study's question; or `unsure`.
    label: str
    note: str | None
    time: datetime


def verdict_records(store: Store, info: EpisodeInfo) -> Iterator[VerdictRecord]:
    for record, graph in stored_graphs(store, info.id):
        about, given = graph.graph, by_definition(record)
        for number, node in graph.nodes(data=True):
            yield VerdictRecord(
                episode=info.id,
                action=number,
                method=about["method"],
                judge=about.get("judge"),
                guideline=about.get("guideline"),
                question=about.get("question"),
                contributing=node["contributing"],
                by_definition=number in given if "judge" in about else None,
                reason=node["reason"],
            )


def label_records(
    store: Store, episodes: Sequence[EpisodeInfo], anonymous: bool
) -> Iterator[LabelRecord]:
    """With `anonymous`, raters are numbered, and their notes are left out: those may name them."""
    wanted, numbers = {info.id for info in episodes}, dict[tuple[str, str], int]()
    for study in reversed(list_studies(store)):
        for row in label_rows(store, study):
            if row["episode"] in wanted:
                label = msgspec.convert(row, LabelRecord)
                if anonymous:
                    number = numbers.setdefault((label.study, label.rater), len(numbers) + 1)
                    label.rater, label.note = f"rater {number}", None
                yield label
