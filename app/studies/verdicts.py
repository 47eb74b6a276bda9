"""What judges and the ledger say of a study's items.

To read a log costs far more than to read its labels, so each is read only if one of its items is
asked for, and once for all sources.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache

from annotation.cce.ledger import ledger_chain
from annotation.judge.trace import by_definition
from annotation.study.consensus import ItemKey
from annotation.study.report import LEDGER, LabelSource
from annotation.study.sampling import SampleItem
from app.analysis.queries import load_record, own_verdicts
from app.store import Store

# Stands for what no judge is asked about, since it holds by definition.
UNASKED = LabelSource("ledger", "by definition")

# By action, for one source and one episode.
_Said = dict[int, bool]


def verdicts_on(
    store: Store, items: Iterable[SampleItem], judges: list[LabelSource]
) -> dict[LabelSource, Mapping[ItemKey, bool]]:
    """By judge, and for `LEDGER` and `UNASKED`. What is unjudged, or has no ledger, is left out."""
    actions: defaultdict[str, list[int]] = defaultdict(list)
    for item in items:
        actions[item.episode].append(item.action)

    @cache
    def read(episode: str) -> dict[LabelSource, _Said]:
        record, numbers = load_record(store, episode), actions[episode]
        found = {LEDGER: {}, UNASKED: by_definition(record)}
        if record.has_ledger:
            chain = ledger_chain(record)
            found[LEDGER] = {number: number in chain for number in numbers}
        for judge in judges:
            found[judge] = own_verdicts(store, episode, record, judge.name, str(judge.guideline))
        return {
            source: {n: said[n] for n in numbers if n in said} for source, said in found.items()
        }

    return {source: _Verdicts(source, actions, read) for source in (*judges, LEDGER, UNASKED)}


class _Verdicts(Mapping[ItemKey, bool]):
    def __init__(
        self,
        source: LabelSource,
        episodes: Iterable[str],
        read: Callable[[str], dict[LabelSource, _Said]],
    ) -> None:
        self._source, self._episodes, self._read = source, dict.fromkeys(episodes), read

    def __getitem__(self, key: ItemKey) -> bool:
        episode, action = key
        if episode not in self._episodes:
            raise KeyError(key)
        return self._read(episode)[self._source][action]

    def __iter__(self) -> Iterator[ItemKey]:
        return ((id_, n) for id_ in self._episodes for n in self._read(id_)[self._source])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        """Its length would read every log."""
        return any(True for _ in self)
