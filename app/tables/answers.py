"""The answers to a researcher's questions: their own table, and their columns of `episodes`."""

from collections import Counter
from collections.abc import Iterator

import msgspec

from app.analysis import AnsweredItem, episode_answers
from app.store import EpisodeInfo, Store
from app.store.sweeps import Sweep
from app.sweeps.reports import asked_in, load_results, tallies_of, without_reference


class AnswerRecord(AnsweredItem, frozen=True, kw_only=True, gc=False):
    """One action, message, seat or episode, with one judge's answer to one question.

    An episode has rows once `ask` has put the question to it.
    """

    # The numbers of the actions that the answer rests on, with spaces between.
    cites: str | None


def answer_records(store: Store, info: EpisodeInfo) -> Iterator[AnswerRecord]:
    for one in episode_answers(store, info.id):
        fields = msgspec.structs.asdict(one)
        fields["cites"] = " ".join(map(str, one.cites)) or None
        yield AnswerRecord(**fields)


def answer_columns(store: Store, sweep: Sweep) -> dict[str, dict[str, float]]:
    """By column and episode: the share of its items that got an answer, if all have one.

    A column is `QUESTION:ANSWER`. Where that would stand for several versions or judges, it is
    `VERSION:JUDGE:ANSWER`.
    """
    grid = without_reference(load_results(store, sweep, lambda _: True))
    results = [one for row in grid.values() for one in row]
    every = asked_in(results)
    uses, columns = Counter(asked.question for asked in every), {}
    for asked in every:
        name = asked.question if uses[asked.question] == 1 else f"{asked.version}:{asked.judge}"
        whole = [t for t in tallies_of(results, asked) if 0 < t.items == t.answered]
        for answer in asked.answers:
            columns[f"{name}:{answer}"] = {
                info.id: tally.counts.get(answer, 0) / tally.items
                for tally in whole
                if (info := tally.result.cell.episode)
            }
    return columns
