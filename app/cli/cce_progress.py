"""Reports an analysis's progress on standard error, and lets Ctrl-C stop it with nothing lost."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from app.analysis import Judge
from app.analysis.watch import Stage, Watch
from app.cli.progress import STOPPING
from app.cli.terminal import one_line, tell

_STEPS = 10
_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class AnalysisProgress:
    def __init__(self, quiet: bool) -> None:
        self.watch = Watch(None if quiet else self._report)
        self._judge = ""
        self._last: tuple[str, int] | None = None

    def begin(self, judge: Judge) -> None:
        self._judge = one_line(judge.name)

    def _report(self, stage: Stage, done: int, total: int) -> None:
        line = {
            "trace": f"{self._judge}: {{}} actions judged",
            "review": f"{self._judge}: {{}} messages reviewed",
            "counterfactual": "Counterfactuals: {} actions",
        }[stage]
        step = line, done * _STEPS // max(total, 1)
        # Work that is found done needs no word.
        is_news = done < total or (self._last is not None and self._last[0] == line)
        if is_news and step != self._last:
            self._last = step
            before, _, after = line.rpartition("{}")
            tell(f"{before}{done:,} of {total:,}{after}")


@contextmanager
def watched(*, quiet: bool = False) -> Iterator[AnalysisProgress]:
    progress = AnalysisProgress(quiet)

    def stop(number: int, _frame: object) -> None:
        cause = "Ctrl-C" if number == signal.SIGINT else signal.Signals(number).name
        progress.watch.stop(f"Stopped by {cause}.")
        # A second signal kills the process, which loses only the call in flight.
        for each in _SIGNALS:
            signal.signal(each, signal.SIG_DFL)
        # This thread may have been interrupted in mid-write.
        threading.Thread(target=tell, args=[STOPPING]).start()

    before = [signal.signal(number, stop) for number in _SIGNALS]
    try:
        yield progress
    finally:
        for number, handler in zip(_SIGNALS, before, strict=True):
            signal.signal(number, handler)
