"""How long work reports its progress, and is told to stop."""

from collections.abc import Callable
from typing import Literal

from engine.errors import RunError

AnalysisStage = Literal["trace", "review", "counterfactual"]


class Stopped(RunError):
    """The work was told to stop. What it had stored is kept."""


class AnalysisMonitor:
    """Any thread may use it, and so may a signal handler."""

    def __init__(
        self, on_progress: Callable[[AnalysisStage, int, int], None] | None = None
    ) -> None:
        """`on_progress` gets the stage, how much of it is done, and its total."""
        self.progress = on_progress or (lambda *_: None)
        self.stop_reason: str | None = None

    def part(self, on_progress: Callable[[AnalysisStage, int, int], None]) -> "AnalysisMonitor":
        """For a part of the work: it has its own progress, and stops with the whole."""
        return _Part(self, on_progress)

    def stop(self, reason: str) -> None:
        """The work ends once the call in flight is stored."""
        self.stop_reason = self.stop_reason or reason

    def check(self) -> None:
        if self.stop_reason:
            raise Stopped(self.stop_reason)

    async def gate(self) -> None:
        self.check()


class _Part(AnalysisMonitor):
    def __init__(
        self, whole: AnalysisMonitor, on_progress: Callable[[AnalysisStage, int, int], None]
    ) -> None:
        super().__init__(on_progress)
        self._whole = whole

    def check(self) -> None:
        self._whole.check()
        super().check()
