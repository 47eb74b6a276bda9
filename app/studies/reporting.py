"""Gathers a study's evidence from the store, and reports on it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime

import msgspec

from annotation.cce.ledger import ledger_graph
from annotation.study.consensus import Answer, Key, votes
from annotation.study.paragraph import methods_paragraph
from annotation.study.report import Evidence, Report, Source, make_report
from annotation.study.sampling import Item
from app.analysis import JudgeUse, judges_of, load_record, standings_of
from app.store import Conflict, Store, studies, study_labels, study_raters
from app.store.study_info import Study
from app.studies import caveats
from app.studies.catalogue import find_study, read_kind
from app.studies.report_types import JudgeRow, StudyReport


def study_report(
    store: Store, study: Study, given_by: str = "person", held_out: bool = False
) -> StudyReport:
    """On the open episodes, or with `held_out` on the held-out ones. The two are never pooled."""
    kind, study = read_kind(given_by), find_study(store, study.id)
    if held_out:
        _need_opened(study)
    with store.database.reading() as connection:
        drawn = studies.items(connection, study.id)
        part = {number: item for number, item in drawn.items() if item.held_out == held_out}
        said = [label for label in study_labels.labels(connection, study.id) if label.item in part]
        settlements = study_labels.settlements(connection, study.id)
        raters = [r for r in study_raters.of_study(connection, study.id) if r.given_by == kind]
    labels: dict[str, dict[Key, Answer]] = {r.name: {} for r in raters if not r.excluded}
    for label in said:
        if label.given_by == kind and label.rater in labels:
            labels[label.rater][part[label.item].key] = label.answer
    settled = {
        part[word.item].key: word.answer == "yes"
        for word in settlements
        if word.given_by == kind and word.item in part and word.answer != "unsure"
    }
    sample = [item for item in part.values() if item.expected is None]
    uses = judges_of(store, {item.episode for item in drawn.values()})
    evidence = Evidence(
        items=list(part.values()),
        raters_per_item=study.design.raters_per_action,
        given_by=kind,
        labels=labels,
        settled=settled,
        judges={_source(use): _verdicts(store, sample, use) for use in uses},
        ledger=_ledger(store, sample),
    )
    report = make_report(evidence)
    full = StudyReport(
        **msgspec.structs.asdict(report),
        study=study.name,
        guideline=study.guideline.version,
        raters_per_action=study.design.raters_per_action,
        held_out=held_out,
        held_out_episodes=len({item.episode for item in drawn.values() if item.held_out}),
        opened_at=study.opened_at,
        judges=[_judge_row(store, study, use, report) for use in uses],
        ties_waiting=_ties_waiting(evidence, sample),
        other_labels=sum(w.given_by != kind and part[w.item].expected is None for w in said),
        excluded_raters=[rater.name for rater in raters if rater.excluded],
    )
    full.notes = list(caveats.notes(full))
    methods = methods_paragraph(report, full.guideline, held_out=held_out)
    full.paragraph = " ".join([methods, *caveats.sentences(full)] if report.labels else [methods])
    return full


def _need_opened(study: Study) -> None:
    if not study.design.hold_out:
        raise Conflict(f"The study `{study.name}` holds no episode out.")
    if not study.opened_at:
        raise Conflict(
            f"The held-out episodes of `{study.name}` have not been opened. Once the guideline is "
            f"final, open them with `agentworld study open {study.name}`; the time is recorded."
        )


def _source(use: JudgeUse) -> Source:
    return Source("judge", use.judge, use.guideline)


def _by_episode(items: Iterable[Item]) -> dict[str, list[int]]:
    actions: defaultdict[str, list[int]] = defaultdict(list)
    for item in items:
        actions[item.episode].append(item.action)
    return actions


def _verdicts(store: Store, items: Sequence[Item], use: JudgeUse) -> dict[Key, bool]:
    found = {}
    for episode, actions in _by_episode(items).items():
        standing = standings_of(store, episode, use.judge, use.guideline)
        found |= {(episode, n): said for n in actions if (said := standing[n]) is not None}
    return found


def _ledger(store: Store, items: Sequence[Item]) -> dict[Key, bool]:
    found: dict[Key, bool] = {}
    for episode, actions in _by_episode(items).items():
        if (record := load_record(store, episode)).has_ledger:
            nodes = ledger_graph(record).nodes
            found |= {(episode, n): nodes[n]["contributing"] for n in actions}
    return found


def _judge_row(store: Store, study: Study, use: JudgeUse, report: Report) -> JudgeRow:
    name, is_other = str(_source(use)), use.guideline != study.guideline.version
    with store.database.reading() as connection:
        since: datetime = studies.guideline_since(connection, use.guideline) or use.first_used
    return JudgeRow(
        name=name,
        judge=use.judge,
        guideline=use.guideline,
        judged=report.items - report.unjudged[name],
        items=report.items,
        first_used=use.first_used,
        other_guideline=is_other,
        after_opening=study.opened_at is not None and since > study.opened_at,
    )


def _ties_waiting(evidence: Evidence, sample: Sequence[Item]) -> int:
    counts = votes(evidence.labels)
    return sum(
        count.total() >= evidence.raters_per_item and count["yes"] == count["no"] > 0
        for item in sample
        if item.key not in evidence.settled and (count := counts.get(item.key))
    )
