"""Gather what a study's report is computed from: labels, settlements and verdicts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from annotation.cce import asks_for_cce
from annotation.stats import Category, category_of
from annotation.study import CONSENSUS, LEDGER, Answer, ItemKey, LabelSource, SampleItem, StudyData
from app.analysis import JudgeUse, digests_of, stored_answers, verdict_in
from app.store import DamagedLog, Store
from app.store.analysis import judge_runs
from app.store.studies import labels, queries
from app.store.studies.records import Study
from app.studies.catalogue import find_study, parse_rater_kind, require_opened, visible_items
from app.studies.judges import judge_uses

# Stands for what no judge is asked about, since it holds by definition.
_UNASKED = LabelSource("ledger", "by definition")


def study_evidence(
    store: Store, study: Study, given_by: str = "person", held_out: bool = False
) -> StudyData:
    """Gather one kind of rater's labels, and all verdicts, on the open or the held-out items."""
    kind = parse_rater_kind(given_by)
    if held_out:
        require_opened(find_study(store, study.id))
    with store.database.reading() as connection:
        drawn = queries.items(connection, study.id)
        answers = labels.answers(connection, study.id, kind)
        settlements = labels.settlements(connection, study.id)
        raters = [r for r in queries.list_raters(connection, study.id) if r.given_by == kind]
    part = {number: item for number, item in drawn.items() if item.held_out == held_out}
    keys = {number: item.key for number, item in part.items()}
    by_rater: dict[int, dict[ItemKey, Answer]] = {r.id: {} for r in raters if not r.excluded}
    for rater, number, answer in answers:
        if number in keys and rater in by_rater:
            by_rater[rater][keys[number]] = answer
    judges = [judge_source(use) for use in compared_judges(store, study, drawn)]
    sampled = [item for item in part.values() if item.expected is None]
    verdicts = (_answers_on if study.question else _verdicts_on)(store, sampled, judges)
    return StudyData(
        items=list(part.values()),
        raters_per_item=study.design.raters_per_action,
        given_by=kind,
        labels={rater.name: by_rater[rater.id] for rater in raters if rater.id in by_rater},
        settled={
            keys[label.item]: category_of(label.answer)
            for label in settlements
            if label.given_by == kind and label.item in part and label.answer != "unsure"
        },
        judges={judge: verdicts[judge] for judge in judges},
        ledger=verdicts[LEDGER],
        unasked=verdicts[_UNASKED],
        other_question=_with_other_question(store, study, judges),
        unit=study.unit,
        answers=study.answers,
    )


def rater_notes(store: Store, study: Study, given_by: str) -> dict[ItemKey, dict[str, str]]:
    """By item and rater, the notes on the labels that count and that the owner may see."""
    found: defaultdict[ItemKey, dict[str, str]] = defaultdict(dict)
    with store.database.reading() as connection:
        items = visible_items(connection, study)
        for label in labels.labels(connection, study.id, with_note=True):
            if label.given_by == given_by and label.item in items:
                found[items[label.item].key][str(label.rater)] = label.note
    return dict(found)


def compared_judges(store: Store, study: Study, items: Mapping[int, SampleItem]) -> list[JudgeUse]:
    """The judges to compare with the raters."""
    with store.database.reading() as connection:
        uses = judge_uses(connection, study, {item.episode for item in items.values()})
        removed = queries.removed_judges(connection, study.id)
    return [use for use in uses if use[:2] not in removed]


def judge_source(use: JudgeUse) -> LabelSource:
    return LabelSource("judge", use.judge, use.guideline)


def _with_other_question(
    store: Store, study: Study, judges: list[LabelSource]
) -> list[LabelSource]:
    """The sources that answered another question than the paper's."""
    if study.question:
        return [*judges, CONSENSUS]
    with store.database.reading() as connection:
        read = {j: judge_runs.guideline_of(connection, str(j.guideline)) for j in judges}
    read[CONSENSUS] = study.guideline
    return [
        source for source, guideline in read.items() if not (guideline and asks_for_cce(guideline))
    ]


def _answers_on(
    store: Store, items: Iterable[SampleItem], judges: list[LabelSource]
) -> dict[LabelSource, Mapping[ItemKey, Category]]:
    """Do as `_verdicts_on` for a question, to which only judges have an answer."""
    keys = {item.key for item in items}
    found: dict[LabelSource, Mapping[ItemKey, Category]] = {LEDGER: {}, _UNASKED: {}}
    with store.database.reading() as connection:
        for judge in judges:
            found[judge] = {
                (id_, number): category_of(one.answer)
                for id_ in {episode for episode, _ in keys}
                for number, one in stored_answers(
                    connection, id_, judge.name, str(judge.guideline)
                ).items()
                if (id_, number) in keys
            }
    return found


def _verdicts_on(
    store: Store, items: Iterable[SampleItem], judges: list[LabelSource]
) -> dict[LabelSource, Mapping[ItemKey, Category]]:
    """The verdicts of each judge, `LEDGER` and `_UNASKED`. An item with none is left out."""
    actions: defaultdict[str, list[int]] = defaultdict(list)
    for item in items:
        actions[item.episode].append(item.action)
    found: dict[LabelSource, dict[ItemKey, Category]] = {s: {} for s in (*judges, LEDGER, _UNASKED)}
    for episode, digest in digests_of(store, list(actions)).items():
        if digest.problem:
            raise DamagedLog(digest.problem)
        texts = {LEDGER: digest.verdicts.ledger, _UNASKED: digest.verdicts.by_definition}
        for judge in judges:
            texts[judge] = digest.verdicts.judges.get(judge.name, {}).get(str(judge.guideline), "")
        for source, text in texts.items():
            found[source] |= {
                (episode, action): said
                for action in actions[episode]
                if (said := verdict_in(text, action)) is not None
            }
    return dict(found)
