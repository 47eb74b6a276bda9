"""Annotation studies, in which people or models label a sample of actions.

- `design`: creates a study and draws its sample.
- `catalogue`: finds studies, and guards their held-out episodes.
- `raters`: invites raters, and makes and revokes their links.
- `labels`: raters' answers, and the owner's settlements of ties.
- `importing`, `exporting`, `item_names`: label files.
- `item_table`: the table from which a report can be computed again.
- `judging`: runs a judge on a study's episodes.
- `summary`: counts the work that is done.
- `evidence`, `report`: gather the labels and verdicts, and report their agreement.
"""

from app.store.studies.records import Rater, RaterItem, RaterProgress, Study, StudyDesign
from app.studies.catalogue import find_study, list_studies, open_held_out
from app.studies.design import create_study, study_pool
from app.studies.evidence import rater_notes, study_evidence
from app.studies.exporting import encode_label_file, episode_labels, export_rows, label_rows
from app.studies.importing import ImportedLabels, import_labels
from app.studies.item_table import item_rows
from app.studies.judges import StudyJudge, remove_judge, study_judges
from app.studies.judging import (
    JUDGE_CONCURRENCY,
    StudyJudging,
    StudyJudgingState,
    judge_runs_of,
    stop_judges,
)
from app.studies.labels import (
    MAX_NOTE,
    MAX_SEQUENCE,
    AnsweredElsewhere,
    OpenTies,
    Tie,
    finish_practice,
    next_item,
    open_ties_in,
    open_ties_on,
    rater_item,
    rater_progress,
    save_label,
    settle_tie,
    tie_queue,
)
from app.studies.raters import (
    Invitation,
    LinkBase,
    RaterExists,
    invite,
    invite_all,
    link_base,
    rater_by_token,
    record_server_url,
    revoke,
)
from app.studies.report import JudgeCoverage, StudyReport, format_utc, study_report
from app.studies.summary import (
    RaterSummary,
    StudyActivity,
    StudySummary,
    study_activity,
    study_summary,
)

__all__ = [
    "JUDGE_CONCURRENCY",
    "MAX_NOTE",
    "MAX_SEQUENCE",
    "AnsweredElsewhere",
    "ImportedLabels",
    "Invitation",
    "JudgeCoverage",
    "LinkBase",
    "OpenTies",
    "Rater",
    "RaterExists",
    "RaterItem",
    "RaterProgress",
    "RaterSummary",
    "Study",
    "StudyActivity",
    "StudyDesign",
    "StudyJudge",
    "StudyJudging",
    "StudyJudgingState",
    "StudyReport",
    "StudySummary",
    "Tie",
    "create_study",
    "encode_label_file",
    "episode_labels",
    "export_rows",
    "find_study",
    "finish_practice",
    "format_utc",
    "import_labels",
    "invite",
    "invite_all",
    "item_rows",
    "judge_runs_of",
    "label_rows",
    "link_base",
    "list_studies",
    "next_item",
    "open_held_out",
    "open_ties_in",
    "open_ties_on",
    "rater_by_token",
    "rater_item",
    "rater_notes",
    "rater_progress",
    "record_server_url",
    "remove_judge",
    "revoke",
    "save_label",
    "settle_tie",
    "stop_judges",
    "study_activity",
    "study_evidence",
    "study_judges",
    "study_pool",
    "study_report",
    "study_summary",
    "tie_queue",
]
