"""How often judges gave each answer to a researcher's questions, and the answers behind a rate."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import msgspec

from annotation.stats import Clusters, share_interval
from app.analysis import Asked, item_count
from app.sweeps.reports.load import CellResult, ResultsByRow
from app.sweeps.reports.means import MeanEstimate, is_enough


class AnswerRate(msgspec.Struct, frozen=True, kw_only=True):
    """How often a judge gave one answer to a question about a row's episodes. It is not CCE.

    Each rate is a share of the answered items: actions, messages, seats or episodes. Its `known`
    and `total` count those items, and its interval is clustered by task.
    """

    # The question's name.
    question: str
    # The name and a hash of its words. An edited question has another.
    version: str
    text: str
    unit: str
    judge: str
    team: str
    condition: str
    answer: str
    rate: MeanEstimate
    in_wins: MeanEstimate
    in_losses: MeanEstimate
    # How many of the row's items were answered from an episode that the judge read in parts.
    read_in_parts: int


class EpisodeTally(NamedTuple):
    """One judge's answers to one question in one scored episode."""

    result: CellResult
    items: int
    counts: dict[str, int]
    in_parts: int

    @property
    def answered(self) -> int:
        return sum(self.counts.values())


def asked_in(results: Iterable[CellResult]) -> list[Asked]:
    """Each question and judge that any of these episodes was put to."""
    return sorted({own.asked for one in results if one.digest for own in one.digest.answers})


def tallies_of(results: Iterable[CellResult], asked: Asked) -> Iterator[EpisodeTally]:
    """Yield a tally for each scored episode, even one that has not been asked."""
    for one in results:
        if one.cell.episode and one.success is not None:
            stored = one.digest.answers if one.digest else ()
            own = next((counts for counts in stored if counts.asked == asked), None)
            items = item_count(one.cell.episode, asked.unit)
            yield EpisodeTally(one, items, own.counts if own else {}, own.in_parts if own else 0)


def answer_rates(grid: ResultsByRow) -> list[AnswerRate]:
    """A rate for each question, judge, row and answer."""
    rates = []
    for asked in asked_in(one for results in grid.values() for one in results):
        for key, results in grid.items():
            tallies = list(tallies_of(results, asked))
            rates += [
                AnswerRate(
                    question=asked.question,
                    version=asked.version,
                    text=asked.text,
                    unit=asked.unit,
                    judge=asked.judge,
                    team=key.team,
                    condition=key.condition,
                    answer=answer,
                    rate=_rate(tallies, answer),
                    in_wins=_rate([t for t in tallies if t.result.success], answer),
                    in_losses=_rate([t for t in tallies if not t.result.success], answer),
                    read_in_parts=sum(tally.in_parts for tally in tallies),
                )
                for answer in asked.answers
            ]
    return rates


def _rate(tallies: Sequence[EpisodeTally], answer: str) -> MeanEstimate:
    """Do as `share_of` would with a sample for each item, of which there can be millions."""
    known, total = sum(t.answered for t in tallies), sum(t.items for t in tallies)
    figure = MeanEstimate(known=known, total=total)
    if not total:
        return figure
    given = sum(tally.counts.get(answer, 0) for tally in tallies)
    worst, best = given / total, (given + total - known) / total
    figure = msgspec.structs.replace(figure, worst=worst, best=best)
    if not is_enough(figure):
        return figure
    low, high = share_interval(
        Clusters.of(
            (t.result.cluster, t.counts.get(answer, 0) / t.answered, t.answered)
            for t in tallies
            if t.answered
        )
    )
    return msgspec.structs.replace(figure, value=given / known, low=low, high=high)
