"""The progress of a study's raters and judges."""

import hashlib
from dataclasses import dataclass
from typing import Self

from app.store import Store
from app.studies import (
    Study,
    StudyActivity,
    StudyJudgingState,
    StudySummary,
    judge_runs_of,
    study_activity,
    study_summary,
)


@dataclass(frozen=True)
class StudyProgressView:
    summary: StudySummary
    activity: StudyActivity
    runs: list[StudyJudgingState]
    # Changes with a label, a rater or the end of a judge's run, and so whenever the report may.
    results: str

    @classmethod
    def read(cls, store: Store, study: Study) -> Self:
        runs = judge_runs_of(store, study)
        summary, activity = study_summary(store, study), study_activity(store, study)
        state = repr((summary, activity.saved, [(run.judge, run.status) for run in runs]))
        return cls(summary, activity, runs, hashlib.sha256(state.encode()).hexdigest()[:16])

    @property
    def judged(self) -> int:
        return sum(run.judged for run in self.runs)
