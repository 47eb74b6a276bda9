"""`agentworld cce --sweep`. It is a module of its own so that `cce EPISODE` loads no sweep code."""

from collections.abc import Callable

from app.analysis import CceRequest, EpisodeAsking
from app.cli.cce.progress import analysis_progress, tell_notes
from app.cli.cce.render import show_judges_estimate
from app.cli.console.terminal import Output, one_line, tell
from app.cli.sweep.render import report_text, tell_logs_left
from app.formatting import dollars
from app.store import Store
from app.sweeps.judging import SweepJudging, estimate_sweep_judging, judge_sweep
from engine.errors import InputError
from engine.text import counted

_PROGRESS_LINES = 20
_SHOWN_ERRORS = 5


def score_sweep(
    name: str, request: CceRequest, dry_run: bool, concurrency: int | None, output: Output
) -> int:
    """Analyse a sweep and print its leaderboard. Return the exit status."""
    if concurrency and not request.judges:
        raise InputError("--concurrency is for a judge. Give --judge MODEL too.")
    on_progress = sweep_progress(request)
    with Store.open() as store:
        name, request = store.sweep(name).name, request.identified(store)
        if dry_run:
            estimate = estimate_sweep_judging(store, name, request, tell_logs_left)
            show_judges_estimate(output, estimate, request, sweep=name)
            return 0
        tell_notes(request.judges)
        with analysis_progress(quiet=True) as progress:
            run = judge_sweep(
                store, name, request, concurrency, progress.monitor, on_progress, tell_logs_left
            )
    _show(run, len(request.judges), output)
    return 1 if run.errors else 0


def sweep_progress(request: CceRequest) -> Callable[[int, int, float | None], None]:
    """Return the `on_progress` of `judge_sweep`, which prints a line for every 5%."""

    def on_progress(done: int, total: int, cost: float | None) -> None:
        if done * _PROGRESS_LINES // total > (done - 1) * _PROGRESS_LINES // total:
            spent = f"; cost {dollars(cost)}" if request.judges else ""
            tell(f"{done:,} of {total:,} done{spent}")

    return on_progress


def _show(run: SweepJudging, judges: int, output: Output) -> None:
    text = report_text(run.report, "leaderboard", *(["judges"] if judges > 1 else []))
    if judges:
        text += (
            f"\n\nThis run made {counted(run.calls, 'call')}; cost {dollars(run.cost)}. Left: "
            f"{counted(run.to_trace, 'trace')} and {counted(run.to_review, 'chat review')}."
        )
    judging = {k: getattr(run, k) for k in ("calls", "cost", "to_trace", "to_review", "errors")}
    output.show(run.report.as_json() | {"judging": judging}, text)
    tell_errors(run)


def tell_errors(run: SweepJudging | EpisodeAsking) -> None:
    for error in run.errors[:_SHOWN_ERRORS]:
        tell(f"Error: {one_line(error)}")
    if len(run.errors) > _SHOWN_ERRORS:
        tell(f"There are {len(run.errors) - _SHOWN_ERRORS:,} more, which --json lists.")
    if run.errors:
        tell("All that was done is stored. The same command again does only what is missing.")
