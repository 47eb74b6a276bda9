"""Gathers a study's evidence from the store, and reports on it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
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
    study = find_study(store, study.id)
    evidence = study_evidence(store, study, given_by, held_out)
    report, kind = make_report(evidence), evidence.given_by
    with store.database.reading() as connection:
        drawn = studies.items(connection, study.id)
        counts = study_labels.label_counts(connection, study.id)
        raters = study_raters.of_study(connection, study.id)
    # A judge may have begun since the evidence was gathered.
    uses = [use for use in _uses(store, drawn) if _source(use) in evidence.judges]
    full = StudyReport(
        **msgspec.structs.asdict(report),
        study=study.name,
        guideline=study.guideline.version,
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
) -> Evidence:
    kind = read_kind(given_by)
    if held_out:
        _need_opened(find_study(store, study.id))
    with store.database.reading() as connection:
        drawn = studies.items(connection, study.id)
        said = study_labels.labels(connection, study.id)
        settlements = study_labels.settlements(connection, study.id)
        raters = [r for r in study_raters.of_study(connection, study.id) if r.given_by == kind]
    part = {number: item for number, item in drawn.items() if item.held_out == held_out}
    labels: dict[str, dict[Key, Answer]] = {r.name: {} for r in raters if not r.excluded}
    for label in said:
        if label.item in part and label.rater in labels:
            labels[label.rater][part[label.item].key] = label.answer
    sample = [item for item in part.values() if item.expected is None]
    return Evidence(
        items=list(part.values()),
        raters_per_item=study.design.raters_per_action,
        given_by=kind,
        labels=labels,
        settled={
            part[word.item].key: word.answer == "yes"
            for word in settlements
            if word.given_by == kind and word.item in part and word.answer != "unsure"
        },
        judges={_source(use): _verdicts(store, sample, use) for use in _uses(store, drawn)},
        ledger=_ledger(store, sample),
    )


def _uses(store: Store, items: Mapping[int, Item]) -> list[JudgeUse]:
    return judges_of(store, {item.episode for item in items.values()})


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
    found: dict[Key, bool] = {}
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


def _ties_waiting(evidence: Evidence) -> int:
    counts = votes(evidence.labels)
    return sum(
        count.total() >= evidence.raters_per_item and count["yes"] == count["no"] > 0
        for item in evidence.items
        if item.expected is None
        and item.key not in evidence.settled
        and (count := counts.get(item.key))
    )
