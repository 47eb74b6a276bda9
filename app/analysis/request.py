"""A request for analysis: its method, its judges and their limits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from annotation.guideline import Guideline, find_guideline, shipped_guideline
from annotation.judge import DEFAULT_CONTEXT
from annotation.methods import MethodName
from annotation.questions import Question
from app.analysis.judges import Judge, find_judge, judges_by_name
from app.spending import check_cap
from app.store import Store
from engine.errors import InputError


@dataclass(frozen=True)
class CceRequest:
    """What to compute. `context` is in tokens, and `review` adds the judges' chat review."""

    method: MethodName
    judges: Sequence[Judge] = ()
    guideline: Guideline | None = None
    context: int = DEFAULT_CONTEXT
    review: bool = True
    # In dollars. It counts these judges' earlier calls on the same episode, sweep or study too.
    max_cost: float | None = None
    # A researcher's question, which the judges then answer in place of the chat review.
    asks: Question | None = None

    def __post_init__(self) -> None:
        check_cap(self.max_cost)

    @classmethod
    def of(
        cls,
        method: MethodName | None,
        judges: Sequence[str],
        api_base: str | None,
        guideline: str | None,
        context: int | None,
        review: bool,
        max_cost: float | None = None,
    ) -> Self:
        """Build a request from the command's options, refusing any that has no effect."""
        method = method or ("judge" if judges else "ledger")
        if judges and method != "judge":
            raise InputError(f"The `{method}` method uses no judge. Leave out --method or --judge.")
        for flag, is_given in (
            ("--api-base", api_base is not None),
            ("--context", context is not None),
            ("--max-cost", max_cost is not None),
            ("--no-chat-review", not review),
            ("--guideline", guideline is not None and method != "judge"),
        ):
            if is_given and not judges:
                raise InputError(f"{flag} is for a judge. Give --judge MODEL too.")
        by_name = judges_by_name(find_judge(text, api_base) for text in judges)
        chosen = None if guideline is None else find_guideline(guideline)
        context = context or DEFAULT_CONTEXT
        return cls(method, [*by_name.values()], chosen, context, review, max_cost)

    @classmethod
    def asking(
        cls,
        question: Question,
        judges: Sequence[str],
        api_base: str | None = None,
        context: int | None = None,
        max_cost: float | None = None,
    ) -> Self:
        """Build the request that puts a question to judges."""
        if not judges:
            raise InputError("A question needs a judge. Give --judge MODEL.")
        request = cls.of("judge", judges, api_base, None, context, True, max_cost)
        return replace(request, asks=question)

    @property
    def question(self) -> Guideline:
        """The guideline that the judges read."""
        return self.guideline or shipped_guideline()

    def identified(self, store: Store) -> Self:
        """The same request, with each judge under its stored name. See `Judge.identified`."""
        return replace(self, judges=[judge.identified(store) for judge in self.judges])
