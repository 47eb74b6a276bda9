"""Annotation studies: raters label a sample of actions, and judges are compared with them."""

from annotation.study.consensus import (
    Answer,
    ItemKey,
    Votes,
    count_votes,
    find_consensus,
    is_tie,
    open_ties,
    votes_in,
)
from annotation.study.methods_text import methods_paragraph
from annotation.study.practice import EXERCISES, practice_record
from annotation.study.report import (
    CONSENSUS,
    LEDGER,
    AgreementReport,
    GivenBy,
    LabelSource,
    ShareEstimate,
    SourcePair,
    StudyData,
    TeamCce,
    agreement_report,
    sampling_weights,
)
from annotation.study.sampling import SampleItem, draw_sample

__all__ = [
    "CONSENSUS",
    "EXERCISES",
    "LEDGER",
    "AgreementReport",
    "Answer",
    "GivenBy",
    "ItemKey",
    "LabelSource",
    "SampleItem",
    "ShareEstimate",
    "SourcePair",
    "StudyData",
    "TeamCce",
    "Votes",
    "agreement_report",
    "count_votes",
    "draw_sample",
    "find_consensus",
    "is_tie",
    "methods_paragraph",
    "open_ties",
    "practice_record",
    "sampling_weights",
    "votes_in",
]
