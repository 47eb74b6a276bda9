"""The progress of a study's raters and judges."""

import hashlib
from collections import Counter
from dataclasses import dataclass, replace
from typing import Self

from annotation.study.report import GivenBy
from app.store import Store
from app.store.studies import labels
from app.studies import Study, StudyJudgingState, StudySummary, study_summary, tie_queue
from app.studies.catalogue import RATER_KINDS, visible_items


@dataclass(frozen=True)
class StudyProgressView:
    """What the study's page shows of the work so far."""

    summary: StudySummary
    # By rater: the check items answered, and answered rightly. Held-out ones are in neither.
    checks: Counter[str]
    checks_right: Counter[str]
    # By kind of rater: the ties that wait for the owner, and all of them.
    ties: dict[GivenBy, tuple[int, int]]
    runs: list[StudyJudgingState]
    # Changes with a label, a rater or the end of a judge's run, and so whenever the report may.
    results: str

    @classmethod
    def read(cls, store: Store, study: Study, runs: list[StudyJudgingState]) -> Self:
        runs = [replace(run) for run in runs]
        summary = study_summary(store, study)
        with store.database.reading() as connection:
            expected = {
                number: "yes" if item.expected else "no"
                for number, item in visible_items(connection, study).items()
                if item.expected is not None
            }
            checks = labels.labels(connection, study.id, items=expected)
            saved = labels.saved(connection, study.id)
        queues = {kind: tie_queue(store, study, kind) for kind in RATER_KINDS}
        state = repr((summary, saved, [(run.judge, run.status) for run in runs]))
        return cls(
            summary,
            Counter(str(label.rater) for label in checks),
            Counter(str(label.rater) for label in checks if label.answer == expected[label.item]),
            {
                kind: (sum(tie.answer in (None, "unsure") for tie in queue), len(queue))
                for kind, queue in queues.items()
            },
            runs,
            hashlib.sha256(state.encode()).hexdigest()[:16],
        )

    @property
    def judged(self) -> int:
        return sum(run.judged for run in self.runs)
