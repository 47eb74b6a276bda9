"""The raters' consensus on each item, which is their most frequent answer. `unsure` abstains."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from annotation.questions import UNSURE
from annotation.stats import Category, category_of

# `yes`, `no` or an answer to the study's own question; or `unsure`.
Answer = str
# An episode's id and the number of an action, or of another item: see `items_of`.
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


def votes_in(count: Counter[Answer]) -> list[Category]:
    """An item's labels, without the abstentions."""
    return [category_of(answer) for answer in count.elements() if answer != UNSURE]


def is_tie(count: Counter[Answer]) -> bool:
    return len(_most_frequent(count)) > 1


def ties(counts: Votes) -> list[ItemKey]:
    return [key for key, count in counts.items() if is_tie(count)]


def open_ties(counts: Votes, settled: Mapping[ItemKey, Category]) -> set[ItemKey]:
    """The owner settles these blind, so no verdict of a judge or the ledger is shown on them."""
    return {key for key in ties(counts) if key not in settled}


def find_consensus(counts: Votes, settled: Mapping[ItemKey, Category]) -> dict[ItemKey, Category]:
    """Each item's most frequent answer. `settled` is the owner's, and counts only for a tie."""
    leading = {key: _most_frequent(count) for key, count in counts.items()}
    agreed = {key: category_of(most[0]) for key, most in leading.items() if len(most) == 1}
    tied = (key for key, most in leading.items() if len(most) > 1)
    return agreed | {key: settled[key] for key in tied if key in settled}


def _most_frequent(count: Counter[Answer]) -> list[Answer]:
    votes = {answer: number for answer, number in count.items() if number and answer != UNSURE}
    most = max(votes.values(), default=0)
    return [answer for answer, number in votes.items() if number == most]
