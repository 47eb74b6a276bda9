"""Has a judge trace an episode and review its chat, asking only for what is not stored."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple

from annotation.cce.judged import JudgeVerdict, contributions
from annotation.guideline import Guideline, shipped_guideline
from annotation.judge.chat_review import REVIEW_VERSION, Review, review_chat, reviewable_messages
from annotation.judge.client import DEFAULT_CONTEXT
from annotation.judge.trace import has_no_progress, trace_episode
from app.analysis.judges import Judge
from app.analysis.notebook import StoredNotebook
from app.analysis.stored import open_record
from app.analysis.watch import Watch
from app.store import Store
from app.store.notebooks import Cover
from engine.agents.providers.client import ModelClient


class Left(NamedTuple):
    """How many actions and messages the judge gave no readable verdict on."""

    unjudged: int
    unreviewed: int


async def run_judge(
    store: Store,
    id_: str,
    judge: Judge,
    guideline: Guideline | None = None,
    *,
    context: int = DEFAULT_CONTEXT,
    review: bool = True,
    only_review: bool = False,
    watch: Watch | None = None,
    on_reply: Callable[[], None] = lambda: None,
) -> Left:
    """Raises RunError at an outage or a stop. Every reply until then is stored.

    It pays through the meter that is in force. Commands and routes go through `JudgeRunner`.
    """
    guideline, watch = guideline or shipped_guideline(), watch or Watch()
    id_, record = await asyncio.to_thread(open_record, store, id_)
    judge = await asyncio.to_thread(judge.identified, store)
    client = ModelClient(judge.settings, watch.gate)
    actions, messages = len(record.actions), len(reviewable_messages(record))
    cover = Cover(id_, judge.name, "trace", guideline.version)
    traced = StoredNotebook(store, cover, JudgeVerdict, judge, guideline)
    cover = Cover(id_, judge.name, "review", REVIEW_VERSION)
    reviewed = StoredNotebook(store, cover, Review, judge, None)

    def unjudged() -> int:
        return contributions(record, traced.verdicts).count(None)

    def report_trace() -> None:
        watch.progress("trace", actions - unjudged(), actions)

    def report_review() -> None:
        watch.progress("review", len(reviewed.verdicts), messages)

    if not only_review and not has_no_progress(record):
        async with traced.held(report_trace, on_reply):
            if unjudged():
                report_trace()
                await trace_episode(record, client, guideline, traced, context)
            elif record.succeeded and not traced.verdicts:
                # A win that is all success actions leaves nothing to ask, yet a report needs it.
                await traced.save(None, {})
    if review and messages:
        async with reviewed.held(report_review, on_reply):
            report_review()
            if len(reviewed.verdicts) < messages:
                await review_chat(record, client, reviewed, context)
    unreviewed = messages - len(reviewed.verdicts) if review else 0
    return Left(0 if only_review else unjudged(), unreviewed)
