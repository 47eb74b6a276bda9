"""Annotation studies: their samples, raters, labels and reports."""

from app.store.studies.records import Progress, Rater, RaterItem, Study, StudyDesign
from app.studies.catalogue import (
    RaterSummary,
    StudySummary,
    find_study,
    list_studies,
    open_held_out,
    study_summary,
)
from app.studies.design import create_study, study_pool
from app.studies.evidence import study_evidence
from app.studies.exporting import as_file, export_rows, label_rows, labels_on
from app.studies.importing import Imported, import_labels
from app.studies.judging import BackgroundJudges, JudgeRun, StudyJudging
from app.studies.labels import (
    MAX_NOTE,
    MAX_SEQUENCE,
    Tie,
    finish_practice,
    next_item,
    rater_item,
    rater_progress,
    save_label,
    settle_tie,
    tie_queue,
)
from app.studies.raters import (
    Invitation,
    LinkBase,
    invite,
    invite_all,
    link_base,
    note_server,
    rater_by_token,
    revoke,
)
from app.studies.report import JudgeRow, StudyReport, study_report

__all__ = [
    "MAX_NOTE",
    "MAX_SEQUENCE",
    "BackgroundJudges",
    "Imported",
    "Invitation",
    "JudgeRow",
    "JudgeRun",
    "LinkBase",
    "Progress",
    "Rater",
    "RaterItem",
    "RaterSummary",
    "Study",
    "StudyDesign",
    "StudyJudging",
    "StudyReport",
    "StudySummary",
    "Tie",
    "as_file",
    "create_study",
    "export_rows",
    "find_study",
    "finish_practice",
    "import_labels",
    "invite",
    "invite_all",
    "label_rows",
    "labels_on",
    "link_base",
    "list_studies",
    "next_item",
    "note_server",
    "open_held_out",
    "rater_by_token",
    "rater_item",
    "rater_progress",
    "revoke",
    "save_label",
    "settle_tie",
    "study_evidence",
    "study_pool",
    "study_report",
    "study_summary",
    "tie_queue",
]
