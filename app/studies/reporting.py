"""Gathers a study's evidence from the store, and reports on it."""

from collections.abc import Mapping
from datetime import datetime

import msgspec

from annotation.cce.judged import asks_for_cce
from annotation.study.consensus import Answer, ItemKey, count_votes, is_tie
from annotation.study.methods_text import methods_paragraph
from annotation.study.report import (
    CONSENSUS,
    LEDGER,
    AgreementReport,
    LabelSource,
    StudyData,
    agreement_report,
)
from annotation.study.sampling import SampleItem
from app.analysis import JudgeUse, judges_of
from app.store import Conflict, Store
from app.store.analysis import judge_runs
from app.store.studies import labels as study_labels
from app.store.studies import queries
from app.store.studies.records import Study
from app.studies import caveats
from app.studies.catalogue import find_study, read_kind
from app.studies.report_types import JudgeRow, StudyReport
from app.studies.verdicts import UNASKED, verdicts_on


def study_report(
    store: Store, study: Study, given_by: str = "person", held_out: bool = False
) -> StudyReport:
    """On the open episodes, or with `held_out` on the held-out ones. The two are never pooled."""
    study = find_study(store, study.id)
    evidence = study_evidence(store, study, given_by, held_out)
    report, kind = agreement_report(evidence), evidence.given_by
    with store.database.reading() as connection:
        drawn = queries.items(connection, study.id)
        counts = study_labels.label_counts(connection, study.id)
        raters = queries.list_raters(connection, study.id)
    # A judge may have begun since the evidence was gathered.
    uses = [use for use in _uses(store, drawn) if _source(use) in evidence.judges]
    full = StudyReport(
        **msgspec.structs.asdict(report),
        study=study.name,
        guideline=study.guideline.version,
        other_question=None if asks_for_cce(study.guideline) else study.guideline.question,
        many_lost_turns=_with_many_lost_turns(store, evidence) if report.estimates else [],
        raters_per_action=study.design.raters_per_action,
        held_out=held_out,
        held_out_episodes=len({item.episode for item in drawn.values() if item.held_out}),
        opened_at=study.opened_at,
        judges=[_judge_row(store, study, use, report) for use in uses],
        ties_waiting=_ties_waiting(evidence),
        other_labels=sum(
            count
            for (who, number), count in counts.items()
            if who != kind and drawn[number].held_out == held_out
        ),
        excluded_raters=[r.name for r in raters if r.excluded and r.given_by == kind],
    )
    full.notes = list(caveats.notes(full))
    methods = methods_paragraph(report, full.guideline, held_out=held_out)
    full.paragraph = " ".join([methods, *caveats.sentences(full)] if report.labels else [methods])
    return full


def study_evidence(
    store: Store, study: Study, given_by: str = "person", held_out: bool = False
) -> StudyData:
    kind = read_kind(given_by)
    if held_out:
        _need_opened(find_study(store, study.id))
    with store.database.reading() as connection:
        drawn = queries.items(connection, study.id)
        said = study_labels.answers(connection, study.id, kind)
        settlements = study_labels.settlements(connection, study.id)
        raters = [r for r in queries.list_raters(connection, study.id) if r.given_by == kind]
    part = {number: item for number, item in drawn.items() if item.held_out == held_out}
    keys = {number: item.key for number, item in part.items()}
    labels: dict[int, dict[ItemKey, Answer]] = {r.id: {} for r in raters if not r.excluded}
    for rater, number, answer in said:
        if number in keys and rater in labels:
            labels[rater][keys[number]] = answer
    judges = [_source(use) for use in _uses(store, drawn)]
    verdicts = verdicts_on(store, (i for i in part.values() if i.expected is None), judges)
    return StudyData(
        items=list(part.values()),
        raters_per_item=study.design.raters_per_action,
        given_by=kind,
        labels={rater.name: labels[rater.id] for rater in raters if rater.id in labels},
        settled={
            keys[word.item]: word.answer == "yes"
            for word in settlements
            if word.given_by == kind and word.item in part and word.answer != "unsure"
        },
        judges={judge: verdicts[judge] for judge in judges},
        ledger=verdicts[LEDGER],
        unasked=verdicts[UNASKED],
        other_question=_with_other_question(store, study, judges),
    )


def _with_other_question(
    store: Store, study: Study, judges: list[LabelSource]
) -> list[LabelSource]:
    with store.database.reading() as connection:
        read = {j: judge_runs.guideline_of(connection, str(j.guideline)) for j in judges}
    read[CONSENSUS] = study.guideline
    return [source for source, words in read.items() if not (words and asks_for_cce(words))]


def _with_many_lost_turns(store: Store, evidence: StudyData) -> list[str]:
    wins = {item.episode: item.team for item in evidence.items if item.succeeded}
    return sorted({team for id_, team in wins.items() if store.episode(id_).many_lost_turns})


def _uses(store: Store, items: Mapping[int, SampleItem]) -> list[JudgeUse]:
    return judges_of(store, {item.episode for item in items.values()})


def _need_opened(study: Study) -> None:
    if not study.design.hold_out:
        raise Conflict(f"The study `{study.name}` holds no episode out.")
    if not study.opened_at:
        raise Conflict(
            f"The held-out episodes of `{study.name}` have not been opened. Once the guideline is "
            f"final, open them with `agentworld study open {study.name}`; the time is recorded."
        )


def _source(use: JudgeUse) -> LabelSource:
    return LabelSource("judge", use.judge, use.guideline)


def _judge_row(store: Store, study: Study, use: JudgeUse, report: AgreementReport) -> JudgeRow:
    name, is_other = str(_source(use)), use.guideline != study.guideline.version
    with store.database.reading() as connection:
        since: datetime = queries.guideline_since(connection, use.guideline) or use.first_used
    return JudgeRow(
        name=name,
        judge=use.judge,
        guideline=use.guideline,
        judged=report.items - report.unasked - report.unjudged[name],
        items=report.items - report.unasked,
        first_used=use.first_used,
        other_guideline=is_other,
        after_opening=study.opened_at is not None and since > study.opened_at,
    )


def _ties_waiting(evidence: StudyData) -> int:
    counts = count_votes(evidence.labels)
    return sum(
        count.total() >= evidence.raters_per_item and is_tie(count)
        for item in evidence.items
        if item.expected is None
        and item.key not in evidence.settled
        and (count := counts.get(item.key))
    )
