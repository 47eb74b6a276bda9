"""`agentworld cce --sweep`."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from itertools import count

from app.amounts import dollars
from app.analysis.scoring import Order
from app.cli.cce_progress import watched
from app.cli.report_sheet import read_report, report_text, tell_of_logs
from app.cli.terminal import Output, one_line, table, tell, wrapped
from app.experiments.design import check_cap
from app.experiments.judging.backlog import Job, backlog, source_of, spent_on
from app.experiments.judging.estimate import ASSUMPTIONS, estimate
from app.experiments.judging.meter import Meter
from app.experiments.judging.working import DEFAULT_CONCURRENCY, work_through
from app.experiments.reporting import Choice, Report
from app.experiments.reporting.figures import total_of
from app.store import Store
from app.store.sweep_info import Sweep
from engine.counting import counted
from engine.errors import InputError

_STEPS = 20
_MOST_PROBLEMS = 5


def score_sweep(
    name: str,
    order: Order,
    dry_run: bool,
    max_cost: float | None,
    concurrency: int | None,
    output: Output,
) -> int:
    """Gives the exit status."""
    if not order.judges and (max_cost is not None or concurrency):
        raise InputError("--max-cost and --concurrency are for a judge. Give --judge MODEL too.")
    check_cap(max_cost)
    with Store.open() as store:
        sweep = store.sweep(name)
        for judge in order.judges:
            judge.check(store)
        jobs = backlog(store, sweep, order, tell_of_logs)
        spent = spent_on(store, sweep, order.judges) if order.judges else 0.0
        if dry_run:
            _give_estimate(store, sweep, order, jobs, spent, max_cost, output)
            return 0
        at_once = (concurrency or DEFAULT_CONCURRENCY) if order.judges else 1
        meter, problems = _work(store, order, jobs, spent, max_cost, at_once)
        left = backlog(store, sweep, order, tell_of_logs)
        report = _report(store, name, order)
    untraced, unreviewed = sum(job.traces for job in left), sum(job.reviews for job in left)
    if untraced and not problems:
        problems.append(f"{counted(untraced, 'trace')} with an unreadable verdict must be redone.")
    work = {"calls": meter.calls, "cost": meter.cost, "to_trace": untraced, "to_review": unreviewed}
    text = report_text(report, "leaderboard", *(["judges"] if len(order.judges) > 1 else []))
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
    store: Store, order: Order, jobs: Sequence[Job], spent: float, cap: float | None, at_once: int
) -> tuple[Meter, list[str]]:
    finished = count(1)

    def on_done() -> None:
        done = next(finished)
        if done * _STEPS // len(jobs) > (done - 1) * _STEPS // len(jobs):
            cost = f"; cost {dollars(meter.cost)}" if order.judges else ""
            tell(f"{done:,} of {len(jobs):,} done{cost}")

    with watched(quiet=True) as progress:
        meter = Meter(progress.watch, cap, spent, lambda words: tell(f"Warning: {words}"))
        work = work_through(store, order, jobs, meter, progress.watch, at_once, on_done)
        return meter, asyncio.run(work)


def _report(store: Store, name: str, order: Order) -> Report:
    if not order.judges:
        version = order.guideline.version if order.guideline else None
        return read_report(store, name, Choice(order.method, None, version))
    for source in (source_of(order, judge) for judge in order.judges):
        # A judge may have broken off before its first verdict, or have had no win to trace.
        with suppress(InputError):
            return read_report(store, name, Choice("judge", source.judge, source.guideline))
    return read_report(store, name)


def _give_estimate(
    store: Store,
    sweep: Sweep,
    order: Order,
    jobs: Sequence[Job],
    spent: float,
    cap: float | None,
    output: Output,
) -> None:
    found = [asyncio.run(estimate(store, order, judge, jobs)) for judge in order.judges]
    cost = total_of([one.cost for one in found])
    value = {
        "sweep": sweep.name,
        "method": order.method,
        "to_trace": sum(job.traces for job in jobs),
        "calls": sum(one.calls for one in found),
        "cost": cost,
        "spent": spent,
        "judges": [asdict(one) for one in found],
    }
    if not found:
        output.give(value, f"{counted(len(jobs), 'win')} to trace. It calls no model.")
        return
    head = ("JUDGE", "WINS TO TRACE", "CHATS TO REVIEW", "CALLS", "TOKENS IN", "TOKENS OUT", "COST")
    rows = [
        (judge, *(f"{number:,}" for number in numbers), dollars(price))
        for judge, *numbers, price in (asdict(one).values() for one in found)
    ]
    lines = [table([head, *rows]), "", wrapped(f"An estimate; no model was called. {ASSUMPTIONS}")]
    if spent:
        lines.append(f"These judges have spent {dollars(spent)} on the sweep so far.")
    if cap is not None and cost is None:
        lines.append("The cap cannot be enforced on an unknown price. A team file can give one.")
    elif cap is not None and spent + (cost or 0) > cap:
        lines.append(f"The cap of ${cap:g} would stop it before the end.")
    output.give(value, "\n".join(lines))
