"""Scores one episode as `agentworld cce` is asked to, doing only the work that is not stored."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import msgspec

from annotation.cce.graph import Method
from annotation.judge.asking import DEFAULT_CONTEXT
from annotation.judge.guideline import Guideline, find_guideline, shipped_guideline
from annotation.record import Record
from app.analysis.judges import Judge, find_judge
from app.analysis.judging import run_judge
from app.analysis.necessity import run_counterfactuals
from app.analysis.stored import open_record, traces
from app.analysis.summary import ChatReview, MethodView, Summary, TitledFinding, summarise
from app.analysis.watch import Watch
from app.store import Conflict, Store, StoreError
from app.store.notebooks import Cover
from engine.errors import InputError, RunError


@dataclass(frozen=True)
class Order:
    method: Method
    judges: Sequence[Judge] = ()
    guideline: Guideline | None = None
    context: int = DEFAULT_CONTEXT
    review: bool = True

    @classmethod
    def of(
        cls,
        method: Method | None,
        judges: Sequence[str],
        api_base: str | None,
        guideline: str | None,
        context: int | None,
        review: bool,
    ) -> Self:
        """From the command line. An option that would have no effect is refused."""
        method = method or ("judge" if judges else "ledger")
        if judges and method != "judge":
            raise InputError(f"The `{method}` method uses no judge. Leave out --method or --judge.")
        for flag, is_given in (
            ("--api-base", api_base is not None),
            ("--context", context is not None),
            ("--no-chat-review", not review),
            ("--guideline", guideline is not None and method != "judge"),
        ):
            if is_given and not judges:
                raise InputError(f"{flag} is for a judge. Give --judge MODEL too.")
        by_name: dict[str, Judge] = {}
        for judge in (find_judge(text, api_base) for text in judges):
            if by_name.setdefault(judge.name, judge) != judge:
                raise InputError(f"Two judges are called `{judge.name}`. Give one another `label`.")
        chosen = None if guideline is None else find_guideline(guideline)
        return cls(method, [*by_name.values()], chosen, context or DEFAULT_CONTEXT, review)


@dataclass(frozen=True)
class Score:
    episode: str
    view: MethodView
    findings: list[TitledFinding]
    review: ChatReview | None
    # What could not be given, and why.
    notes: list[str]
    # Why the judge broke off, if it did.
    error: str | None

    @property
    def unjudged(self) -> list[int]:
        """Without a win, those of the trace of progress."""
        return (self.view.figures.progress or self.view.figures).unjudged

    def as_json(self) -> dict[str, Any]:
        value = {
            "episode": self.episode,
            "method": self.view.method,
            "cce": self.view.figures.cce,
            **msgspec.structs.asdict(self.view.figures),
            "audits": self.view.audits,
            "usage": self.view.usage,
            "review": self.review,
            "findings": self.findings,
            "notes": self.notes,
            "error": self.error,
        }
        return dict(msgspec.to_builtins(value))


async def score(
    store: Store, episode: str, order: Order, watch: Watch, begin: Callable[[Judge], None]
) -> list[Score]:
    """One score, or one a judge. A judge that breaks off does not keep the others from running."""
    id_, record = open_record(store, episode)
    errors: dict[str | None, str] = {}
    notes: list[str] = []
    covers = _covers(store, id_, record, order)
    for judge in order.judges:
        judge.check(store)
    for judge, cover in zip(order.judges, covers, strict=False):
        begin(judge)
        try:
            await run_judge(
                store,
                cover.episode,
                judge,
                order.guideline,
                context=order.context,
                review=order.review,
                watch=watch,
            )
        except StoreError:
            raise
        except (RunError, Conflict) as error:
            errors[judge.name] = str(error)
    if order.method == "counterfactual":
        await asyncio.to_thread(run_counterfactuals, store, id_, watch)
    elif covers and record.has_ledger and len(errors) < len(covers):
        try:
            await asyncio.to_thread(run_counterfactuals, store, id_, watch)
        except (InputError, RunError) as error:
            notes.append(f"No audit against the necessary actions. {error}")
    summary = summarise(store, id_, covers)
    notes += filter(None, [summary.findings_problem])
    if not record.has_ledger:
        notes.append("The episode has no true state or results, so only long idling can be found.")
    views = {(view.method, view.judge, view.guideline): view for view in summary.methods}
    judged = [views["judge", cover.judge, cover.version] for cover in covers]
    shown = judged or [views[order.method, None, None]]
    return [_score(summary, view, notes, errors.get(view.judge)) for view in shown]


def _covers(store: Store, id_: str, record: Record, order: Order) -> list[Cover]:
    """The traces to show: those of the judges given, or else those stored."""
    if order.judges:
        version = (order.guideline or shipped_guideline()).version
        return [Cover(id_, judge.name, "trace", version) for judge in order.judges]
    with store.database.reading() as connection:
        stored = traces(connection, id_, None, order.guideline.version if order.guideline else None)
    if order.method == "judge":
        if not stored:
            under = f" under {order.guideline.version}" if order.guideline else ""
            raise InputError(f"No judge has traced episode {id_}{under}. Give --judge MODEL.")
        return stored
    if not record.has_ledger:
        or_stored = ", or --method judge for the stored verdicts" if stored else ""
        raise InputError(
            f"Episode {id_} was imported from another engine and has no ledger or rules, so only "
            f"a judge can trace it. Give --judge MODEL{or_stored}."
        )
    return []


def _score(summary: Summary, view: MethodView, notes: list[str], error: str | None) -> Score:
    findings = [finding for finding in summary.findings if finding.judge in (None, view.judge)]
    review = next((review for review in summary.reviews if review.judge == view.judge), None)
    return Score(summary.episode, view, findings, review, notes, error)
