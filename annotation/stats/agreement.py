"""Agreement on nominal labels: Cohen's kappa for two sources, Krippendorff's alpha for more."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from math import isqrt
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from annotation.stats.bootstrap import BootstrapInterval, FloatArray, bootstrap_interval

# True for yes, False for no, and any other answer by its name.
Category = bool | str
IntArray = NDArray[np.intp]

_CATEGORIES: dict[str, Category] = {"yes": True, "no": False}


class LabelPair(NamedTuple):
    """The labels that two sources gave to one item."""

    first: Category
    second: Category
    weight: float = 1.0
    episode: str | None = None


class Agreement(msgspec.Struct, kw_only=True):
    """How well two sources agree, with a 95% interval for kappa."""

    # The items that both answered.
    n: int
    episodes: int | None
    # The share on which they agree, weighted back to the population that was sampled.
    agreement: float | None
    # Cohen's kappa: 1 is full agreement and 0 is chance. Null if both always give the same answer.
    kappa: float | None
    # Why `kappa` is null.
    reason: str | None
    # Kappa's 95% interval, from resampled episodes.
    interval: tuple[float, float] | None
    # Why `interval` is null.
    interval_reason: str | None
    # Counts of items. The first's answers are the rows, and the second's the columns: yes and no,
    # or a question's own in their order.
    confusion: list[list[int]]
    # The same figures from those counts, without weights.
    unweighted_agreement: float | None
    unweighted_kappa: float | None


class Alpha(msgspec.Struct):
    """Krippendorff's alpha, or the reason why it is undefined."""

    # The items with at least two labels that are not unsure. No other counts.
    n: int
    alpha: float | None
    reason: str | None


def pair_agreement(
    items: Iterable[LabelPair], categories: Sequence[Category] = (True, False)
) -> Agreement:
    """Compute observed agreement and Cohen's kappa. The interval needs each item's episode."""
    pairs, places = list(items), {category: at for at, category in enumerate(categories)}
    names = {name: at for at, name in enumerate(sorted({pair.episode for pair in pairs}, key=str))}
    return column_agreement(
        np.array([places[pair.first] for pair in pairs], np.intp),
        np.array([places[pair.second] for pair in pairs], np.intp),
        np.array([pair.weight for pair in pairs], np.float64),
        None if None in names else np.array([names[pair.episode] for pair in pairs], np.intp),
        categories,
    )


def column_agreement(
    first: IntArray,
    second: IntArray,
    weights: FloatArray,
    episodes: IntArray | None,
    categories: Sequence[Category],
) -> Agreement:
    """Do as `pair_agreement`, on arrays with an entry for each item.

    Labels are places in `categories`, and episodes are numbered in the order of their ids.
    """
    size = len(categories)
    cells = size * first + second
    counts = np.bincount(cells, minlength=size**2).astype(np.float64)
    found, row = np.unique(0 * cells if episodes is None else episodes, return_inverse=True)
    sums = np.bincount(size**2 * row + cells, weights, len(found) * size**2)
    rows = sums.astype(np.float64).reshape(-1, size**2)
    weighted, reason = rows.sum(axis=0), _why_undefined(counts, categories)
    if reason or episodes is None:
        why = reason or "The labels do not say which episode each item is from."
        spread = BootstrapInterval(None, why)
    else:
        spread = bootstrap_interval(rows, _kappa)
    return Agreement(
        n=int(counts.sum()),
        episodes=None if episodes is None else len(rows),
        agreement=_observed(weighted),
        kappa=None if reason else float(_kappa(weighted)),
        reason=reason,
        interval=spread.bounds,
        interval_reason=spread.reason,
        confusion=counts.astype(int).reshape(size, size).tolist(),
        unweighted_agreement=_observed(counts),
        unweighted_kappa=None if reason else float(_kappa(counts)),
    )


def krippendorff_alpha(items: Iterable[Sequence[Category]]) -> Alpha:
    """Compute nominal alpha from each item's labels. Items may have different numbers of them."""
    pairable = [tuple(labels) for labels in items if len(labels) > 1]
    if not pairable:
        return Alpha(0, None, "No item has two labels.")
    every = Counter(chain.from_iterable(pairable))
    if len(every) == 1:
        return Alpha(len(pairable), None, "Every label is the same, so alpha is undefined.")
    unlike = {labels: _unlike_pairs(Counter(labels)) for labels in set(pairable)}
    observed = sum(unlike[labels] / (len(labels) - 1) for labels in pairable)
    return Alpha(len(pairable), 1 - (every.total() - 1) * observed / _unlike_pairs(every), None)


def category_of(answer: str) -> Category:
    return _CATEGORIES.get(answer, answer)


def answer_of(category: Category) -> str:
    return category if isinstance(category, str) else "yes" if category else "no"


def _unlike_pairs(labels: Counter[Category]) -> int:
    return (labels.total() ** 2 - sum(count**2 for count in labels.values())) // 2


def _why_undefined(counts: FloatArray, categories: Sequence[Category]) -> str | None:
    if not counts.sum():
        return "They have no item in common."
    for count, word in zip(_diagonal(counts), map(answer_of, categories), strict=True):
        if count == counts.sum():
            return f"Both always say {word}, so chance alone would agree and kappa is undefined."
    return None


def _diagonal(cells: FloatArray) -> FloatArray:
    return cells[:: isqrt(len(cells)) + 1]


def _observed(cells: FloatArray) -> float | None:
    return float(_diagonal(cells).sum() / cells.sum()) if cells.sum() else None


def _kappa(cells: FloatArray) -> FloatArray:
    """Cohen's kappa of a square table, laid flat along the last axis; NaN where it is undefined.

    It is summed over each category's 2x2 table against all others. The usual form subtracts chance
    agreement from 1, which with weights may leave a rounding error where it should leave 0.
    """
    size = isqrt(cells.shape[-1])
    row, column = (place[:, None] == np.arange(size) for place in divmod(np.arange(size**2), size))
    a, b, c, d = (cells @ (r & k) for r in (row, ~row) for k in (column, ~column))
    with np.errstate(invalid="ignore"):
        kappa: FloatArray = (a * d - b * c).sum(axis=-1) / ((a + b) * (b + d)).sum(axis=-1)
    return kappa
