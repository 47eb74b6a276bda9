"""`agentworld cce --sweep`."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from itertools import count

from app.analysis.judge_estimate import estimate_judging
from app.analysis.judge_runner import CapScope, JudgeJob, JudgeJobResult, JudgeRunner
from app.analysis.request import CceRequest
from app.cli.cce.progress import tell_notes, watched
from app.cli.cce.render import give_judges_estimate
from app.cli.console.terminal import Output, one_line, tell
from app.cli.sweep.render import read_report, report_text, tell_of_logs
from app.formatting import dollars
from app.store import Store
from app.sweeps.judging import backlog, source_of, sweep_subject
from app.sweeps.reports import ReportOptions, SweepReport
from engine.errors import InputError
from engine.text import counted

_CONCURRENCY = 8
_STEPS = 20
_MOST_PROBLEMS = 5


def score_sweep(
    name: str, order: CceRequest, dry_run: bool, concurrency: int | None, output: Output
) -> int:
    """Gives the exit status."""
    if concurrency and not order.judges:
        raise InputError("--concurrency is for a judge. Give --judge MODEL too.")
    with Store.open() as store:
        sweep, order = store.sweep(name), order.identified(store)
        subject, jobs = sweep_subject(sweep), backlog(store, sweep, order, tell_of_logs)
        if dry_run:
            found = estimate_judging(store, subject, order, jobs)
            give_judges_estimate(output, found, order, sweep=sweep.name)
            return 0
        tell_notes(order.judges)
        at_once = (concurrency or _CONCURRENCY) if order.judges else 1
        runner = _work(store, subject, order, jobs, at_once)
        meter, problems = runner.meter, runner.problems
        left = backlog(store, sweep, order, tell_of_logs)
        report = _report(store, name, order)
    untraced, unreviewed = sum(job.traces for job in left), sum(job.reviews for job in left)
    if untraced and not problems:
        problems.append(f"{counted(untraced, 'trace')} with an unjudged action must be redone.")
    work = {"calls": meter.calls, "cost": meter.cost, "to_trace": untraced, "to_review": unreviewed}
    tables = ["judges"] * (len(order.judges) > 1)
    text = report_text(report, "leaderboard", *tables)
    if order.judges:
        text += (
            f"\n\nThis run made {counted(meter.calls, 'call')}; cost {dollars(meter.cost)}. Left: "
            f"{counted(untraced, 'trace')} and {counted(unreviewed, 'chat review')}."
        )
    output.give(report.as_json() | {"judging": work | {"errors": problems}}, text)
    for problem in problems[:_MOST_PROBLEMS]:
        tell(f"Error: {one_line(problem)}")
    if len(problems) > _MOST_PROBLEMS:
        tell(f"There are {len(problems) - _MOST_PROBLEMS:,} more, which --json lists.")
    if problems:
        tell("All that was done is stored. The same command again does only what is missing.")
    return 1 if problems else 0


def _work(
    store: Store, subject: CapScope, order: CceRequest, jobs: Sequence[JudgeJob], at_once: int
) -> JudgeRunner:
    finished = count(1)

    def on_done(_: JudgeJobResult) -> None:
        done = next(finished)
        if done * _STEPS // len(jobs) > (done - 1) * _STEPS // len(jobs):
            cost = f"; cost {dollars(runner.meter.cost)}" if order.judges else ""
            tell(f"{done:,} of {len(jobs):,} done{cost}")

    with watched(quiet=True) as progress:
        runner = JudgeRunner(store, subject, order, progress.watch, on_done=on_done)
        asyncio.run(runner.run(jobs, at_once))
    return runner


def _report(store: Store, name: str, order: CceRequest) -> SweepReport:
    if not order.judges:
        version = order.guideline.version if order.guideline else None
        return read_report(store, name, ReportOptions(order.method, None, version))
    for source in (source_of(order, judge) for judge in order.judges):
        # A judge may have broken off before its first verdict, or have had no win to trace.
        with suppress(InputError):
            return read_report(store, name, ReportOptions("judge", source.judge, source.guideline))
    return read_report(store, name)
