"""Progress reports and cancellation for a long analysis."""

from collections.abc import Callable
from typing import Literal

from engine.errors import RunError

AnalysisStage = Literal["trace", "review", "answers", "counterfactual"]


class Stopped(RunError):
    """The work was told to stop. What it had stored is kept."""


class AnalysisMonitor:
    """Receives progress, and carries a request to stop. Any thread or signal handler may use it."""

    def __init__(
        self, on_progress: Callable[[AnalysisStage, int, int], None] | None = None
    ) -> None:
        """`on_progress` is called with the stage, how much of it is done, and its total."""
        self.progress = on_progress or (lambda *_: None)
        self.stop_reason: str | None = None

    def part(self, on_progress: Callable[[AnalysisStage, int, int], None]) -> "AnalysisMonitor":
        """A monitor for a part of the work. It has its own progress, and stops with this one."""
        return _Part(self, on_progress)

    def stop(self, reason: str) -> None:
        """Ask the work to stop. It ends once the call in flight is stored."""
        self.stop_reason = self.stop_reason or reason

    def check(self) -> None:
        if self.stop_reason:
            raise Stopped(self.stop_reason)

    async def gate(self) -> None:
        """`check`, in the form that a model client awaits before each call."""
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
