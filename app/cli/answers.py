"""Runs `agentworld ask`, and prints its answers with links to the actions that they cite."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any
from urllib.parse import urlencode

import msgspec

from annotation.questions import Question
from app.analysis import (
    CceRequest,
    ItemAnswer,
    ask_episode,
    episode_scope,
    estimate_judging,
    jobs_left,
)
from app.cli.cce.progress import analysis_progress, tell_notes
from app.cli.cce.render import show_judges_estimate
from app.cli.cce.sweep import sweep_progress, tell_errors
from app.cli.console.terminal import Output, one_line, tell, wrapped
from app.cli.sweep.render import report_text, tell_logs_left
from app.formatting import dollars
from app.store import Store
from app.studies import link_base
from app.sweeps.judging import estimate_sweep_judging, judge_sweep, sweep_answers
from engine.text import counted

_SHOWN_OF_A_SWEEP = 5


def show_asking_estimate(
    store: Store, request: CceRequest, episode: str | None, sweep: str | None, output: Output
) -> None:
    assert request.asks
    tell(_heading(request.asks))
    if sweep is None:
        id_ = store.episode(episode or "").id
        jobs = jobs_left(store, id_, request)
        estimate = estimate_judging(store, episode_scope(id_), request, jobs)
        show_judges_estimate(output, estimate, request, episode=id_)
    else:
        estimate = estimate_sweep_judging(store, sweep, request, tell_logs_left)
        show_judges_estimate(output, estimate, request, sweep=store.sweep(sweep).name)


def ask_one_episode(store: Store, request: CceRequest, episode: str, output: Output) -> int:
    """Ask about an episode and print every answer. Return the exit status."""
    assert request.asks
    tell_notes(request.judges)
    with analysis_progress() as progress:
        run = ask_episode(store, episode, request, progress.monitor, progress.begin)
    question, base = request.asks, link_base(store).url
    parts = [_heading(question), *run.notes]
    for judge in request.judges:
        own = [one for one in run.answers if one.judge == judge.name]
        parts += [*(_answer_text(one, base) for one in own), _totals(question, judge.name, own)]
    value = _as_json(question, run.answers, run.calls, run.cost, run.errors)
    output.show(value, "\n\n".join([*parts, _spent(run.calls, run.cost)]))
    tell_errors(run)
    return 1 if run.errors else 0


def ask_whole_sweep(
    store: Store, request: CceRequest, sweep: str, concurrency: int | None, output: Output
) -> int:
    """Ask about a sweep, and print the rates and a few answers. Return the exit status."""
    assert request.asks
    question, name, base = request.asks, store.sweep(sweep).name, link_base(store).url
    tell_notes(request.judges)
    on_progress = sweep_progress(request)
    with analysis_progress(quiet=True) as progress:
        run = judge_sweep(
            store, name, request, concurrency, progress.monitor, on_progress, tell_logs_left
        )
    judges = [judge.name for judge in request.judges]
    rates = [r for r in run.report.answers if r.version == question.version and r.judge in judges]
    parts = [_heading(question)]
    if rates:
        some = (
            one for one in sweep_answers(store, name, request) if one.answer not in (None, "no")
        )
        query = urlencode({"question": question.version, "judge": rates[0].judge})
        parts += [
            report_text(msgspec.structs.replace(run.report, answers=rates, notes=[]), "answers"),
            *(_answer_text(one, base) for one in islice(some, _SHOWN_OF_A_SWEEP)),
            f"All answers, while `agentworld serve` runs: {base}/sweeps/{name}/answers?{query}",
        ]
    elif not run.errors:
        parts.append(f"No scored episode of the sweep has any {question.unit} to ask about.")
    # Listing them reads every log.
    answers = sweep_answers(store, name, request) if output.is_json else ()
    value = _as_json(question, answers, run.calls, run.cost, run.errors)
    text = "\n\n".join([*parts, _spent(run.calls, run.cost)])
    output.show(value | {"rates": msgspec.to_builtins(rates)}, text)
    tell_errors(run)
    return 1 if run.errors else 0


def _heading(question: Question) -> str:
    answers = " | ".join(question.answers)
    read = f"Question {question.version}, of each {question.unit}. Answers: {answers}"
    return f"{wrapped(question.text)}\n{one_line(read)}"


def _answer_text(one: ItemAnswer, base: str) -> str:
    about = {"episode": "", "seat": f", seat {one.seat}"}.get(
        one.unit, f", #{one.action} by {one.seat}"
    )
    head = one_line(f"Episode {one.episode}{about}: {one.answer or 'UNANSWERED'}")
    parts = f" (read in {one.parts} parts)" if (one.parts or 1) > 1 else ""
    links = (f"{base}/episodes/{one.episode}/replay?action={number}" for number in one.cites)
    return "\n  ".join([head + parts, *([one_line(one.reason)] if one.reason else []), *links])


def _totals(question: Question, judge: str, answers: Sequence[ItemAnswer]) -> str:
    counts = Counter(one.answer for one in answers)
    said = [f"{answer} {counts[answer]:,}" for answer in question.answers]
    said += [f"unanswered {counts[None]:,}"] if counts[None] else []
    return one_line(f"{judge}, on {counted(len(answers), question.unit)}: {', '.join(said)}.")


def _spent(calls: int, cost: float | None) -> str:
    return f"This run made {counted(calls, 'call')}; cost {dollars(cost)}."


def _as_json(
    question: Question,
    answers: Iterable[ItemAnswer],
    calls: int,
    cost: float | None,
    errors: list[str],
) -> dict[str, Any]:
    given = list(answers)
    return {
        "question": question.name,
        "version": question.version,
        "text": question.text,
        "unit": question.unit,
        "answers": msgspec.to_builtins(given),
        "unanswered": sum(one.answer is None for one in given),
        "calls": calls,
        "cost": cost,
        "errors": errors,
    }
