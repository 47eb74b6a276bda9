"""Measures the CCE of an episode or a sweep."""

import asyncio
import json
import os
from typing import Any, Literal, TypedDict, Unpack, overload

from agentworld._episodes import Episode, id_of
from agentworld._sweeps import Report, checked_method
from agentworld._waiting import wait_for
from app.analysis import (
    AnalysisMonitor,
    CceRequest,
    JudgingEstimate,
    episode_scope,
    estimate_judging,
    jobs_left,
    score_episode,
)
from app.cli.cce.progress import AnalysisProgress, tell_notes
from app.cli.cce.render import problem, show_judges_estimate
from app.cli.cce.sweep import sweep_progress, tell_errors
from app.cli.console.terminal import Output, tell
from app.cli.sweep.render import tell_logs_left
from app.store import Store
from app.sweeps.judging import estimate_sweep_judging, judge_sweep
from engine.errors import InputError

_Name = str | os.PathLike[str]


class _Options(TypedDict, total=False):
    method: str | None
    judge: _Name | None
    guideline: _Name | None
    api_base: str | None
    context: int | None
    chat_review: bool
    max_cost: float | None
    concurrency: int | None


@overload
def cce(
    episode: Episode | str, *, dry_run: Literal[False] = ..., **more: Unpack[_Options]
) -> dict[str, Any]: ...
@overload
def cce(*, sweep: str, dry_run: Literal[False] = ..., **more: Unpack[_Options]) -> Report: ...
@overload
def cce(
    episode: Episode | str | None = ...,
    *,
    sweep: str | None = ...,
    dry_run: Literal[True],
    **more: Unpack[_Options],
) -> JudgingEstimate: ...
def cce(
    episode: Episode | str | None = None,
    *,
    sweep: str | None = None,
    method: str | None = None,
    judge: _Name | None = None,
    guideline: _Name | None = None,
    api_base: str | None = None,
    context: int | None = None,
    chat_review: bool = True,
    max_cost: float | None = None,
    concurrency: int | None = None,
    dry_run: bool = False,
) -> dict[str, Any] | Report | JudgingEstimate:
    """Measure CCE, the share of actions that led to a win, as `agentworld cce` does.

    For an episode it returns the command's JSON, such as `cce` and `findings`, and for a sweep its
    report. After a cap or an outage, what is unjudged is None, and the same call continues.

    Args:
        method: The default is `ledger`, or `judge` with a judge.
        judge: A litellm model name, or the path of a team file.
        dry_run: Return an estimate of calls, tokens and cost, and call no model.
    """
    if (episode is None) == (sweep is None):
        raise InputError("Give either an episode or `sweep`.")
    if concurrency is not None and not (sweep and judge and concurrency > 0):
        raise InputError("`concurrency` is a number above 0, for a judge on a sweep.")
    if context is not None and context < 1000:
        raise InputError(f"A judge's `context` is at least 1,000 tokens, not {context}.")
    judges = [] if judge is None else [os.fspath(judge)]
    guideline = None if guideline is None else os.fspath(guideline)
    request = CceRequest.of(
        checked_method(method), judges, api_base, guideline, context, chat_review, max_cost
    )
    id_ = "" if episode is None else id_of(episode)
    if dry_run:
        return _estimate(id_, sweep, request)
    return _of_episode(id_, request) if sweep is None else _of_sweep(sweep, request, concurrency)


def _estimate(episode: str, sweep: str | None, request: CceRequest) -> JudgingEstimate:
    with Store.open() as store:
        request = request.identified(store)
        if sweep is not None:
            found = estimate_sweep_judging(store, sweep, request, tell_logs_left)
        elif request.judges:
            id_ = store.episode(episode).id
            jobs = jobs_left(store, id_, request)
            found = estimate_judging(store, episode_scope(id_), request, jobs)
        else:
            raise InputError("`dry_run` is for a judge or a sweep.")
    show_judges_estimate(Output(as_json=False), found, request)
    return found


def _of_episode(episode: str, request: CceRequest) -> dict[str, Any]:
    progress = AnalysisProgress(quiet=False)

    def score() -> dict[str, Any]:
        with Store.open() as store:
            scoring = score_episode(store, episode, request, progress.monitor, progress.begin)
            first, *others = asyncio.run(scoring)
        if others:
            raise InputError(
                "Several judges or guidelines have traced this episode. Name the `judge` and the "
                '`guideline`, or read them all with `.table("verdicts")`.'
            )
        if text := problem(first):
            tell(text)
        # As a program would read the command's output: with lists, and no tuples.
        return dict(json.loads(json.dumps(first.as_json())))

    return wait_for(score, progress.monitor.stop)


def _of_sweep(name: str, request: CceRequest, concurrency: int | None) -> Report:
    monitor = AnalysisMonitor()

    def score() -> Report:
        with Store.open() as store:
            known = request.identified(store)
            tell_notes(known.judges)
            run = judge_sweep(
                store, name, known, concurrency, monitor, sweep_progress(known), tell_logs_left
            )
        tell_errors(run)
        return Report(run.report)

    return wait_for(score, monitor.stop)
