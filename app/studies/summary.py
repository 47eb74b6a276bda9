"""Counts of a study's items and of the work done on them."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, pairwise
from statistics import median

from annotation.questions import Unit
from annotation.stats import FEWEST_EPISODES
from annotation.study import GivenBy, SampleItem
from app.store import Store
from app.store.studies import labels, queries, queues
from app.store.studies.records import Rater, RaterProgress, Study, StudyDesign
from app.studies.catalogue import RATER_KINDS, find_study, visible_items
from app.studies.labels import ties_among


@dataclass(frozen=True)
class RaterSummary:
    name: str
    given_by: GivenBy
    # "active", "revoked", "excluded", or "imported" (it never had a link).
    status: str
    practised: bool
    done: int
    left: int


@dataclass(frozen=True)
class StudySummary:
    """Counts of a study's items and labels, held-out ones included. None reveals an answer."""

    name: str
    design: StudyDesign
    guideline: str
    # What an item is, and what a rater can answer besides unsure.
    unit: Unit
    answers: tuple[str, ...]
    created_at: datetime
    items: int
    chat_items: int
    checks: int
    episodes: int
    teams: list[str]
    held_out_episodes: int
    held_out_items: int
    opened_at: datetime | None
    # By kind of rater, check items apart: the labels, and the items that have all of theirs.
    labels: dict[GivenBy, int]
    complete: dict[GivenBy, int]
    raters: list[RaterSummary]
    warnings: list[str]


@dataclass(frozen=True)
class RaterActivity:
    # Its answers on the sample, without check items and held-out ones.
    answers: Counter[str]
    # The median time from one answer to the next. This and the next leave out imported labels.
    seconds_an_answer: float | None
    last_answer: datetime | None


@dataclass(frozen=True)
class StudyActivity:
    """How the raters work, and how many ties there are. It reveals no held-out answer."""

    # By rater's name: the check items answered, and those answered correctly.
    checks: Counter[str]
    checks_right: Counter[str]
    # By kind of rater: the ties that wait for the owner, and all ties.
    ties: dict[GivenBy, tuple[int, int]]
    # How many labels and settlements were ever saved. A revision raises it too.
    saved: int
    # By name, the raters that have a label that counts.
    raters: dict[str, RaterActivity]


def study_summary(store: Store, study: Study) -> StudySummary:
    """Count a study's items, labels and raters, and warn of a sample that is too small."""
    study = find_study(store, study.id)
    with store.database.reading() as connection:
        drawn = queries.items(connection, study.id).values()
        by_kind = {k: labels.label_counts(connection, study.id, k).values() for k in RATER_KINDS}
        raters = queries.list_raters(connection, study.id)
        summaries = [_rater_summary(rater, queues.progress(connection, rater)) for rater in raters]
    items = [item for item in drawn if item.expected is None]
    places = study.design.raters_per_action
    return StudySummary(
        name=study.name,
        design=study.design,
        guideline=study.guideline.version,
        unit=study.unit,
        answers=study.answers,
        created_at=study.created_at,
        items=len(items),
        chat_items=sum(item.is_chat for item in items),
        checks=len(drawn) - len(items),
        episodes=len({item.episode for item in items}),
        teams=sorted({item.team for item in items}),
        held_out_episodes=len({item.episode for item in items if item.held_out}),
        held_out_items=sum(item.held_out for item in items),
        opened_at=study.opened_at,
        labels={kind: sum(found) for kind, found in by_kind.items()},
        complete={kind: sum(n >= places for n in found) for kind, found in by_kind.items()},
        raters=summaries,
        warnings=_shortfalls(study, items, [item for item in drawn if item.expected is not None]),
    )


def study_activity(store: Store, study: Study) -> StudyActivity:
    """Count a study's answered check items, ties and saved labels."""
    with store.database.reading() as connection:
        visible = visible_items(connection, study)
        given = {kind: labels.answers(connection, study.id, kind) for kind in RATER_KINDS}
        ties = {
            kind: ties_among(connection, study, kind, visible, ((n, a) for _, n, a in own))
            for kind, own in given.items()
        }
        timed = labels.answer_times(connection, study.id)
        names = {rater.id: rater.name for rater in queries.list_raters(connection, study.id)}
        saved = labels.saved(connection, study.id)
    checks, right = Counter[str](), Counter[str]()
    answers, times = defaultdict[int, list[str]](list), defaultdict[int, list[datetime]](list)
    for rater, number, answer in chain(*given.values()):
        own, item = answers[rater], visible.get(number)
        if item and item.expected is None:
            own.append(answer)
        elif item:
            checks[names[rater]] += 1
            right[names[rater]] += answer == ("yes" if item.expected else "no")
    for rater, time in timed:
        times[rater].append(time)
    return StudyActivity(
        checks,
        right,
        {k: (sum(t.answer in (None, "unsure") for t in own), len(own)) for k, own in ties.items()},
        saved,
        {names[id_]: _rater_activity(own, sorted(times[id_])) for id_, own in answers.items()},
    )


def _rater_activity(answers: list[str], times: list[datetime]) -> RaterActivity:
    gaps = [(later - earlier).total_seconds() for earlier, later in pairwise(times)]
    return RaterActivity(Counter(answers), median(gaps) if gaps else None, max(times, default=None))


def _rater_summary(rater: Rater, progress: RaterProgress) -> RaterSummary:
    status = "active" if rater.has_link else "revoked" if rater.revoked_at else "imported"
    return RaterSummary(
        name=rater.name,
        given_by=rater.given_by,
        status="excluded" if rater.excluded else status,
        practised=rater.practised_at is not None,
        done=progress.done,
        left=progress.left if rater.has_link else 0,
    )


def _shortfalls(study: Study, items: list[SampleItem], checks: list[SampleItem]) -> list[str]:
    found, design = [], study.design
    if len(items) < design.size:
        found.append(f"The episodes hold only {len(items)} {study.unit}s, not {design.size}.")
    if len(checks) < design.checks:
        found.append(
            f"There are {len(checks)} check items, not {design.checks}: no other action with a "
            "known answer was left outside the sample."
        )
    expected = {item.expected for item in checks if study.opened_at or not item.held_out}
    if checks and not expected:
        found.append("Every check item is held out, so none tests a rater until you open them.")
    elif len(expected) == 1:
        answer = "yes" if True in expected else "no"
        found.append(
            f"Every check item has the answer {answer}, so a rater who always says {answer} passes."
        )
    held = sum(item.held_out for item in items)
    if abs(held / len(items) - design.hold_out) > 0.1:
        found.append(
            f"{held} of {len(items)} {study.unit}s are held out, not {design.hold_out:.0%}: only "
            "whole episodes can be."
        )
    parts = {"The open part": False, "The held-out part": True}
    for part, held_out in (parts if design.hold_out else {"The sample": False}).items():
        count = len({item.episode for item in items if item.held_out == held_out})
        if count < FEWEST_EPISODES:
            found.append(f"{part} has {count} episode(s); an interval needs {FEWEST_EPISODES}.")
    return found
