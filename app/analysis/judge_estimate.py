"""Estimates what judging would cost, by building the real requests for a mock judge."""

import asyncio
import json
import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Generic, TypeVar

from annotation.cce import JudgeVerdict, contributions
from annotation.judge import Inquiry, JudgeCall, trace_episode
from annotation.questions import Question
from annotation.record import Record
from app.analysis.answers import inquiry_of
from app.analysis.judge_caps import CapScope, cap_on, stored_cost
from app.analysis.judge_runner import JudgeJob, retracing_note
from app.analysis.judges import Judge
from app.analysis.queries import load_record
from app.analysis.request import CceRequest
from app.formatting import dollars
from app.spending import (
    CHARACTERS_PER_TOKEN,
    ESTIMATE_BASIS,
    HOW_TO_PRICE,
    CostEstimate,
    PlannedCalls,
    estimate_cost,
    spent_under,
)
from app.store import Store
from app.store.analysis import judge_runs
from app.store.analysis.judge_runs import JudgeRunKey
from engine.agents.providers.client import ChatMessage, ModelClient, ModelReply
from engine.events import Usage

V = TypeVar("V")

JUDGING_ASSUMPTIONS = (
    "The requests are the real ones, for a judge that credits the ledger's actions and all chat, "
    f"with a sentence for each. {ESTIMATE_BASIS} Faulty replies add to it."
)
ASKING_ASSUMPTIONS = (
    f"The requests are the real ones, with a sentence for each answer. {ESTIMATE_BASIS} Faulty "
    "replies add to it."
)
MAX_SAMPLED = 200
_REASON = "It supplied what a later action of a teammate needed in order to meet the goal."
_ASKED = re.compile(r"^(?:#|Item )(\d+)(?: \(round|:)", re.MULTILINE)


@dataclass(frozen=True)
class JudgeEstimate(CostEstimate):
    """The estimated cost of one judge's remaining work."""

    judge: str
    # How many episodes are left to trace.
    to_trace: int
    # How many episodes' chat is left to review, or how many have answers to a question left.
    to_review: int


@dataclass(frozen=True)
class JudgingEstimate(CostEstimate):
    """The estimated cost of all the judges together."""

    to_trace: int
    # What earlier runs have spent, in dollars. It counts against a cap.
    spent: float
    judges: list[JudgeEstimate]
    # The estimate in a sentence or two.
    summary: str


class _MockJudge(ModelClient):
    """A client that calls no model: it says yes to the `credited` actions, and counts bytes."""

    def __init__(self, judge: Judge, question: Question | None) -> None:
        super().__init__(judge.settings)
        self._question = question
        self.credited: set[int] = set()
        self.calls = self.read = self.written = 0

    async def ask(
        self,
        messages: list[ChatMessage],
        tools: Iterable[dict[str, Any]] | None = None,
        store_unanswered: object = None,
    ) -> ModelReply:
        last_section = f"\n{messages[-1]['content']}".rpartition("\n## ")[2]
        is_review = last_section.startswith("Messages")
        asked = map(int, _ASKED.findall(last_section))
        verdicts = [{"action": n} | ({"faults": []} if is_review else self._on(n)) for n in asked]
        content = json.dumps({"verdicts": verdicts})
        self.calls += 1
        self.read += sum(len(message["content"].encode()) for message in messages)
        self.written += len(content)
        return ModelReply(
            {}, {"role": "assistant", "content": content}, "stop", Usage(), 0.0, 0, []
        )

    def _on(self, number: int) -> dict[str, Any]:
        if question := self._question:
            item = {} if question.is_about_actions else {"item": number}
            return item | {"reason": _REASON, "cites": [0], "answer": question.answers[0]}
        is_yes = number in self.credited
        return {"reason": _REASON, "contributes": is_yes, "enables": ["goal"] if is_yes else []}


@dataclass
class _MemoryVerdictStore(Generic[V]):
    """A verdict store in memory, which starts with the stored verdicts."""

    verdicts: dict[int, V]

    def faultless_reply(self, key: str) -> None:
        return None

    async def save(self, call: JudgeCall | None, verdicts: dict[int, V]) -> None:
        self.verdicts.update(verdicts)


def estimate_judging(
    store: Store,
    scope: CapScope,
    request: CceRequest,
    jobs: Sequence[JudgeJob],
    most: int = MAX_SAMPLED,
) -> JudgingEstimate:
    """Estimate the cost of the jobs. It calls no model, and blocks.

    If a judge has more than `most` jobs, the estimate is scaled up from a sample of that many.
    """
    planned, judges = [], []
    for judge in request.judges:
        own = [job for job in jobs if job.judge == judge]
        planned.append(calls := asyncio.run(_planned_calls(store, request, judge, own, most)))
        traces, reviews = sum(job.traces for job in own), sum(job.reviews for job in own)
        figures = asdict(estimate_cost([calls]))
        judges.append(
            JudgeEstimate(**figures, judge=judge.name, to_trace=traces, to_review=reviews)
        )
    total = estimate_cost(planned)
    spent = spent_under(store, cap_on(scope, request, stored_cost(store, scope, request)))
    text = total.text
    if total.cost is None:
        text += f" A reply with no known cost stops a run with a cap. {HOW_TO_PRICE}"
    if spent:
        text += f" Earlier runs have spent {dollars(spent)}, which counts against a cap."
    if note := retracing_note(store, request, jobs):
        text += f" {note}"
    to_trace = sum(job.traces for job in jobs)
    return JudgingEstimate(
        **asdict(total), to_trace=to_trace, spent=spent, judges=judges, summary=text
    )


def jobs_left(store: Store, id_: str, request: CceRequest) -> list[JudgeJob]:
    """One job for each judge, which says what it still has to do on the episode."""
    record, jobs = load_record(store, id_), []
    for judge in request.judges:
        verdicts, inquiry, reviews = _stored_verdicts(store, id_, record, judge, request)
        traces = not request.asks and None in contributions(record, verdicts)
        has_items = request.review and len(reviews) < len(inquiry.items)
        jobs.append(JudgeJob(id_, judge, traces, has_items))
    return jobs


async def _planned_calls(
    store: Store, request: CceRequest, judge: Judge, jobs: list[JudgeJob], most: int
) -> PlannedCalls:
    mock = _MockJudge(judge, request.asks)
    sampled = random.Random(0).sample(jobs, min(len(jobs), most))
    for job in sampled:
        record = load_record(store, job.episode)
        verdicts, inquiry, reviews = _stored_verdicts(store, job.episode, record, judge, request)
        if job.traces:
            mock.credited = _credited(record)
            await trace_episode(
                record, mock, request.question, _MemoryVerdictStore(verdicts), request.context
            )
        if job.reviews:
            await inquiry.run(mock, _MemoryVerdictStore(reviews), request.context)
    if not (calls := mock.calls):
        return PlannedCalls(judge.settings, 0, 0)
    reply_tokens = mock.written / calls / CHARACTERS_PER_TOKEN
    count = calls * len(jobs) / len(sampled)
    return PlannedCalls(judge.settings, count, mock.read / calls, reply_tokens)


def _stored_verdicts(
    store: Store, id_: str, record: Record, judge: Judge, request: CceRequest
) -> tuple[dict[int, JudgeVerdict], Inquiry[Any], dict[int, Any]]:
    """The stored verdicts of the trace, the request's inquiry, and the stored verdicts of that."""
    key, inquiry = inquiry_of(id_, record, judge.name, request.asks)
    traced = JudgeRunKey(id_, judge.name, "trace", request.question.version)
    with store.database.reading() as connection:
        reviews = judge_runs.verdicts(connection, key, inquiry.verdict_type)
        return judge_runs.verdicts(connection, traced, JudgeVerdict), inquiry, reviews


def _credited(record: Record) -> set[int]:
    """What the mock judge credits: the ledger's actions and chat, or else all but sleep."""
    if not record.has_ledger:
        return {action.number for action in record.actions if action.tool != "sleep"}
    return {*record.credit.chain, *(action.number for action in record.actions if action.message)}
