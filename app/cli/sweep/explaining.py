"""Explains a sweep's losses, with its progress on standard error."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from app.cli.console.terminal import tell
from app.store import Store
from app.store.sweeps import Sweep
from app.sweeps.explaining import (
    ExplainedLoss,
    explain_losses,
    explained_losses,
    unexplained_losses,
)
from app.sweeps.reports import ReportOptions, SweepReport, find_sweeps, report_of_sweep

if TYPE_CHECKING:
    import pandas as pd

# A command that plays a sweep leaves more losses than this to the report. A built-in team loses an
# episode in far less time than it takes to explain.
MOST_AFTER_PLAY = 200
_QUIET_SECONDS = 5.0


def explain_with_progress(
    store: Store, sweep: Sweep, *, cores: int | None = None, retry: bool = False
) -> None:
    told_at = time.monotonic()

    def on_progress(done: int, total: int) -> None:
        nonlocal told_at
        if done < total and time.monotonic() - told_at > _QUIET_SECONDS:
            told_at = time.monotonic()
            tell(f"Explaining each new loss once: {total - done:,} to go.")

    explain_losses(store, sweep, on_progress, cores=cores, retry=retry)


def explain_sweep(store: Store, name: str) -> tuple[SweepReport, list[ExplainedLoss]]:
    """Explain every loss. Return them, and a report of which only `losses` is complete."""
    sweep = find_sweeps(store, name)
    explain_with_progress(store, sweep, retry=True)
    report = report_of_sweep(store, sweep, ReportOptions(), go_on=lambda _: False)
    return report, list(explained_losses(store, sweep))


def sweep_table(store: Store, sweep: Sweep, kind: str) -> "pd.DataFrame":
    """Return a sweep's tidy table. That of its episodes needs each loss's verdict."""
    from app.tables import table_of

    if kind == "episodes":
        with skipped_by_ctrl_c():
            explain_with_progress(store, sweep)
    return table_of(store, sweep, kind)


@contextmanager
def skipped_by_ctrl_c() -> Iterator[None]:
    """Let the command go on to its report if the user does not want to wait."""
    try:
        yield
    except KeyboardInterrupt:
        tell("Stopped explaining. The other losses count as not explained yet.")


def explain_after_play(store: Store, sweep: Sweep, cores: int | None) -> None:
    if (count := unexplained_losses(store, sweep)) <= MOST_AFTER_PLAY:
        with skipped_by_ctrl_c():
            explain_with_progress(store, sweep, cores=cores)
    else:
        tell(f"Its {count:,} new losses will be explained when you open the sweep's report.")
