"""A dry run: the real requests are built, and a stand-in answers them from the ledger."""

import json
import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from annotation.cce.graph import marked
from annotation.cce.judged import Verdict
from annotation.cce.ledger import ledger_graph
from annotation.judge.chat_review import Review, review_chat
from annotation.judge.guideline import shipped_guideline
from annotation.judge.notebook import JudgeCall
from annotation.judge.trace import trace
from app.analysis import Judge, load_record
from app.analysis.findings import review_cover
from app.analysis.scoring import Order
from app.experiments.judging.backlog import Job
from app.store import Store, notebooks
from app.store.notebooks import Cover
from engine.agents.model.client import Client, Message, Reply
from engine.agents.model.door import list_price
from engine.events import Usage

V = TypeVar("V")

ASSUMPTIONS = (
    "The requests are the real ones, at four bytes a token, for a judge that credits the ledger's "
    "actions and all chat, with a sentence for each. Reasoning tokens and faulty replies add to it."
)
_BYTES_A_TOKEN = 4
_MOST_REHEARSED = 200
_REASON = "It supplied what a later action of a teammate needed in order to meet the goal."
_ASKED = re.compile(r"^#(\d+) \(round", re.MULTILINE)


@dataclass(frozen=True)
class Estimate:
    judge: str
    # The episodes that are left.
    to_trace: int
    to_review: int
    calls: int
    input_tokens: int
    output_tokens: int
    # None if the price is not known.
    cost: float | None


class _StandIn(Client):
    def __init__(self, judge: Judge) -> None:
        super().__init__(judge.settings)
        self.credited: set[int] = set()
        self.calls = self.read = self.written = 0

    async def ask(
        self, messages: list[Message], tools: Iterable[dict[str, Any]] | None = None
    ) -> Reply:
        last_section = f"\n{messages[-1]['content']}".rpartition("\n## ")[2]
        is_review = last_section.startswith("Messages")
        asked = map(int, _ASKED.findall(last_section))
        verdicts = [{"action": n} | ({"faults": []} if is_review else self._on(n)) for n in asked]
        content = json.dumps({"verdicts": verdicts})
        self.calls += 1
        self.read += sum(len(message["content"].encode()) for message in messages)
        self.written += len(content)
        return Reply({}, {"role": "assistant", "content": content}, "stop", Usage(), 0.0, 0, [])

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


async def estimate(store: Store, order: Order, judge: Judge, backlog: Sequence[Job]) -> Estimate:
    jobs, stand_in = [job for job in backlog if job.judge == judge], _StandIn(judge)
    rehearsed = random.Random(0).sample(jobs, min(len(jobs), _MOST_REHEARSED))
    for job in rehearsed:
        await _rehearse(store, order, job, judge.name, stand_in)
    scale = len(jobs) / max(len(rehearsed), 1)
    read, written = (round(n * scale / _BYTES_A_TOKEN) for n in (stand_in.read, stand_in.written))
    cost = None if jobs else 0.0
    if jobs and (price := judge.settings.price or list_price(judge.settings)):
        cost = (read * price.input + written * price.output) / 1e6
    traces, reviews = sum(job.traces for job in jobs), sum(job.reviews for job in jobs)
    return Estimate(judge.name, traces, reviews, round(stand_in.calls * scale), read, written, cost)


async def _rehearse(store: Store, order: Order, job: Job, name: str, stand_in: _StandIn) -> None:
    record, guideline = load_record(store, job.episode), order.guideline or shipped_guideline()
    with store.database.reading() as connection:
        cover = Cover(job.episode, name, "trace", guideline.version)
        verdicts = notebooks.verdicts(connection, cover, Verdict)
        reviews = notebooks.verdicts(connection, review_cover(job.episode, name), Review)
    if job.traces:
        chats = (action.number for action in record.actions if action.message)
        stand_in.credited = {*marked(ledger_graph(record)), *chats}
        await trace(record, stand_in, guideline, _Scratch(verdicts), order.context)
    if job.reviews:
        await review_chat(record, stand_in, _Scratch(reviews), order.context)
