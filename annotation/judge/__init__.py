"""A language model that judges an episode's actions (`trace`) and messages (`chat_review`)."""

from annotation.judge.chat_review import (
    REVIEW_VERSION,
    Review,
    review_chat,
    reviewable_messages,
    reviewed_findings,
)
from annotation.judge.client import DEFAULT_CONTEXT
from annotation.judge.drafts import withdraw_drafts
from annotation.judge.trace import TRACE_VERSION, by_definition, trace_episode
from annotation.judge.verdict_store import JudgeCall
from annotation.judge.workers import is_newly_withdrawn, withdraw_without_reports

__all__ = [
    "DEFAULT_CONTEXT",
    "REVIEW_VERSION",
    "TRACE_VERSION",
    "JudgeCall",
    "Review",
    "by_definition",
    "is_newly_withdrawn",
    "review_chat",
    "reviewable_messages",
    "reviewed_findings",
    "trace_episode",
    "withdraw_drafts",
    "withdraw_without_reports",
]
