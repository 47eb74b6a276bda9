"""The judges that a study compares with its raters: all that have judged one of its episodes."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection

from app.analysis import JudgeUse
from app.store import Conflict, NotFound, Store
from app.store.analysis import judge_runs
from app.store.studies import queries
from app.store.studies.records import Study
from engine.errors import did_you_mean


@dataclass(frozen=True)
class StudyJudge:
    """A judge, under one version of a guideline, that has judged an episode of a study."""

    judge: str
    guideline: str
    # Whether the study's report and exports leave it out.
    removed: bool


def judge_uses(connection: Connection, study: Study, episodes: Collection[str]) -> list[JudgeUse]:
    """The judges of these episodes, removed or not. For a question, those asked the same words."""
    if not study.question:
        return judge_runs.uses(connection, episodes)
    uses = judge_runs.uses(connection, episodes, "answers")
    return [use for use in uses if use.guideline == study.guideline.version]


def study_judges(store: Store, study: Study) -> list[StudyJudge]:
    """The study's judges, oldest first."""
    with store.database.reading() as connection:
        uses = judge_uses(connection, study, queries.episodes(connection, study.id))
        removed = queries.removed_judges(connection, study.id)
    return [StudyJudge(use.judge, use.guideline, use[:2] in removed) for use in uses]


def remove_judge(
    store: Store, study: Study, judge: str, guideline: str = "", *, removed: bool = True
) -> list[StudyJudge]:
    """Leave a judge out of the study, or put it back, and return the study's judges.

    Its verdicts stay stored. `guideline` names one version; by default all of them are meant.
    """
    known = study_judges(store, study)
    jobs = [job for job in store.jobs.of("study", study.id) if job.key.judges == (judge,)]
    jobs = [job for job in jobs if guideline in ("", job.key.version)]
    named = {(judge, j.guideline) for j in known if j.judge == judge}
    named = {key for key in named if guideline in ("", key[1])}
    # A judge that never answered has left only its job.
    if not named and not jobs:
        version = f" under the guideline `{guideline[:80]}`" if guideline else ""
        hint = did_you_mean(judge, [j.judge for j in known if j.judge != judge])
        raise NotFound(f"The study has no judge `{judge[:80]}`{version}.{hint}")
    if removed and any(job.status == "running" for job in jobs):
        raise Conflict(f"The judge `{judge}` is still running. Stop it first.")
    with store.database.writing() as connection:
        queries.lock(connection, study.id)
        now = queries.removed_judges(connection, study.id)
        queries.set_removed_judges(connection, study.id, now | named if removed else now - named)
    if removed:
        store.jobs.forget([job.id for job in jobs])
    return study_judges(store, study)
