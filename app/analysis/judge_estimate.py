"""What judges would cost: the real requests are built, and a stand-in answers from the ledger."""

import asyncio
import json
import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Generic, TypeVar

from annotation.cce.judged import JudgeVerdict, contributions
from annotation.cce.ledger import ledger_chain
from annotation.judge.chat_review import Review, review_chat, reviewable_messages
from annotation.judge.trace import trace_episode
from annotation.judge.verdict_store import JudgeCall
from annotation.record import Record
from app.analysis.findings import review_cover
from app.analysis.judge_runner import CapScope, JudgeJob, cap_on
from app.analysis.judges import Judge
from app.analysis.queries import load_record
from app.analysis.request import CceRequest
from app.formatting import dollars
from app.spending import ESTIMATE_BASIS, CostEstimate, PlannedCalls, estimate_cost, spent_under
from app.spending.estimate import CHARACTERS_PER_TOKEN
from app.spending.meter import HOW_TO_PRICE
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
MOST_REHEARSED = 200
_REASON = "It supplied what a later action of a teammate needed in order to meet the goal."
_ASKED = re.compile(r"^#(\d+) \(round", re.MULTILINE)


@dataclass(frozen=True)
class JudgeEstimate(CostEstimate):
    judge: str
    # The episodes that are left.
    to_trace: int
    to_review: int


@dataclass(frozen=True)
class JudgingEstimate(CostEstimate):
    """Of all the judges of an order together."""

    to_trace: int
    # What already counts against a cap.
    spent: float
    judges: list[JudgeEstimate]
    # All this in a sentence or two, for a page.
    summary: str


class _StandIn(ModelClient):
    def __init__(self, judge: Judge) -> None:
        super().__init__(judge.settings)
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
        is_yes = number in self.credited
        return {"reason": _REASON, "contributes": is_yes, "enables": ["goal"] if is_yes else []}


@dataclass
class _Scratch(Generic[V]):
    """A notebook that begins with what is stored, and stores nothing."""

    verdicts: dict[int, V]

    def faultless_reply(self, key: str) -> None:
        return None

    async def save(self, call: JudgeCall | None, verdicts: dict[int, V]) -> None:
        self.verdicts.update(verdicts)


def estimate_judging(
    store: Store,
    subject: CapScope,
    order: CceRequest,
    jobs: Sequence[JudgeJob],
    most: int = MOST_REHEARSED,
) -> JudgingEstimate:
    """It calls no model, and blocks. Of a judge's jobs, a sample of `most` stands for all."""
    planned, judges = [], []
    for judge in order.judges:
        own = [job for job in jobs if job.judge == judge]
        planned.append(calls := asyncio.run(_planned(store, order, judge, own, most)))
        traces, reviews = sum(job.traces for job in own), sum(job.reviews for job in own)
        figures = asdict(estimate_cost([calls]))
        judges.append(
            JudgeEstimate(**figures, judge=judge.name, to_trace=traces, to_review=reviews)
        )
    total, spent = estimate_cost(planned), spent_under(store, cap_on(store, subject, order))
    text = total.text
    if total.cost is None:
        text += f" A reply with no known cost stops a run with a cap. {HOW_TO_PRICE}"
    if spent:
        text += f" Earlier runs have spent {dollars(spent)}, which counts against a cap."
    to_trace = sum(job.traces for job in jobs)
    return JudgingEstimate(
        **asdict(total), to_trace=to_trace, spent=spent, judges=judges, summary=text
    )


def jobs_left(store: Store, id_: str, order: CceRequest) -> list[JudgeJob]:
    """What each judge has yet to do on one episode."""
    record, jobs = load_record(store, id_), []
    for judge in order.judges:
        verdicts, reviews = _stored(store, id_, judge, order)
        has_messages = order.review and len(reviews) < len(reviewable_messages(record))
        jobs.append(JudgeJob(id_, judge, None in contributions(record, verdicts), has_messages))
    return jobs


async def _planned(
    store: Store, order: CceRequest, judge: Judge, jobs: list[JudgeJob], most: int
) -> PlannedCalls:
    stand_in, rehearsed = _StandIn(judge), random.Random(0).sample(jobs, min(len(jobs), most))
    for job in rehearsed:
        record = load_record(store, job.episode)
        verdicts, reviews = _stored(store, job.episode, judge, order)
        if job.traces:
            stand_in.credited = _credited(record)
            await trace_episode(record, stand_in, order.question, _Scratch(verdicts), order.context)
        if job.reviews:
            await review_chat(record, stand_in, _Scratch(reviews), order.context)
    if not (calls := stand_in.calls):
        return PlannedCalls(judge.settings, 0, 0)
    reply_tokens = stand_in.written / calls / CHARACTERS_PER_TOKEN
    count = calls * len(jobs) / len(rehearsed)
    return PlannedCalls(judge.settings, count, stand_in.read / calls, reply_tokens)


def _stored(
    store: Store, id_: str, judge: Judge, order: CceRequest
) -> tuple[dict[int, JudgeVerdict], dict[int, Review]]:
    traced = JudgeRunKey(id_, judge.name, "trace", order.question.version)
    with store.database.reading() as connection:
        reviews = judge_runs.verdicts(connection, review_cover(id_, judge.name), Review)
        return judge_runs.verdicts(connection, traced, JudgeVerdict), reviews


def _credited(record: Record) -> set[int]:
    """With no ledger, every action but sleep."""
    if not record.has_ledger:
        return {action.number for action in record.actions if action.tool != "sleep"}
    return {*ledger_chain(record), *(action.number for action in record.actions if action.message)}
