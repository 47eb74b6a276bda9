"""A study's report: its figures, and all that a reader must know to trust them."""

from datetime import datetime

import msgspec

from annotation.study.report import AgreementReport


class JudgeRow(msgspec.Struct, kw_only=True):
    # As `pairs`, `unjudged` and `estimates` call it.
    name: str
    judge: str
    guideline: str
    # Its coverage: it has a verdict on `judged` of the `items` sampled actions that it is asked.
    judged: int
    items: int
    first_used: datetime
    # It read another version of the guideline than the raters.
    other_guideline: bool
    # That version was first used after the held-out episodes were opened.
    after_opening: bool


class StudyReport(AgreementReport, kw_only=True):
    study: str
    # The version that the raters read.
    guideline: str
    # Its question, unless that is the paper's. Then there are no `estimates` of CCE.
    other_question: str | None
    # The teams with a sampled win in which over 5% of the turns were lost.
    many_lost_turns: list[str]
    raters_per_action: int
    # Which part the figures are of.
    held_out: bool
    held_out_episodes: int
    opened_at: datetime | None
    judges: list[JudgeRow]
    # Of `ties_open`, those that have all their labels and so are in the owner's queue.
    ties_waiting: int
    # The labels that the other kind of rater gave on this part. No figure uses them.
    other_labels: int
    excluded_raters: list[str]
    unsure_treatment: str = (
        '"Unsure" is an abstention: it fills a rater\'s place on the action, casts no vote in '
        "the consensus, and is left out of that rater's pairs and of alpha."
    )
    notes: list[str] = []
    paragraph: str = ""
