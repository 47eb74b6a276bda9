"""Judges a whole sweep: traces its wins for CCE, reviews its chat, or asks it a question."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from annotation.methods import CCE_METHODS
from app.analysis import (
    AnalysisMonitor,
    Asked,
    CapScope,
    CceRequest,
    CceSource,
    Digest,
    ItemAnswer,
    Judge,
    JudgingEstimate,
    digests_of,
    episode_answers,
    estimate_judging,
    item_count,
)
from app.analysis.judge_runner import JudgeJob, JudgeJobResult, JudgeRunner
from app.store import EpisodeInfo, Store
from app.store.sweeps import Sweep
from app.sweeps.plan.planner import interleaved
from app.sweeps.reports import ReportOptions, SweepReport, report_of, scored_ids
from engine.errors import InputError
from engine.text import counted

DEFAULT_JUDGE_CONCURRENCY = 8


@dataclass(frozen=True)
class SweepJudging:
    """What one run of `judge_sweep` did, and what is left."""

    report: SweepReport
    # This run's model calls, and their cost in dollars. The cost is null if it is unknown.
    calls: int
    cost: float | None
    # The traces and the chat reviews, or episodes' answers to a question, that are missing.
    to_trace: int
    to_review: int
    errors: list[str]


def judge_sweep(
    store: Store,
    name: str,
    request: CceRequest,
    concurrency: int | None,
    monitor: AnalysisMonitor,
    on_progress: Callable[[int, int, float | None], None],
    on_reading: Callable[[int], bool],
) -> SweepJudging:
    """Do the traces and reviews that a sweep lacks, and report on it by the request's method.

    Args:
        request: Its judges must be `identified`.
        concurrency: The most episodes to judge at once. None is the default.
        monitor: Stops the run. What was done until then is stored.
        on_progress: Gets the jobs done, their total and the cost so far, after each job.
        on_reading: Is told how many logs are left to read, as `go_on` of `digests_of`.
    """
    sweep = store.sweep(name)
    runner, jobs = sweep_runner(store, sweep, request, monitor, on_progress, on_reading)
    at_once = (concurrency or DEFAULT_JUDGE_CONCURRENCY) if request.judges else 1
    asyncio.run(runner.run(jobs, at_once))
    errors, left = runner.problems, _missing_jobs(store, sweep, request, on_reading)
    to_trace, to_review = sum(job.traces for job in left), sum(job.reviews for job in left)
    if to_trace and not errors:
        errors.append(f"{counted(to_trace, 'trace')} with an unjudged action must be redone.")
    if to_review and request.asks and not errors:
        episodes = counted(len({job.episode for job in left}), "episode")
        errors.append(f"Some items have no readable answer, in {episodes}.")
    report = _report(store, name, request, on_reading)
    return SweepJudging(report, runner.meter.calls, runner.meter.cost, to_trace, to_review, errors)


def sweep_runner(
    store: Store,
    sweep: Sweep,
    request: CceRequest,
    monitor: AnalysisMonitor,
    on_progress: Callable[[int, int, float | None], None] = lambda *_: None,
    on_reading: Callable[[int], bool] = lambda _: True,
) -> tuple[JudgeRunner, list[JudgeJob]]:
    """Return a runner for the sweep, and the jobs left to do. See `judge_sweep`."""
    jobs, ended = _missing_jobs(store, sweep, request, on_reading), list[bool]()

    def on_done(result: JudgeJobResult) -> None:
        ended.append(not (result.error or any(result.left)))
        runner.record.show(done=sum(ended))
        on_progress(len(ended), len(jobs), runner.meter.cost)

    runner = JudgeRunner(store, _cap_scope(sweep), request, monitor, on_done=on_done)
    runner.record.show(total=len(jobs))
    return runner, jobs


def estimate_sweep_judging(
    store: Store, name: str, request: CceRequest, on_reading: Callable[[int], bool]
) -> JudgingEstimate:
    """Estimate what `judge_sweep` would spend. It calls no model."""
    sweep = store.sweep(name)
    jobs = _missing_jobs(store, sweep, request, on_reading)
    return estimate_judging(store, _cap_scope(sweep), request, jobs)


def sweep_answers(store: Store, name: str, request: CceRequest) -> Iterator[ItemAnswer]:
    """Yield every item of a sweep with each judge's answer to the request's question."""
    assert request.asks
    for id_ in _episodes(store.sweep(name)):
        for judge in request.judges:
            yield from episode_answers(store, id_, Asked.of(request.asks, judge.name))


def _report(
    store: Store, name: str, request: CceRequest, go_on: Callable[[int], bool]
) -> SweepReport:
    if request.asks:
        return report_of(store, name, None, go_on)
    if not request.judges:
        version = request.guideline.version if request.guideline else None
        return report_of(store, name, ReportOptions(request.method, None, version), go_on)
    for source in (_source_of(request, judge) for judge in request.judges):
        options = ReportOptions("judge", source.judge, source.guideline)
        # A judge may have failed before its first verdict, or have had no win to trace.
        with suppress(InputError):
            return report_of(store, name, options, go_on)
    return report_of(store, name, None, go_on)


def _cap_scope(sweep: Sweep) -> CapScope:
    return CapScope("sweep", sweep.name, _episodes(sweep))


def _episodes(sweep: Sweep) -> list[str]:
    """Return the scored episodes, in an order that a cap can cut without favouring a team."""
    return scored_ids(interleaved(cell for cell in sweep.cells if not cell.team.reference))


def _source_of(request: CceRequest, judge: Judge | None) -> CceSource:
    if judge is None:
        return CceSource(request.method)
    return CceSource("judge", judge.name, request.question.version)


def _missing_jobs(
    store: Store, sweep: Sweep, request: CceRequest, go_on: Callable[[int], bool]
) -> list[JudgeJob]:
    """Return the jobs still to do. A failure scores 0 anyway, so only its chat is reviewed."""
    ids, infos = _episodes(sweep), {info.id: info for info in sweep.episodes}
    digests = digests_of(store, ids, go_on)
    if request.asks:
        return [
            JudgeJob(id_, judge, False, True)
            for id_ in ids
            for judge in request.judges
            if not _is_answered(infos[id_], digests[id_], Asked.of(request.asks, judge.name))
        ]
    is_replayed = CCE_METHODS[request.method].needs == "replays"
    judges: Sequence[Judge | None] = [None] if is_replayed else request.judges
    sources = [_source_of(request, judge) for judge in judges]
    jobs = []
    for id_ in ids:
        info, digest = infos[id_], digests[id_]
        for judge, source in zip(judges, sources, strict=True):
            traces = info.status == "succeeded" and not _is_traced(digest, source)
            reviews = bool(
                judge and request.review and info.chats and judge.name not in digest.reviews
            )
            if traces or reviews:
                jobs.append(JudgeJob(id_, judge, traces, reviews))
    return jobs


def _is_answered(info: EpisodeInfo, digest: Digest, asked: Asked) -> bool:
    given = sum(sum(one.counts.values()) for one in digest.answers if one.asked == asked)
    return given >= item_count(info, asked.unit)


def _is_traced(digest: Digest, source: CceSource) -> bool:
    return any(share.source == source and share.least == share.most for share in digest.shares)
