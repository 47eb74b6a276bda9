"""A study as one table, with a row an item, from which its report can be computed again."""

from collections.abc import Iterator, Mapping
from typing import Any

from annotation.stats import Category, answer_of
from annotation.study import (
    ItemKey,
    count_votes,
    find_consensus,
    is_tie,
    open_ties,
    sampling_weights,
)
from app.store import Store
from app.store.studies.records import Study
from app.studies.catalogue import find_study
from app.studies.evidence import rater_notes, study_evidence
from app.studies.item_names import item_names


def item_rows(store: Store, study: Study, given_by: str = "person") -> list[dict[str, Any]]:
    """Each item's weight, labels, consensus and verdicts. An open tie's verdicts are left empty."""
    study = find_study(store, study.id)
    parts = (False, True) if study.opened_at else (False,)
    return [row for held_out in parts for row in _part_rows(store, study, given_by, held_out)]


def _part_rows(
    store: Store, study: Study, given_by: str, held_out: bool
) -> Iterator[dict[str, Any]]:
    data = study_evidence(store, study, given_by, held_out)
    weights = sampling_weights([item for item in data.items if item.expected is None])
    sampled = {item.key for item in weights}
    counts = {key: count for key, count in count_votes(data.labels).items() if key in sampled}
    agreed, blind = find_consensus(counts, data.settled), open_ties(counts, data.settled)
    notes = rater_notes(store, study, given_by)
    with store.database.reading() as connection:
        names = item_names(connection, study.unit, (item.key for item in data.items))
    for item in sorted(data.items, key=lambda item: item.key):
        key, raters = item.key, sorted(data.labels)
        is_shown = key in sampled and key not in blind
        is_settled = key in counts and is_tie(counts[key])
        verdicts = {
            "by_definition": data.unasked,
            "ledger": {} if item.is_chat else data.ledger,
            **{f"judge:{judge}": said for judge, said in data.judges.items()},
        }
        yield {
            "item": str(names[key]),
            "episode": item.episode,
            "action": names[key].action,
            "team": item.team,
            "succeeded": item.succeeded,
            "held_out": item.held_out,
            "given_by": data.given_by,
            "kind": "sample" if key in sampled else "check",
            "expected": None if item.expected is None else answer_of(item.expected),
            "stratum": "chat" if item.is_chat else "other",
            "stratum_size": item.kind_size,
            "episode_size": item.episode_size,
            "team_pool": item.team_pool,
            "trivial": item.is_trivial,
            "weight": weights.get(item),
            "consensus": _answer(agreed, key),
            "tie": "open" if key in blind else "settled" if is_settled else None,
            **{name: _answer(said, key) if is_shown else None for name, said in verdicts.items()},
            **{f"rater:{rater}": data.labels[rater].get(key) for rater in raters},
            **{f"note:{rater}": notes.get(key, {}).get(rater) for rater in raters},
        }


def _answer(said: Mapping[ItemKey, Category], key: ItemKey) -> str | None:
    return answer_of(said[key]) if key in said else None
