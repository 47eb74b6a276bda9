"""Annotation studies: their samples, raters, labels and reports."""

from app.store.studies.records import Progress, Rater, RaterItem, Study, StudyDesign
from app.studies.answers import MAX_NOTE, MAX_SEQUENCE
from app.studies.catalogue import (
    RaterSummary,
    StudySummary,
    find_study,
    list_studies,
    open_held_out,
    study_summary,
)
from app.studies.design import create_study, study_pool
from app.studies.exporting import as_file, export_rows, label_rows, labels_on
from app.studies.importing import Imported, import_labels
from app.studies.judging import BackgroundJudges, JudgeRun, StudyJudging
from app.studies.labelling import (
    finish_practice,
    next_item,
    rater_item,
    rater_progress,
    save_label,
)
from app.studies.links import Invitation, LinkBase, link_base, note_server
from app.studies.raters import invite, invite_all, rater_by_token, revoke
from app.studies.report_types import JudgeRow, StudyReport
from app.studies.reporting import study_evidence, study_report
from app.studies.ties import Tie, settle_tie, tie_queue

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
