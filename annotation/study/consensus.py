"""The raters' consensus on each item, by majority vote. `unsure` is an abstention."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Literal

Answer = Literal["yes", "no", "unsure"]
# An episode's id and an action's number.
ItemKey = tuple[str, int]
# By rater: its latest answer on each item.
Labels = Mapping[str, Mapping[ItemKey, Answer]]
# By item: how many raters gave each answer.
Votes = Mapping[ItemKey, Counter[Answer]]


def count_votes(labels: Labels) -> Votes:
    found: defaultdict[ItemKey, Counter[Answer]] = defaultdict(Counter)
    for answers in labels.values():
        for key, answer in answers.items():
            found[key][answer] += 1
    return dict(found)


def is_tie(count: Counter[Answer]) -> bool:
    return count["yes"] == count["no"] > 0


def ties(counts: Votes) -> list[ItemKey]:
    return [key for key, count in counts.items() if is_tie(count)]


def find_consensus(counts: Votes, settled: Mapping[ItemKey, bool]) -> dict[ItemKey, bool]:
    """The majority answer on each item. `settled` is the owner's, and counts only for a tie."""
    majority = {key: c["yes"] > c["no"] for key, c in counts.items() if c["yes"] != c["no"]}
    return majority | {key: settled[key] for key in ties(counts) if key in settled}
