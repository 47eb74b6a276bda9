"""How a sweep's progress is followed, and how it is stopped."""

from dataclasses import dataclass, field

from app.sweeps.plan.planner import SweepPlan


@dataclass
class RunStatus:
    # Episodes that the command asks for, and how many of them have succeeded or failed.
    total: int = 0
    scored: int = 0
    errors: int = 0
    proofs: int = 0
    proofs_done: int = 0
    # In dollars. It is a lower bound unless `is_cost_known`.
    spent: float = 0.0
    is_cost_known: bool = True
    # The episodes under way: what each is, by its id.
    running: dict[str, str] = field(default_factory=dict)


class SweepObserver:
    """Its methods are called on the thread that runs the sweep. This one shows nothing."""

    # Any thread, and a signal handler, may set it.
    stop_reason: str | None = None

    def begin(self, plan: SweepPlan) -> None:
        for text in plan.notes:
            self.note(text)

    def note(self, text: str) -> None:
        pass

    def update(self, status: RunStatus) -> None:
        pass
