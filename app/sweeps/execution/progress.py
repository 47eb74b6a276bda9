"""Lets a caller follow and stop a running sweep."""

from dataclasses import dataclass, field

from app.sweeps.plan.planner import SweepPlan


@dataclass
class RunStatus:
    """How far the current run of a sweep has come."""

    # Episodes that the command asks for, and how many of them have succeeded or failed.
    total: int = 0
    scored: int = 0
    errors: int = 0
    # Pairs of task and seed for the scripted team to try first.
    proofs: int = 0
    proofs_done: int = 0
    # In dollars. It is a lower bound unless `is_cost_known`.
    spent: float = 0.0
    is_cost_known: bool = True
    # The episodes under way: a description of each, by id.
    running: dict[str, str] = field(default_factory=dict)
    # Why episodes are left unscored: the cap, errors and suspended teams.
    problems: list[str] = field(default_factory=list)

    @classmethod
    def before(cls, plan: SweepPlan) -> "RunStatus":
        return cls(len(plan.wanted), len(plan.wanted) - len(plan.missing))


class SweepObserver:
    """Receives a run's progress, on the thread that runs the sweep. Subclass it to show that."""

    # Set it to stop the sweep. Any thread, or a signal handler, may do so.
    stop_reason: str | None = None

    def begin(self, plan: SweepPlan) -> None:
        """Called once, before anything is played."""
        for text in plan.notes:
            self.note(text)

    def note(self, text: str) -> None:
        """Called with a message for the user."""

    def update(self, status: RunStatus) -> None:
        """Called many times a second while the run lasts."""
