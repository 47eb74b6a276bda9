"""Krippendorff's alpha for yes-or-no labels, from any number of raters, with gaps."""

from collections.abc import Iterable, Sequence

import msgspec


class Alpha(msgspec.Struct):
    # The items with at least two labels; no other counts.
    n: int
    alpha: float | None
    reason: str | None


def krippendorff_alpha(items: Iterable[Sequence[bool]]) -> Alpha:
    pairable = [(sum(labels), len(labels) - sum(labels)) for labels in items if len(labels) > 1]
    if not pairable:
        return Alpha(0, None, "No item has two labels.")
    yes, no = (sum(side) for side in zip(*pairable, strict=True))
    if not yes or not no:
        return Alpha(len(pairable), None, "Every label is the same, so alpha is undefined.")
    observed = sum(y * n / (y + n - 1) for y, n in pairable)
    return Alpha(len(pairable), 1 - (yes + no - 1) * observed / (yes * no), None)
