"""A study's figures: agreement between sources of labels, and each team's estimated CCE.

A report uses the labels of people or of models, never both.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from statistics import fmean, mean
from typing import Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from annotation.questions import YES_OR_NO, Unit
from annotation.stats import (
    Agreement,
    Alpha,
    Category,
    bootstrap_interval,
    category_of,
    column_agreement,
    krippendorff_alpha,
)
from annotation.study.consensus import (
    ItemKey,
    Labels,
    count_votes,
    find_consensus,
    open_ties,
    ties,
    votes_in,
)
from annotation.study.sampling import SampleItem

GivenBy = Literal["person", "model"]


class LabelSource(msgspec.Struct, frozen=True):
    """Where labels come from: a rater, the consensus, a judge or the ledger."""

    kind: Literal["rater", "consensus", "judge", "ledger"]
    name: str
    guideline: str | None = None

    @property
    def gives_verdicts(self) -> bool:
        return self.kind in ("judge", "ledger")

    def __str__(self) -> str:
        return f"{self.name} ({self.guideline})" if self.guideline else self.name


CONSENSUS, LEDGER = LabelSource("consensus", "consensus"), LabelSource("ledger", "ledger")


class Disagreement(msgspec.Struct):
    """An item on which two sources differ, with both answers."""

    episode: str
    # In a study of seats, the seat's place from 0. In one of episodes, 0.
    action: int
    # True for yes, false for no, and any other answer by its name.
    first: Category
    second: Category
    # The owner has yet to settle it, and should not open its replay, which shows the verdicts.
    open_tie: bool


class SourcePair(Agreement, kw_only=True):
    """The agreement of two sources, overall and on subsets of the items."""

    raters: tuple[str, str]
    sources: tuple[LabelSource, LabelSource]
    # The same figures on chat alone. Null with the ledger, which does not assess chat.
    chat: Agreement | None
    # The same without success actions, refused actions, `sleep` and `complete`, which are easy to
    # agree on.
    without_trivial: Agreement
    # Kish's effective sample size: how many items of equal weight would be worth as much.
    effective_n: float
    # The heaviest item's share of all the weight.
    largest_weight: float
    # Open one at `/episodes/EPISODE/replay?action=N`. With a judge or the ledger, open ties are
    # not listed, though the figures count them.
    disagreements: list[Disagreement]
    note: str | None
    # One of the two is a judge that lacks a verdict on some item. Do not quote its figures.
    unfinished: bool

    @property
    def has_uneven_weights(self) -> bool:
        """Whether the weights halve the sample, or one item has a tenth and twice its share."""
        return self.effective_n < self.n / 2 or self.largest_weight > max(0.1, 2 / (self.n or 1))


class RaterCounts(msgspec.Struct):
    """How many labels a rater gave, and how many check items it got right."""

    name: str
    labels: int
    unsure: int
    checks: int
    checks_right: int


class ShareEstimate(msgspec.Struct):
    """A mean over the episodes in which both chat and other actions have a label."""

    value: float | None
    episodes: int
    interval: tuple[float, float] | None
    interval_reason: str | None


class TeamCce(msgspec.Struct):
    """The raters' estimate of a team's CCE on its successes, and each judge's bias against it."""

    team: str
    # Its successful episodes in the sample.
    episodes: int
    # The mean share of actions that the consensus says contributed.
    raters_cce: ShareEstimate
    # For each finished judge: its share less the raters', on the same actions. Success actions
    # count as yes, as in CCE. Above 0, the judge overstates CCE.
    bias: dict[str, ShareEstimate]


class AgreementReport(msgspec.Struct, kw_only=True):
    """Every figure of one part of a study."""

    given_by: GivenBy
    # What an item is: `action`, or for a question also `message`, `seat` or `episode`.
    unit: Unit
    # In the order of the confusion matrices.
    answers: tuple[str, ...]
    items: int
    chat_items: int
    episodes: int
    teams: int
    # The episodes of those teams that could have been drawn.
    pool_episodes: int
    # The items with as many labels as the study asks for.
    complete: int
    with_consensus: int
    ties_settled: int
    ties_open: int
    labels: int
    unsure: int
    raters: list[RaterCounts]
    # Krippendorff's alpha among all raters.
    alpha: Alpha
    # Each pair among raters, consensus, judges and ledger, on the actions that both answered.
    pairs: list[SourcePair]
    # The items that no judge is asked about. They are in no judge's pairs.
    unasked: int
    # Those of them that have a consensus.
    unasked_with_consensus: int
    # By judge: the other items on which it has no verdict. With any, it is unfinished.
    unjudged: dict[str, int]
    estimates: list[TeamCce]

    def pair(self, first: LabelSource, second: LabelSource) -> SourcePair:
        return next(pair for pair in self.pairs if pair.sources == (first, second))


@dataclass(frozen=True)
class StudyData:
    """The input of a report. `items` is the open or the held-out part, with its check items."""

    items: Sequence[SampleItem]
    raters_per_item: int
    given_by: GivenBy
    labels: Labels
    settled: Mapping[ItemKey, Category]
    # Only each judge's own verdicts, and only episodes that have a ledger.
    judges: Mapping[LabelSource, Mapping[ItemKey, Category]]
    ledger: Mapping[ItemKey, Category]
    # What holds by definition: a success action is a yes, and all of a loss with no progress a no.
    unasked: Mapping[ItemKey, Category] = field(default_factory=dict)
    # Those that were asked another question than the paper's, so that they give no CCE. The
    # consensus stands for the raters.
    other_question: Collection[LabelSource] = ()
    unit: Unit = "action"
    answers: tuple[str, ...] = YES_OR_NO


def agreement_report(data: StudyData) -> AgreementReport:
    items = {item.key: item for item in data.items if item.expected is None}
    labels = {
        rater: {key: answer for key, answer in answers.items() if key in items}
        for rater, answers in sorted(data.labels.items())
    }
    counts = count_votes(labels)
    agreed, tied = find_consensus(counts, data.settled), ties(counts)
    sources: dict[LabelSource, Mapping[ItemKey, Category]] = {
        LabelSource("rater", rater): {
            k: category_of(a) for k, a in answers.items() if a != "unsure"
        }
        for rater, answers in labels.items()
        if answers
    }
    sources |= {CONSENSUS: agreed, **data.judges}
    if data.ledger:
        assessed = {key for key, item in items.items() if not item.is_chat}
        sources[LEDGER] = {key: said for key, said in data.ledger.items() if key in assessed}
    table = _LabelTable(list(items.values()), sources, data.answers)
    blind = open_ties(counts, data.settled)
    unasked = {key: data.unasked[key] for key in items if key in data.unasked}
    unjudged = {
        judge: sum(key not in verdicts and key not in unasked for key in items)
        for judge, verdicts in data.judges.items()
    }
    # Judged CCE counts the success actions, so its bias does too.
    judged_cce = {
        str(judge): {} if unjudged[judge] or judge in data.other_question else {**v, **unasked}
        for judge, v in data.judges.items()
    }
    has_cce = CONSENSUS not in data.other_question
    return AgreementReport(
        given_by=data.given_by,
        unit=data.unit,
        answers=data.answers,
        items=len(items),
        chat_items=sum(item.is_chat for item in items.values()),
        episodes=len({item.episode for item in items.values()}),
        teams=len({item.team for item in items.values()}),
        pool_episodes=sum({item.team: item.team_pool for item in items.values()}.values()),
        complete=sum(count.total() >= data.raters_per_item for count in counts.values()),
        with_consensus=len(agreed),
        ties_settled=sum(key in agreed for key in tied),
        ties_open=len(blind),
        labels=sum(count.total() for count in counts.values()),
        unsure=sum(count["unsure"] for count in counts.values()),
        raters=[_rater_row(rater, data, labels) for rater in labels],
        alpha=krippendorff_alpha(map(votes_in, counts.values())),
        pairs=[_pair(a, b, table, unjudged, blind) for a, b in combinations(sources, 2)],
        unasked=len(unasked),
        unasked_with_consensus=sum(key in agreed for key in unasked),
        unjudged={str(judge): count for judge, count in unjudged.items()},
        estimates=_team_estimates(list(items.values()), agreed, judged_cce) if has_cce else [],
    )


def sampling_weights(items: list[SampleItem]) -> dict[SampleItem, float]:
    """Each item's sampling weight: 1 over its chance of being drawn."""
    drawn = Counter(team for team, _ in {(item.team, item.episode) for item in items})
    return {
        item: item.team_pool / drawn[item.team] * item.kind_size / item.kind_drawn
        for item in sorted(items, key=lambda item: item.key)
    }


class _LabelTable:
    """The sampled items as arrays, with a column of labels for each source."""

    def __init__(
        self,
        items: list[SampleItem],
        sources: Mapping[LabelSource, Mapping[ItemKey, Category]],
        answers: Sequence[str],
    ) -> None:
        weights = sampling_weights(items)
        self.keys = [item.key for item in weights]
        self.weights = np.array(list(weights.values()))
        self.is_chat = np.array([item.is_chat for item in weights], bool)
        self.is_trivial = np.array([item.is_trivial for item in weights], bool)
        self._episodes = np.unique([item.episode for item in weights], return_inverse=True)[1]
        self.categories = [*map(category_of, answers)]
        # A label is its place in `categories`, or -1 where the source gave none.
        places = {category: at for at, category in enumerate(self.categories)} | {None: -1}
        self.labels = {
            source: np.array([places[said.get(key)] for key in self.keys], np.intp)
            for source, said in sources.items()
        }

    def agreement(
        self, first: LabelSource, second: LabelSource, on: NDArray[np.bool_]
    ) -> Agreement:
        a, b = self.labels[first][on], self.labels[second][on]
        return column_agreement(a, b, self.weights[on], self._episodes[on], self.categories)

    def differences(
        self, first: LabelSource, second: LabelSource, on: NDArray[np.bool_]
    ) -> Iterator[tuple[ItemKey, Category, Category]]:
        a, b = self.labels[first], self.labels[second]
        rows = np.flatnonzero(on & (a != b))
        for row, one, other in zip(rows.tolist(), a[rows].tolist(), b[rows].tolist(), strict=True):
            yield self.keys[row], self.categories[one], self.categories[other]


def _pair(
    first: LabelSource,
    second: LabelSource,
    table: _LabelTable,
    unjudged: Mapping[LabelSource, int],
    blind: Collection[ItemKey],
) -> SourcePair:
    shared = (table.labels[first] >= 0) & (table.labels[second] >= 0)
    weights = table.weights[shared]
    shares: list[float] = (weights / sum(weights.tolist())).tolist()
    note = None
    is_unfinished = bool(unjudged.get(first) or unjudged.get(second))
    if is_unfinished:
        note = "The judge is unfinished, so this covers only a part of the sample. Do not quote it."
    elif (first.kind, second) == ("rater", CONSENSUS):
        note = "The rater is part of the consensus, so this overstates agreement."
    elif second == LEDGER:
        note = "Chat is left out, since the ledger does not assess it."
    return SourcePair(
        **msgspec.structs.asdict(table.agreement(first, second, shared)),
        raters=(str(first), str(second)),
        sources=(first, second),
        chat=None if second == LEDGER else table.agreement(first, second, shared & table.is_chat),
        without_trivial=table.agreement(first, second, shared & ~table.is_trivial),
        effective_n=1 / sum(share**2 for share in shares) if shares else 0.0,
        largest_weight=max(shares, default=0.0),
        disagreements=[
            Disagreement(*key, one, other, key in blind)
            for key, one, other in table.differences(first, second, shared)
            if not (key in blind and second.gives_verdicts)
        ],
        note=note,
        unfinished=is_unfinished,
    )


def _rater_row(rater: str, data: StudyData, labels: Labels) -> RaterCounts:
    given = data.labels[rater]
    checks = [item for item in data.items if item.expected is not None and item.key in given]
    right = sum(given[item.key] == ("yes" if item.expected else "no") for item in checks)
    unsure = sum(answer == "unsure" for answer in labels[rater].values())
    return RaterCounts(rater, len(labels[rater]), unsure, len(checks), right)


def _team_estimates(
    items: Sequence[SampleItem],
    agreed: Mapping[ItemKey, Category],
    judges: Mapping[str, Mapping[ItemKey, Category]],
) -> list[TeamCce]:
    found, consensus = [], {key: int(said) for key, said in agreed.items()}
    for team in sorted({item.team for item in items if item.succeeded}):
        own = [item for item in items if item.team == team and item.succeeded]
        bias = {
            name: _estimate(own, {k: int(said[k]) - consensus[k] for k in consensus if k in said})
            for name, said in judges.items()
        }
        found.append(TeamCce(team, len({i.episode for i in own}), _estimate(own, consensus), bias))
    return found


def _estimate(items: Sequence[SampleItem], values: Mapping[ItemKey, int]) -> ShareEstimate:
    kinds = defaultdict[str, defaultdict[bool, list[SampleItem]]](lambda: defaultdict(list))
    for item in sorted(items, key=lambda item: item.key):
        if item.key in values:
            kinds[item.episode][item.is_chat].append(item)
    shares = [
        sum(kind[0].kind_size * fmean([values[i.key] for i in kind]) for kind in episode) / size
        for episode in (list(by_kind.values()) for by_kind in kinds.values())
        if (size := episode[0][0].episode_size) == sum(kind[0].kind_size for kind in episode)
    ]
    rows = np.array([[share, 1.0] for share in shares]).reshape(-1, 2)
    spread = bootstrap_interval(rows, lambda totals: totals[:, 0] / totals[:, 1])
    value = mean(shares) if shares else None
    return ShareEstimate(value, len(shares), spread.bounds, spread.reason)
