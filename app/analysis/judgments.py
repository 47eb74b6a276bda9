"""Exports and imports an episode's stored analysis, as JSON records that go with its log."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Annotated, Any, cast

import msgspec
from sqlalchemy import Connection

from annotation.cce import JudgeVerdict, NecessaryAction
from annotation.findings import JUDGED_KINDS
from annotation.guideline import Guideline
from annotation.judge import (
    JudgeAnswer,
    JudgeCall,
    Review,
    reviewable_messages,
    withdraw_drafts,
    withdraw_without_reports,
)
from annotation.questions import Question, items_of
from annotation.record import Record
from app.analysis.judges import lacks_only_server, suffixed
from app.store import Store
from app.store.analysis import judge_runs, search_index
from app.store.analysis.cached_results import read_counterfactuals, save_counterfactuals
from app.store.analysis.judge_runs import JudgeRunKey, RunKind, Sampling
from app.store.episodes import log
from engine.errors import InputError

Name = Annotated[str, msgspec.Meta(min_length=1, max_length=300)]


class _Sampling(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    model: Name
    temperature: Annotated[float, msgspec.Meta(ge=0, le=2)] | None = None
    top_p: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**53)] | None = None
    reasoning_effort: Name | None = None
    extra_body: Name | None = None
    server: Name | None = None
    prompts: Annotated[int, msgspec.Meta(ge=1, le=10_000)] = 1


class _Judged(msgspec.Struct, tag_field="judgment", kw_only=True):
    judge: Name
    sampling: _Sampling
    version: Name
    first_used: Annotated[datetime, msgspec.Meta(tz=True)]
    calls: list[JudgeCall]


class _Trace(_Judged, tag="trace", kw_only=True):
    guideline: Guideline
    verdicts: list[JudgeVerdict]


class _Reviewed(_Judged, tag="review", kw_only=True):
    verdicts: list[Review]


class _Answered(_Judged, tag="answers", kw_only=True):
    question: Guideline
    verdicts: list[JudgeAnswer]


class _Counterfactual(msgspec.Struct, tag_field="judgment", tag="counterfactual"):
    necessary: list[NecessaryAction]


_ByJudge = _Trace | _Reviewed | _Answered
_Judgment = _ByJudge | _Counterfactual
_VERDICT_TYPES: dict[RunKind, type[Any]] = {
    "trace": JudgeVerdict,
    "review": Review,
    "answers": JudgeAnswer,
}


def dump_judgments(store: Store, id_: str) -> list[dict[str, Any]]:
    """Return one record for each trace, chat review and question, and for the counterfactuals."""
    id_ = store.episode(id_).id
    with store.database.reading() as connection:
        found: list[_Judgment] = [
            _dump(connection, key, at) for key, at in judge_runs.of_episode(connection, id_).items()
        ]
        if (necessary := read_counterfactuals(connection, id_)) is not None:
            found.append(_Counterfactual(necessary))
    return [msgspec.to_builtins(judgment) for judgment in found]


def load_judgments(connection: Connection, id_: str, records: Iterable[Any]) -> list[str]:
    """Store the records of an episode whose log is already stored. Return notes for the user.

    A stored trace is extended if the file continues it, but two different traces are never mixed.
    Raises InputError for an invalid record.
    """
    if not (given := list(records)):
        return []
    record = Record(log.decode(id_, log.read(connection, id_, 0, None)))
    notes: dict[str, None] = {}
    for place, raw in enumerate(given, 1):
        try:
            # Through JSON, which refuses what could not be stored or written out again.
            judgment = msgspec.json.decode(msgspec.json.encode(raw), type=_Judgment)
            problem = next(_problems(record, judgment), None)
        except (
            msgspec.DecodeError,
            UnicodeError,
            RecursionError,
            OverflowError,
            InputError,
        ) as error:
            problem = str(error)[:300].removesuffix(".")
        if problem:
            raise InputError(f"Judgment {place} cannot be used: {problem}.")
        if isinstance(judgment, _Counterfactual):
            save_counterfactuals(connection, id_, judgment.necessary)
        elif judgment.calls or judgment.verdicts or record.succeeded:
            # Release 0.1 also listed a judge on a loss that it was never asked about.
            notes |= dict.fromkeys(_without_drafts(id_, judgment))
            notes |= dict.fromkeys(_without_uninformed(id_, record, judgment))
            notes |= dict.fromkeys(_load(connection, id_, judgment))
    search_index.remove(connection, id_)
    return list(notes)


def _dump(connection: Connection, key: JudgeRunKey, first_used: datetime) -> _ByJudge:
    # Verdicts first: beside a running judge, none may come out without its call.
    kind = _VERDICT_TYPES[key.question]
    shared: dict[str, Any] = {
        "verdicts": list(judge_runs.verdicts(connection, key, kind).values()),
        "calls": judge_runs.calls(connection, key),
        "judge": key.judge,
        "sampling": msgspec.convert(judge_runs.sampling_of(connection, key.judge), _Sampling),
        "version": key.version,
        "first_used": first_used,
    }
    if key.question == "review":
        return _Reviewed(**shared)
    guideline = judge_runs.guideline_of(connection, key.version)
    assert guideline, "It is stored in the transaction that first uses it."
    if key.question == "answers":
        return _Answered(question=guideline, **shared)
    return _Trace(guideline=guideline, **shared)


def _without_drafts(id_: str, judged: _ByJudge) -> list[str]:
    """Remove the verdicts that were read from a draft, and return a note if there were any."""
    if isinstance(judged, _Answered):
        # No release that could ask a question read drafts.
        return []
    given: list[Any] = judged.verdicts
    said = {verdict.action: getattr(verdict, "contributes", None) for verdict in given}
    judged.calls, withdrawn = withdraw_drafts(judged.calls, said)
    given[:] = [verdict for verdict in given if verdict.action not in withdrawn]
    note = (
        f"`{judged.judge}` has verdicts on episode {id_} that rest on a draft in its reasoning. "
        "They are left out: run the judge again."
    )
    return [note] if withdrawn else []


def _without_uninformed(id_: str, record: Record, judged: _ByJudge) -> list[str]:
    """Remove the verdicts of a judge that saw no worker's report, and return a note on any."""
    if not isinstance(judged, _Trace):
        return []
    if (marked := withdraw_without_reports(record, judged.calls)) is None:
        return []
    withdrawn, judged.calls, judged.verdicts = judged.verdicts, marked, []
    note = (
        f"`{judged.judge}` traced episode {id_} without seeing its workers' reports. Its replies "
        "are kept, but its verdicts are left out: run the judge again."
    )
    return [note] if withdrawn else []


def _load(connection: Connection, id_: str, judged: _ByJudge) -> list[str]:
    name = _free_name(connection, judged.judge, msgspec.to_builtins(judged.sampling))
    renamed = (
        f"The judge `{judged.judge}` has other settings or another endpoint here, so the file's "
        f"is `{name}`."
    )
    notes = [] if name == judged.judge else [renamed]
    key = JudgeRunKey(id_, name, cast(RunKind, judged.__struct_config__.tag), judged.version)
    token = judge_runs.take_lease(connection, key)
    stored = judge_runs.calls(connection, key)
    if any(ours != theirs for ours, theirs in zip(stored, judged.calls, strict=False)):
        notes.append(
            f"`{name}` has its own verdicts on episode {id_} here. The file's are left out."
        )
    elif len(judged.calls) > len(stored) or key not in judge_runs.of_episode(connection, id_):
        judge_runs.mark_used(connection, key, judged.first_used)
        if isinstance(judged, _Trace):
            judge_runs.save_guideline(connection, judged.guideline)
        elif isinstance(judged, _Answered):
            judge_runs.save_guideline(connection, judged.question)
        for call in judged.calls[len(stored) :]:
            judge_runs.add_call(connection, key, call)
        judge_runs.save_verdicts(connection, key, {_about(v): v for v in judged.verdicts})
    judge_runs.release_lease(connection, key, token)
    return notes


def _about(verdict: JudgeVerdict | Review | JudgeAnswer) -> int:
    return verdict.item if isinstance(verdict, JudgeAnswer) else verdict.action


def _free_name(connection: Connection, name: str, sampling: Sampling) -> str:
    while (stored := judge_runs.register_judge(connection, name, sampling)) != sampling:
        if lacks_only_server(sampling, stored):
            break
        name = suffixed(name, sampling)
    return name


def _problems(record: Record, judgment: _Judgment) -> Iterator[str]:
    actions = range(len(record.actions))
    enabled: list[tuple[int, int | None]] = []
    if isinstance(judgment, _Counterfactual):
        if not record.has_ledger:
            yield "an episode without rules has no counterfactuals"
        named = [need.action for need in judgment.necessary]
        enabled = [(need.action, need.breaks) for need in judgment.necessary]
    else:
        named = [_about(verdict) for verdict in judgment.verdicts]
        yield from _judge_problems(record, judgment)
    if isinstance(judgment, _Trace):
        enabled = [(v.action, later) for v in judgment.verdicts for later in v.enables]
    if not isinstance(judgment, _Answered):
        yield from (f"there is no action {number}" for number in named if number not in actions)
    if len(set(named)) < len(named):
        yield "it has two verdicts on one action"
    for number, later in enabled:
        if later is not None and later not in actions[number + 1 :]:
            yield f"action {number} is said to enable {later}, which is not a later action"


def _judge_problems(record: Record, judged: _ByJudge) -> Iterator[str]:
    if not 1970 < judged.first_used.year < 9999:
        yield "`first_used` is not a possible time"
    for call in judged.calls:
        amounts = (*msgspec.structs.astuple(call.usage), call.seconds)
        if any(not 0 <= (amount or 0) < 2**53 for amount in amounts):
            yield "a call's tokens, cost or seconds are out of range"
    if isinstance(judged, _Trace):
        if judged.guideline.version != judged.version:
            yield "the guideline's text does not give its version"
        for verdict in judged.verdicts:
            if verdict.contributes != bool(verdict.enables or verdict.direct):
                yield f"the verdict on action {verdict.action} contradicts what it enables"
        return
    if isinstance(judged, _Answered):
        yield from _answer_problems(record, judged)
        return
    messages = set(reviewable_messages(record))
    for review in judged.verdicts:
        if review.action not in messages:
            yield f"action {review.action} is not a message that can be reviewed"
        if not review.faults.keys() <= JUDGED_KINDS.keys():
            yield f"the review of action {review.action} has an unknown kind of fault"


def _answer_problems(record: Record, judged: _Answered) -> Iterator[str]:
    question = Question.of(judged.question)
    if question.version != judged.version:
        yield "the question's text does not give its version"
    items, actions = set(items_of(record, question.unit)), range(len(record.actions))
    for one in judged.verdicts:
        if one.item not in items:
            yield f"there is no {question.unit} {one.item} to answer about"
        if one.answer not in question.answers:
            yield f"`{one.answer[:80]}` is no answer to the question"
        if not one.cites or any(number not in actions for number in one.cites):
            yield f"the answer on {question.unit} {one.item} must cite actions that exist"
