"""Shows an analysis's progress on standard error, and lets Ctrl-C stop it cleanly."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from app.analysis import AnalysisMonitor, AnalysisStage, Judge
from app.cli.console.signals import STOPPING, stopped_by_signals
from app.cli.console.terminal import one_line, tell

_STEPS = 10


class AnalysisProgress:
    """Prints a line for every 10% of each stage. Give `monitor` to the analysis."""

    def __init__(self, quiet: bool) -> None:
        self.monitor = AnalysisMonitor(None if quiet else self._report)
        self._judge = ""
        self._last: tuple[str, int] | None = None

    def begin(self, judge: Judge) -> None:
        self._judge = one_line(judge.name)

    def _report(self, stage: AnalysisStage, done: int, total: int) -> None:
        line = {
            "trace": f"{self._judge}: {{}} actions judged",
            "review": f"{self._judge}: {{}} messages reviewed",
            "answers": f"{self._judge}: {{}} answers",
            "counterfactual": "Counterfactuals: {} actions",
        }[stage]
        step = line, done * _STEPS // max(total, 1)
        # Print nothing for work that was already done.
        is_news = done < total or (self._last is not None and self._last[0] == line)
        if is_news and step != self._last:
            self._last = step
            before, _, after = line.rpartition("{}")
            tell(f"{before}{done:,} of {total:,}{after}")


def tell_notes(judges: Iterable[Judge]) -> None:
    for judge in judges:
        if judge.note:
            tell(f"Note: {one_line(judge.note)}")


@contextmanager
def analysis_progress(*, quiet: bool = False) -> Iterator[AnalysisProgress]:
    """Follow an analysis, and stop it at Ctrl-C. With `quiet`, print no progress."""
    progress = AnalysisProgress(quiet)
    with stopped_by_signals(progress.monitor.stop, lambda: tell(STOPPING)):
        yield progress
