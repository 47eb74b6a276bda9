"""Asks a judge the same thing about each item of an episode, such as each of its messages.

Items go in batches. Evidence that does not fit one request is shown in parts, and a verdict is
stored only after the last part. `chat_review` and `answers` say what is asked and shown.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from annotation.judge.client import DEFAULT_CONTEXT, JudgeClient, JudgePrompt, Lines
from annotation.judge.replies import HasConclusion, read_verdicts
from annotation.judge.verdict_store import VerdictStore
from engine.agents.providers.client import ModelClient
from engine.agents.providers.errors import ContextOverflow

V = TypeVar("V", bound=HasConclusion)


@dataclass(frozen=True)
class Step(Generic[V]):
    """One request: a batch of items, with one part of their evidence."""

    batch: Lines
    part: Lines
    # The part's place, from 1, and how many there are.
    place: int
    parts: int
    # By item: what the judge said after the part before.
    so_far: dict[int, V]

    @property
    def is_last(self) -> bool:
        return self.place == self.parts


class Inquiry(ABC, Generic[V]):
    """What a judge is asked about one episode, and how its replies are read."""

    verdict_type: type[V]
    # The numbers of the items.
    items: list[int]
    # The key under which a reply gives an item's number.
    key = "action"

    @abstractmethod
    def system(self) -> str:
        """The instructions, which every request begins with."""

    @abstractmethod
    def lines(self) -> Lines:
        """How each item is shown when it is asked about."""

    @abstractmethod
    def evidence(self, judge: JudgeClient[V], batch: Lines) -> list[Lines]:
        """The actions that a batch is judged by, in parts that each fit one request."""

    @abstractmethod
    def text(self, judge: JudgeClient[V], step: Step[V], asked: list[int]) -> str:
        """The request about these items of the step's batch."""

    @abstractmethod
    def read(self, step: Step[V], number: int, entry: dict[str, Any]) -> V:
        """The verdict in a reply's entry on one item. Raises UnreadableVerdict."""

    async def run(
        self, client: ModelClient, store: VerdictStore[V], context: int = DEFAULT_CONTEXT
    ) -> None:
        """Ask about the items that have no stored verdict. `context` is in tokens."""
        judge, lines = JudgeClient(client, store, self.system(), context), self.lines()
        while True:
            missing = {n: line for n, line in lines.items() if n not in store.verdicts}
            try:
                for batch in judge.batches(missing):
                    await self._ask(judge, batch)
                return
            except ContextOverflow as overflow:
                judge.shrink(overflow)

    async def _ask(self, judge: JudgeClient[V], batch: Lines) -> None:
        parts, asked, so_far = self.evidence(judge, batch), list(batch), dict[int, V]()
        for place, part in enumerate(parts, 1):
            step = Step(batch, part, place, len(parts), so_far)
            shown = [*part, *batch] if self.key == "action" else self.items
            prompt = JudgePrompt[V](
                partial(self.text, judge, step),
                partial(read_verdicts, shown=shown, read=partial(self.read, step), key=self.key),
                dict if step.is_last else lambda _: {},
                len(parts) > 1,
            )
            so_far = await judge.ask(prompt, asked)
            asked = [number for number in asked if number in so_far]
