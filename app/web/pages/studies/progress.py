"""The progress of a study's raters and judges."""

import hashlib
import time
from dataclasses import dataclass
from typing import Self

from app.store import Store
from app.studies import (
    Study,
    StudyActivity,
    StudyJudge,
    StudyJudgingState,
    StudySummary,
    judge_runs_of,
    study_activity,
    study_judges,
    study_summary,
)


@dataclass(frozen=True)
class StudyProgressView:
    summary: StudySummary
    activity: StudyActivity
    runs: list[StudyJudgingState]
    # Those with no run to show: a command or a sweep ran them, or they were removed.
    other_judges: list[StudyJudge]
    # Changes with a label, a rater, a judge or the end of its run, and so whenever the report may.
    results: str

    @classmethod
    def read(cls, store: Store, study: Study) -> Self:
        runs = judge_runs_of(store, study)
        summary, activity = study_summary(store, study), study_activity(store, study)
        shown = {(run.judge, run.guideline): run.status for run in runs}
        others = [j for j in study_judges(store, study) if (j.judge, j.guideline) not in shown]
        state = repr((summary, activity.saved, shown, others))
        return cls(summary, activity, runs, others, _hash(state))

    @property
    def judging(self) -> str:
        """Changes whenever the judges' rows do. The time left of a wait always does."""
        waits = any(run.waits for run in self.runs)
        return _hash(repr((self.runs, waits and time.time())))


def _hash(state: str) -> str:
    return hashlib.sha256(state.encode()).hexdigest()[:16]
