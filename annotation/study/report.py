"""A study's figures, from the labels of people or of models, and never both."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import msgspec

from annotation.agreement.alpha import Alpha, krippendorff_alpha
from annotation.agreement.kappa import Agreement, Both, agreement
from annotation.study.consensus import Key, Labels, consensus, ties, votes
from annotation.study.estimates import TeamEstimate, team_estimates
from annotation.study.sampling import Item

GivenBy = Literal["person", "model"]


class Source(msgspec.Struct, frozen=True):
    kind: Literal["rater", "consensus", "judge", "ledger"]
    name: str
    guideline: str | None = None

    def __str__(self) -> str:
        return f"{self.name} ({self.guideline})" if self.guideline else self.name


CONSENSUS, LEDGER = Source("consensus", "consensus"), Source("ledger", "ledger")


class Disagreement(msgspec.Struct):
    episode: str
    action: int
    first: bool
    second: bool


class Pair(Agreement, kw_only=True):
    raters: tuple[str, str]
    sources: tuple[Source, Source]
    # None with the ledger, which does not assess chat.
    chat: Agreement | None
    without_trivial: Agreement
    disagreements: list[Disagreement]
    note: str | None


class RaterRow(msgspec.Struct):
    name: str
    labels: int
    unsure: int
    checks: int
    checks_right: int


class Report(msgspec.Struct, kw_only=True):
    given_by: GivenBy
    items: int
    chat_items: int
    episodes: int
    teams: int
    # Items with as many labels as the study asks for, and with a consensus.
    complete: int
    with_consensus: int
    ties_settled: int
    ties_open: int
    labels: int
    unsure: int
    raters: list[RaterRow]
    alpha: Alpha
    pairs: list[Pair]
    # By judge: the items on which it has no verdict. They are left out of its pairs.
    unjudged: dict[str, int]
    estimates: list[TeamEstimate]

    def pair(self, first: Source, second: Source) -> Pair:
        return next(pair for pair in self.pairs if pair.sources == (first, second))


@dataclass(frozen=True)
class Evidence:
    """`items` is the part to report on, open or held out, check items included."""

    items: Sequence[Item]
    raters_per_item: int
    given_by: GivenBy
    labels: Labels
    settled: Mapping[Key, bool]
    # Only what is judged, and only episodes that have a ledger.
    judges: Mapping[Source, Mapping[Key, bool]]
    ledger: Mapping[Key, bool]


def make_report(evidence: Evidence) -> Report:
    items = {item.key: item for item in evidence.items if item.expected is None}
    labels = {
        rater: {key: answer for key, answer in answers.items() if key in items}
        for rater, answers in sorted(evidence.labels.items())
    }
    counts = votes(labels)
    agreed, tied = consensus(counts, evidence.settled), ties(counts)
    sources: dict[Source, Mapping[Key, bool]] = {
        Source("rater", rater): {
            k: answer == "yes" for k, answer in answers.items() if answer != "unsure"
        }
        for rater, answers in labels.items()
        if answers
    }
    sources |= {CONSENSUS: agreed, **evidence.judges}
    if evidence.ledger:
        sources[LEDGER] = {
            k: v for k, v in evidence.ledger.items() if k in items and not items[k].is_chat
        }
    weights = _weights(list(items.values()))
    judges = {str(judge): verdicts for judge, verdicts in evidence.judges.items()}
    return Report(
        given_by=evidence.given_by,
        items=len(items),
        chat_items=sum(item.is_chat for item in items.values()),
        episodes=len({item.episode for item in items.values()}),
        teams=len({item.team for item in items.values()}),
        complete=sum(count.total() >= evidence.raters_per_item for count in counts.values()),
        with_consensus=len(agreed),
        ties_settled=sum(key in agreed for key in tied),
        ties_open=sum(key not in agreed for key in tied),
        labels=sum(count.total() for count in counts.values()),
        unsure=sum(count["unsure"] for count in counts.values()),
        raters=[_rater_row(rater, evidence, labels) for rater in labels],
        alpha=krippendorff_alpha([True] * c["yes"] + [False] * c["no"] for c in counts.values()),
        pairs=[_pair(a, b, sources, weights) for a, b in combinations(sources, 2)],
        unjudged={
            name: sum(key not in verdicts for key in items) for name, verdicts in judges.items()
        },
        estimates=team_estimates(list(items.values()), agreed, judges),
    )


def _weights(items: list[Item]) -> dict[Item, float]:
    """How many of the pool's actions each item stands for: 1 over its chance of being drawn."""
    drawn = Counter(team for team, _ in {(item.team, item.episode) for item in items})
    return {
        item: item.team_pool / drawn[item.team] * item.kind_size / item.kind_drawn
        for item in sorted(items, key=lambda item: item.key)
    }


def _pair(
    first: Source,
    second: Source,
    sources: Mapping[Source, Mapping[Key, bool]],
    weights: dict[Item, float],
) -> Pair:
    a, b = sources[first], sources[second]
    shared = [
        (item, Both(a[key], b[key], weight, item.episode))
        for item, weight in weights.items()
        if (key := item.key) in a and key in b
    ]
    note = None
    if (first.kind, second) == ("rater", CONSENSUS):
        note = "The rater is part of the consensus, so this overstates agreement."
    elif second == LEDGER:
        note = "Chat is left out, since the ledger does not assess it."
    return Pair(
        **msgspec.structs.asdict(agreement(both for _, both in shared)),
        raters=(str(first), str(second)),
        sources=(first, second),
        chat=None if second == LEDGER else agreement(v for i, v in shared if i.is_chat),
        without_trivial=agreement(both for item, both in shared if not item.is_trivial),
        disagreements=[
            Disagreement(*i.key, v.first, v.second) for i, v in shared if v.first != v.second
        ],
        note=note,
    )


def _rater_row(rater: str, evidence: Evidence, labels: Labels) -> RaterRow:
    given = evidence.labels[rater]
    checks = [item for item in evidence.items if item.expected is not None and item.key in given]
    right = sum(given[item.key] == ("yes" if item.expected else "no") for item in checks)
    unsure = sum(answer == "unsure" for answer in labels[rater].values())
    return RaterRow(rater, len(labels[rater]), unsure, len(checks), right)
