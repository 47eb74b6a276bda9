"""How well the raters in a label file agree. People and models are never pooled."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

import msgspec

from annotation.labelfiles.rows import FileLabel, LabelFile, quoted
from annotation.questions import YES_OR_NO
from annotation.stats import LabelPair, krippendorff_alpha, pair_agreement
from annotation.study import GivenBy
from engine.errors import InputError

MAX_RATERS = 200
UNSURE = "An unsure label is an abstention: its item is left out of that rater's pairs and alpha."
UNWEIGHTED = (
    "These figures are unweighted, so they can differ from a study's report, which weights each "
    "action by its chance of being sampled."
)

_GivenBy = GivenBy | None


class RaterPair(msgspec.Struct, kw_only=True):
    """The agreement of two raters."""

    raters: tuple[str, str]
    given_by: _GivenBy
    # The items on which neither was unsure.
    n: int
    agreement: float | None
    # Cohen's kappa, or null with its `reason`.
    kappa: float | None
    reason: str | None
    # Kappa's 95% interval, or null with its `interval_reason`.
    interval: tuple[float, float] | None
    interval_reason: str | None
    episodes: int | None
    # The first's answers are the rows, and the second's the columns.
    confusion: list[list[int]]
    # Items that both labelled, left out because either was unsure.
    unsure: int


class RaterGroup(msgspec.Struct, kw_only=True):
    """The people, the models, or the raters of whom the file does not say which they are."""

    given_by: _GivenBy
    raters: list[str]
    labels: int
    unsure: int
    # The items with two labels that are not unsure, which alpha rests on.
    n: int
    # Krippendorff's alpha, or null with its `reason`.
    alpha: float | None
    reason: str | None


class LabelFileSummary(msgspec.Struct, kw_only=True):
    """The agreement of every two raters, and alpha for each group of raters."""

    pairs: list[RaterPair]
    groups: list[RaterGroup]
    # How many labels were empty.
    empty: int
    unsure_treatment: str = UNSURE
    weighting: str = UNWEIGHTED
    # All that was left out, or read in one of several possible ways.
    notes: list[str]


def summarise_labels(file: LabelFile, answers: Sequence[str] = YES_OR_NO) -> LabelFileSummary:
    """Compute the agreement in a label file, leaving out check items and settled ties."""
    groups: defaultdict[_GivenBy, dict[str, dict[str, FileLabel]]] = defaultdict(dict)
    rows = [row for row in file.rows if row.kind not in ("check", "settlement")]
    for row in sorted(rows, key=lambda row: (row.given_by != "person", row.rater)):
        groups[row.given_by].setdefault(row.rater, {})[row.item] = row
    if (raters := sum(map(len, groups.values()))) > MAX_RATERS:
        raise InputError(
            f"The file names {raters:,} raters, and the limit is {MAX_RATERS}. "
            "Check that its item and rater columns are not swapped."
        )
    notes = list(file.notes)
    if aside := len(file.rows) - len(rows):
        notes.append(f"Labels of check items and settled ties, left out: {aside:,}.")
    if alone := [item for item, n in Counter(row.item for row in rows).items() if n == 1]:
        notes.append(f"Items with one label, in no pair: {len(alone):,}, as {quoted(alone[0])}.")
    if len(versions := sorted({row.guideline for row in rows if row.guideline})) > 1:
        some = ", ".join(map(quoted, versions[:5]))
        notes.append(f"The figures mix labels from {len(versions):,} guideline versions: {some}.")
    if len(groups) > 1:
        notes.append("People and models are reported apart: no pair or alpha mixes them.")
    return LabelFileSummary(
        pairs=[
            _pair(given_by, (first, second), group[first], group[second], answers)
            for given_by, group in groups.items()
            for first, second in combinations(group, 2)
        ],
        groups=[_group(given_by, group) for given_by, group in groups.items()],
        empty=file.empty,
        notes=notes,
    )


def _pair(
    given_by: _GivenBy,
    raters: tuple[str, str],
    a: dict[str, FileLabel],
    b: dict[str, FileLabel],
    answers: Sequence[str],
) -> RaterPair:
    shared = [(row, b[item]) for item, row in a.items() if item in b]
    found = pair_agreement(
        (
            LabelPair(x.label, y.label, episode=x.episode)
            for x, y in shared
            if "unsure" not in (x.label, y.label)
        ),
        answers,
    )
    only_unsure = shared and not found.n
    why = "One of them is unsure of every item that they share." if only_unsure else None
    return RaterPair(
        raters=raters,
        given_by=given_by,
        n=found.n,
        agreement=found.agreement,
        kappa=found.kappa,
        reason=why or found.reason,
        interval=found.interval,
        interval_reason=why or found.interval_reason,
        episodes=found.episodes,
        confusion=found.confusion,
        unsure=len(shared) - found.n,
    )


def _group(given_by: _GivenBy, raters: dict[str, dict[str, FileLabel]]) -> RaterGroup:
    rows = [row for own in raters.values() for row in own.values()]
    items: defaultdict[str, list[str]] = defaultdict(list)
    for row in rows:
        if row.label != "unsure":
            items[row.item].append(row.label)
    found = krippendorff_alpha(items[item] for item in sorted(items))
    return RaterGroup(
        given_by=given_by,
        raters=list(raters),
        labels=len(rows),
        unsure=sum(row.label == "unsure" for row in rows),
        n=found.n,
        alpha=found.alpha,
        reason=found.reason,
    )
