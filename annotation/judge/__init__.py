"""A language model that judges an episode.

`trace` works backwards for CCE. `inquiry` asks about each item on its own, for the `chat_review`
and for the `answers` to a researcher's question.
"""

from annotation.judge.answers import JudgeAnswer, QuestionInquiry
from annotation.judge.chat_review import (
    REVIEW_VERSION,
    ChatInquiry,
    Review,
    reviewable_messages,
    reviewed_findings,
)
from annotation.judge.client import DEFAULT_CONTEXT
from annotation.judge.drafts import withdraw_drafts
from annotation.judge.inquiry import Inquiry
from annotation.judge.trace import TRACE_VERSION, by_definition, trace_episode
from annotation.judge.verdict_store import JudgeCall
from annotation.judge.workers import is_newly_withdrawn, withdraw_without_reports

__all__ = [
    "DEFAULT_CONTEXT",
    "REVIEW_VERSION",
    "TRACE_VERSION",
    "ChatInquiry",
    "Inquiry",
    "JudgeAnswer",
    "JudgeCall",
    "QuestionInquiry",
    "Review",
    "by_definition",
    "is_newly_withdrawn",
    "reviewable_messages",
    "reviewed_findings",
    "trace_episode",
    "withdraw_drafts",
    "withdraw_without_reports",
]
