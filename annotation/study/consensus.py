"""The raters' common answer. `unsure` is an abstention."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Literal

Answer = Literal["yes", "no", "unsure"]
# An episode's id and an action's number.
Key = tuple[str, int]
# By rater: its latest answer on each item.
Labels = Mapping[str, Mapping[Key, Answer]]


def votes(labels: Labels) -> dict[Key, Counter[Answer]]:
    found: defaultdict[Key, Counter[Answer]] = defaultdict(Counter)
    for answers in labels.values():
        for key, answer in answers.items():
            found[key][answer] += 1
    return dict(found)


def is_tie(count: Counter[Answer]) -> bool:
    return count["yes"] == count["no"] > 0


def ties(labels: Labels) -> list[Key]:
    return [key for key, count in votes(labels).items() if is_tie(count)]


def consensus(labels: Labels, settled: Mapping[Key, bool]) -> dict[Key, bool]:
    """The majority. The owner's word counts only while the item is a tie."""
    counts = votes(labels).items()
    majority = {key: c["yes"] > c["no"] for key, c in counts if c["yes"] != c["no"]}
    return majority | {key: settled[key] for key, c in counts if key in settled and is_tie(c)}
