"""Agreement on yes-or-no labels: Cohen's kappa for two sources, Krippendorff's alpha for more."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from annotation.stats.bootstrap import BootstrapInterval, FloatArray, bootstrap_interval


class LabelPair(NamedTuple):
    """The labels that two sources gave to one item."""

    first: bool
    second: bool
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
    # Counts of items. The first's yes and no are the rows, and the second's the columns.
    confusion: list[list[int]]
    # The same figures from those counts, without weights.
    unweighted_agreement: float | None
    unweighted_kappa: float | None


class Alpha(msgspec.Struct):
    """Krippendorff's alpha, or the reason why it is undefined."""

    # The items with at least two labels of yes or no. No other counts.
    n: int
    alpha: float | None
    reason: str | None


def pair_agreement(items: Iterable[LabelPair]) -> Agreement:
    """Compute observed agreement and Cohen's kappa. The interval needs each item's episode."""
    tally, by_episode = [0.0] * 4, defaultdict[str | None, list[float]](lambda: [0.0] * 4)
    for item in items:
        cell = 2 * (not item.first) + (not item.second)
        tally[cell] += 1
        by_episode[item.episode][cell] += item.weight
    counts = np.array(tally)
    rows = np.array([by_episode[key] for key in sorted(by_episode, key=str)]).reshape(-1, 4)
    weighted, reason = rows.sum(axis=0), _why_undefined(counts)
    if reason or None in by_episode:
        why = reason or "The labels do not say which episode each item is from."
        spread = BootstrapInterval(None, why)
    else:
        spread = bootstrap_interval(rows, _kappa)
    return Agreement(
        n=int(counts.sum()),
        episodes=None if None in by_episode else len(by_episode),
        agreement=_observed(weighted),
        kappa=None if reason else float(_kappa(weighted)),
        reason=reason,
        interval=spread.bounds,
        interval_reason=spread.reason,
        confusion=counts.astype(int).reshape(2, 2).tolist(),
        unweighted_agreement=_observed(counts),
        unweighted_kappa=None if reason else float(_kappa(counts)),
    )


def krippendorff_alpha(items: Iterable[Sequence[bool]]) -> Alpha:
    """Compute alpha from each item's labels. Items may have different numbers of labels."""
    pairable = [(sum(labels), len(labels) - sum(labels)) for labels in items if len(labels) > 1]
    if not pairable:
        return Alpha(0, None, "No item has two labels.")
    yes, no = (sum(side) for side in zip(*pairable, strict=True))
    if not yes or not no:
        return Alpha(len(pairable), None, "Every label is the same, so alpha is undefined.")
    observed = sum(y * n / (y + n - 1) for y, n in pairable)
    return Alpha(len(pairable), 1 - (yes + no - 1) * observed / (yes * no), None)


def _why_undefined(counts: FloatArray) -> str | None:
    if not counts.sum():
        return "They have no item in common."
    for cell, word in ((0, "yes"), (3, "no")):
        if counts[cell] == counts.sum():
            return f"Both always say {word}, so chance alone would agree and kappa is undefined."
    return None


def _observed(cells: FloatArray) -> float | None:
    return float((cells[0] + cells[3]) / cells.sum()) if cells.sum() else None


def _kappa(cells: FloatArray) -> FloatArray:
    """Cohen's kappa of a 2x2 table, laid flat along the last axis; NaN where it is undefined."""
    a, b, c, d = np.moveaxis(cells, -1, 0)
    with np.errstate(invalid="ignore"):
        kappa: FloatArray = 2 * (a * d - b * c) / ((a + b) * (b + d) + (a + c) * (c + d))
    return kappa
