"""A study's report: its figures, and the caveats that a reader needs in order to trust them."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime

import msgspec

from annotation.cce import asks_for_cce
from annotation.study import (
    CONSENSUS,
    AgreementReport,
    LabelSource,
    SampleItem,
    StudyData,
    agreement_report,
    methods_paragraph,
)
from app.analysis import JudgeUse
from app.store import Store
from app.store.analysis import judge_runs
from app.store.studies import labels, queries
from app.store.studies.records import Study
from app.studies.catalogue import RATER_KINDS, find_study
from app.studies.design import pool_description
from app.studies.evidence import compared_judges, judge_source, rater_notes, study_evidence
from app.studies.labels import ties_among
from engine.text import counted, listed


class JudgeCoverage(msgspec.Struct, kw_only=True):
    """How much of a study one judge has judged. Unjudged actions are left out, never read as no."""

    # Its name in `pairs`, `unjudged` and `estimates`.
    name: str
    judge: str
    guideline: str
    # It has a verdict on `judged` of the `items` sampled actions that it is asked about.
    judged: int
    items: int
    first_used: datetime
    # It read another version of the guideline than the raters.
    other_guideline: bool
    # That version was first used after the held-out episodes were opened.
    after_opening: bool


class StudyReport(AgreementReport, kw_only=True):
    """The agreement among a study's raters, judges and ledger.

    It covers the labels of people or those of models, never both. A figure that cannot be computed
    is null, with the reason beside it.
    """

    study: str
    # The version of the guideline that the raters read.
    guideline: str
    # The raters' question, if it is not the paper's. There are then no `estimates` of CCE.
    other_question: str | None
    # The teams with a sampled win in which over 5% of the turns were lost.
    many_lost_turns: list[str]
    raters_per_action: int
    # Whether the figures are of the held-out episodes, and not of the open ones.
    held_out: bool
    held_out_episodes: int
    opened_at: datetime | None
    judges: list[JudgeCoverage]
    # The judges that gave verdicts and that the owner removed. They are in no figure.
    removed_judges: list[str]
    # Of `ties_open`, those that wait for no more labels, and so are in the owner's queue.
    ties_waiting: int
    # The labels that the other kind of rater gave on this part. No figure uses them.
    other_labels: int
    excluded_raters: list[str]
    # By excluded rater that labelled this part: its labels, which are in no figure.
    excluded_labels: dict[str, int]
    # The sampled items on which a rater wrote a note.
    items_with_notes: int
    # How "unsure" answers count.
    unsure_treatment: str = (
        '"Unsure" is an abstention: it fills a rater\'s place on the action, casts no vote in '
        "the consensus, and is left out of that rater's pairs and of alpha."
    )
    # What the figures lack.
    notes: list[str] = []
    # A methods paragraph for a paper.
    paragraph: str = ""


def format_utc(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC"


def study_report(
    store: Store, study: Study, given_by: str = "person", held_out: bool = False
) -> StudyReport:
    """Report on the open episodes, or with `held_out` on the held-out ones, but never on both."""
    study = find_study(store, study.id)
    evidence = study_evidence(store, study, given_by, held_out)
    report, kind = agreement_report(evidence), evidence.given_by
    with store.database.reading() as connection:
        drawn = queries.items(connection, study.id)
        others = [labels.label_counts(connection, study.id, k) for k in RATER_KINDS if k != kind]
        with_lost_turns = queries.teams_with_many_lost_turns(connection, study.id, held_out)
        raters = queries.list_raters(connection, study.id)
        removed = [
            str(LabelSource("judge", *key))
            for key in sorted(queries.removed_judges(connection, study.id))
            if judge_runs.has_a_verdict(connection, *key)
        ]
    # A judge may have begun since the evidence was gathered.
    uses = [u for u in compared_judges(store, study, drawn) if judge_source(u) in evidence.judges]
    sampled = {item.key for item in evidence.items if item.expected is None}
    excluded = [r.name for r in raters if r.excluded and r.given_by == kind]
    is_of_cce = asks_for_cce(study.guideline) and not study.question
    full = StudyReport(
        **msgspec.structs.asdict(report),
        study=study.name,
        guideline=study.guideline.version,
        other_question=None if is_of_cce else study.guideline.question,
        many_lost_turns=sorted(with_lost_turns) if report.estimates else [],
        raters_per_action=study.design.raters_per_action,
        held_out=held_out,
        held_out_episodes=len({item.episode for item in drawn.values() if item.held_out}),
        opened_at=study.opened_at,
        judges=[_judge_coverage(store, study, use, report) for use in uses],
        removed_judges=removed,
        ties_waiting=_ties_waiting(store, study, drawn, evidence),
        other_labels=sum(
            count for own in others for n, count in own.items() if drawn[n].held_out == held_out
        ),
        excluded_raters=excluded,
        excluded_labels=_labels_of(
            store, study, excluded, {n for n, item in drawn.items() if item.key in sampled}
        ),
        items_with_notes=len(sampled & rater_notes(store, study, kind).keys()),
    )
    full.notes = list(_notes(full))
    pool = pool_description(study.design)
    methods = methods_paragraph(report, full.guideline, held_out=held_out, pool=pool)
    if report.labels and (question := study.question):
        answers = ", ".join(question.answers)
        methods = f'We asked of each {question.unit} "{question.text}" ({answers}). {methods}'
    full.paragraph = " ".join([methods, *_caveat_sentences(full)] if report.labels else [methods])
    return full


def _ties_waiting(
    store: Store, study: Study, drawn: dict[int, SampleItem], evidence: StudyData
) -> int:
    numbers = {item.key: number for number, item in drawn.items()}
    answers = ((numbers[k], said) for own in evidence.labels.values() for k, said in own.items())
    with store.database.reading() as connection:
        ties = ties_among(connection, study, evidence.given_by, drawn, answers)
    return sum(tie.answer in (None, "unsure") for tie in ties)


def _judge_coverage(
    store: Store, study: Study, use: JudgeUse, report: AgreementReport
) -> JudgeCoverage:
    name, is_other = str(judge_source(use)), use.guideline != study.guideline.version
    with store.database.reading() as connection:
        since: datetime = queries.guideline_since(connection, use.guideline) or use.first_used
    return JudgeCoverage(
        name=name,
        judge=use.judge,
        guideline=use.guideline,
        judged=report.items - report.unasked - report.unjudged[name],
        items=report.items - report.unasked,
        first_used=use.first_used,
        other_guideline=is_other,
        after_opening=study.opened_at is not None and since > study.opened_at,
    )


def _labels_of(store: Store, study: Study, raters: list[str], items: set[int]) -> dict[str, int]:
    """How many of the items each of these raters ever labelled, if any."""
    if not raters:
        return {}
    with store.database.reading() as connection:
        history = labels.labels(connection, study.id, history=True)
    given = {(str(label.rater), label.item) for label in history if label.item in items}
    return dict(Counter(rater for rater, _ in sorted(given) if rater in raters))


def _notes(report: StudyReport) -> Iterator[str]:
    """Yield the caveats for the owner."""
    if report.other_labels:
        others = "Models" if report.given_by == "person" else "People"
        yield (
            f"{others} have given {report.other_labels:,} label(s), which have a report of their "
            "own and are in no figure here."
        )
    if report.held_out_episodes and not report.opened_at:
        yield f"{report.held_out_episodes} episode(s) are held out, and are in no figure here."
    if report.complete < report.items:
        yield f"Only {report.complete:,} of {report.items:,} {report.unit}s have all their labels."
    if report.ties_waiting:
        yield f"{report.ties_waiting:,} tie(s) have no consensus until the owner settles them."
    if early := report.ties_open - report.ties_waiting:
        yield (
            f"{early:,} tie(s) still lack a rater's label, so they are not in the owner's queue. "
            "Invite another rater, or finish without the absent one by revoking its link."
        )
    for pair in report.pairs:
        if pair.sources[0] == CONSENSUS and pair.has_uneven_weights and not pair.unfinished:
            yield (
                f"The weights are uneven for {pair.raters[1]}: its {counted(pair.n, report.unit)} "
                f"count as {pair.effective_n:.0f}, and one carries {pair.largest_weight:.0%} of "
                "the weight. Quote the unweighted kappa too."
            )
    if report.excluded_raters:
        yield f"The labels of these raters are excluded: {', '.join(report.excluded_raters)}."
    if report.removed_judges:
        yield f"These judges were removed from the study: {', '.join(report.removed_judges)}."
    elif not report.judges:
        yield (
            "No judge has run yet. Run one on the study's page, or with "
            f"`agentworld study judge {report.study} --judge MODEL`."
        )
    for judge in report.judges:
        if judge.judged < judge.items:
            yield (
                f"{judge.name} has a verdict on only {judge.judged:,} of {judge.items:,} "
                f"{report.unit}s, so it has no result to quote. Run it again to finish it, "
                "or remove it."
            )
    if report.other_question and any(rater.checks for rater in report.raters):
        yield (
            "Check items expect an answer on whether the action contributed. If this study's "
            "question means something else, they say nothing of the raters."
        )
    if report.many_lost_turns:
        yield (
            f"Over 5% of the turns were lost in a win of: {', '.join(report.many_lost_turns)}. "
            "Lost turns are not actions, so they raise CCE."
        )
    yield from _guidelines(report)


def _caveat_sentences(report: StudyReport) -> Iterator[str]:
    """Yield the caveats that follow the methods paragraph, which gives each judge's coverage."""
    if excluded := report.excluded_labels:
        raters, given = counted(len(excluded), "further rater"), sum(excluded.values())
        yield f"We excluded all labels of {raters} ({counted(given, 'label')})."
    if removed := report.removed_judges:
        yield f"We also ran {listed(removed)}, whose verdicts we do not report."
    if report.opened_at and report.held_out:
        yield f"These episodes were held out until {format_utc(report.opened_at)}."
    elif count := report.held_out_episodes:
        rest = "1 further episode was" if count == 1 else f"{count} further episodes were"
        yield f"{rest} held out and left out of these figures."
    yield from _guidelines(report)


def _guidelines(report: StudyReport) -> Iterator[str]:
    for judge in report.judges:
        if judge.other_guideline and (judge.judged or not judge.items):
            yield (
                f"The judge {judge.judge} read guideline {judge.guideline} and the raters read "
                f"{report.guideline}, so they did not have the same instructions."
            )
    for version in dict.fromkeys(j.guideline for j in report.judges if j.after_opening):
        assert report.opened_at
        yield (
            f"Guideline {version} was first used after the held-out results were opened "
            f"({format_utc(report.opened_at)}), so its figures are not a held-out test."
        )
