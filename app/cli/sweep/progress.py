"""Runs a sweep in this process, with its progress on standard error and Ctrl-C to stop it."""

import sys
import time
from collections import Counter
from contextlib import closing, suppress
from datetime import timedelta
from functools import partial
from itertools import islice

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from app.cli.console.screen import find_screen, line_on
from app.cli.console.signals import ABORTED, STOPPING, stopped_by_signals
from app.cli.console.terminal import one_line, tell
from app.formatting import dollars
from app.store import Store
from app.store.sweeps import Sweep
from app.sweeps.execution.progress import RunStatus, SweepObserver
from app.sweeps.plan import SweepDesign
from app.sweeps.plan.planner import SweepPlan
from app.sweeps.run import run_sweep

_RUNNING_SHOWN = 6
_REDRAW_SECONDS = 0.2
# Plain progress prints a line for every 5% of the episodes, and at least one each minute.
_STEPS = 20
_QUIET_SECONDS = 60


def play_with_progress(
    store: Store,
    design: SweepDesign,
    *,
    concurrency: int | None = None,
    workers: int | None = None,
    dask: str | None = None,
) -> bool:
    """Run a sweep and explain its losses. Return whether all that the design asks for is scored."""
    progress = progress_display()
    with (
        stopped_by_signals(progress.stop, lambda: tell(STOPPING), progress.abort),
        closing(progress),
    ):
        sweep = run_sweep(
            store, design, concurrency=concurrency, workers=workers, dask=dask, observer=progress
        )
    is_done = not progress.tell_unscored(sweep)
    if not progress.stop_reason:
        # Imported late, since the workers would start that much later.
        from app.cli.sweep.explaining import explain_after_play

        explain_after_play(store, sweep, workers)
    return is_done


def progress_display() -> "_Lines":
    """Choose the display that suits standard error."""
    return _Bar(screen) if (screen := find_screen()) else _Lines()


class _Lines(SweepObserver):
    """Progress as plain lines, for a file or a pipe."""

    def __init__(self) -> None:
        self._wanted: set[str] = set()
        self._shown_at, self._step = time.monotonic(), (0, 0)
        # When the first episode began, and how many were scored before.
        self._began: tuple[float, int] | None = None

    def begin(self, plan: SweepPlan) -> None:
        self._wanted = {cell.identity for cell in plan.wanted}
        name, total, missing = plan.sweep.name, len(plan.wanted), len(plan.missing)
        added = sum(cell.team.reference for cell in plan.wanted)
        reference = f" ({added:,} of them the scripted reference)" if added else ""
        tell(f"Sweep {name}: {total:,} episode(s){reference}, {missing:,} to play.")
        super().begin(plan)
        if missing:
            tell(f"To watch: agentworld serve, then /sweeps/{name}")

    def note(self, text: str) -> None:
        tell(one_line(text))

    def update(self, status: RunStatus) -> None:
        ended = status.scored + status.errors
        step = (
            status.proofs_done * 4 // max(status.proofs, 1) % 4 if status.proofs > 100 else 0,
            ended * _STEPS // max(status.total, 1),
        )
        line = self._line(status)
        quiet = time.monotonic() - self._shown_at
        if (step != self._step and quiet > 1) or quiet > _QUIET_SECONDS:
            self._shown_at, self._step = time.monotonic(), step
            tell(line)

    def close(self) -> None:
        pass

    def tell_unscored(self, sweep: Sweep) -> bool:
        """Print this run's unscored episodes by cause. Return whether there are any."""
        own = (cell.episode for cell in sweep.cells if cell.identity in self._wanted)
        words = {"error": "with an error", "running": "running elsewhere"}
        counts = Counter(
            words.get(info.status, info.status) if info else "not begun"
            for info in own
            if not (info and info.is_decided)
        )
        if left := ", ".join(f"{count:,} {what}" for what, count in counts.items()):
            tell(f"Not scored: {left}. The same command does only what is missing.")
        return bool(left)

    def stop(self, reason: str) -> None:
        self.stop_reason = reason

    def abort(self) -> None:
        self.close()
        tell(ABORTED)

    def _line(self, status: RunStatus) -> str:
        if status.proofs_done < status.proofs:
            return f"Proving seeds: {status.proofs_done:,} of {status.proofs:,}"
        parts = [f"{status.scored:,} of {status.total:,} scored"]
        parts += [f"{status.errors:,} error(s)"] if status.errors else []
        parts += [f"{len(status.running):,} running"] if status.running else []
        if status.is_cost_known:
            parts.append(f"cost {dollars(status.spent)}")
        elif status.spent:
            parts.append(f"cost at least {dollars(status.spent)}")
        else:
            parts.append("cost unknown")
        began, before = self._began = self._began or (time.monotonic(), status.scored)
        left = status.total - status.scored - status.errors
        # Episodes that began together also end together, which says little of the pace.
        if left and status.scored - before >= max(len(status.running), 1):
            seconds = (time.monotonic() - began) / (status.scored - before) * left
            parts.append(f"about {timedelta(seconds=round(seconds))} left")
        return "; ".join(parts)


class _Bar(_Lines):
    """Progress as a bar that redraws itself."""

    def __init__(self, console: Console) -> None:
        super().__init__()
        self._text = partial(line_on, console)
        self._live = Live(
            console=console, auto_refresh=False, transient=True, redirect_stdout=sys.stdout.isatty()
        )

    def update(self, status: RunStatus) -> None:
        if time.monotonic() - self._shown_at > _REDRAW_SECONDS:
            self._shown_at = time.monotonic()
            with suppress(OSError):
                self._live.start()
                self._live.update(self._draw(status), refresh=True)

    def close(self) -> None:
        with suppress(OSError):
            self._live.stop()

    def _draw(self, status: RunStatus) -> RenderableType:
        is_proving = status.proofs_done < status.proofs
        done = status.proofs_done if is_proving else status.scored
        total = status.proofs if is_proving else status.total
        bar = Table.grid(padding=(0, 1))
        bar.add_row(
            ProgressBar(total, done, 24, complete_style="blue"), self._text(self._line(status))
        )
        running = islice(status.running.items(), _RUNNING_SHOWN)
        lines = (self._text(one_line(f"  {id_}  {what}"), "dim") for id_, what in running)
        return Group(bar, *lines)
