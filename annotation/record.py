"""The log of a finished episode, in the form that every analysis reads."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from engine import events as ev
from engine.credit import Credit, hand_over
from engine.errors import InputError
from engine.fold import FoldedState, first_own_action
from engine.world.state import Cue, State


class Record:
    """A finished episode: its log, its actions, and the engine's credit for each action.

    `first_own` is the number of the first action that the episode's own team made. It is 0 unless
    the episode is a fork. Raises InputError if the episode has not finished.
    """

    def __init__(self, log: Sequence[ev.Event]) -> None:
        start, end = log[0], log[-1]
        assert isinstance(start, ev.Start)
        if not isinstance(end, ev.End) or end.status in ("stopped", "error"):
            raise InputError("The episode has not finished, so nothing can be said of its outcome.")
        self.log, self.start, self.end = log, start, end
        self.actions = [event for event in log if isinstance(event, ev.Action)]
        self.credit = Credit(log)
        self.first_own = first_own_action(start)

    @property
    def succeeded(self) -> bool:
        return self.end.status == "succeeded"

    @property
    def has_ledger(self) -> bool:
        """Whether this engine played it. Other episodes have no ledger, true state or rules."""
        return "rules" in self.start.scenario

    @property
    def has_no_progress(self) -> bool:
        """Whether it was lost with no checkpoint met even in part, so there is nothing to trace."""
        return self.has_ledger and not (self.succeeded or self.success_actions)

    def need_ledger(self, method: str) -> None:
        """Raise InputError, naming the CCE method, if the episode has no ledger."""
        if not self.has_ledger:
            raise InputError(
                f"The `{method}` method needs an episode of this engine. This one was imported "
                "without a ledger or rules; only a judge can trace it."
            )

    @cached_property
    def success_actions(self) -> dict[int, str]:
        """The actions that directly met all or part of a checkpoint, each with its text."""
        pairs = zip(self.start.checkpoints, self.credit.met_by, strict=True)
        return {number: point.text for point, numbers in pairs for number in numbers}

    def role(self, seat: str) -> str:
        return self.start.seats[seat].role

    def hand_over(self, action: ev.Action) -> Cue | None:
        """The items that the action gave to another seat, if any."""
        return hand_over(self.start, action)

    @property
    def own_actions(self) -> list[ev.Action]:
        return self.actions[self.first_own :]

    def states(self) -> Iterator[tuple[ev.Action, State]]:
        """Yield each action with the true state just before it. The state changes in place."""
        folded = FoldedState(self.start)
        for event in self.log:
            if isinstance(event, ev.Action):
                yield event, folded.state
            folded.apply(event)

    @cached_property
    def final(self) -> FoldedState:
        folded = FoldedState(self.start)
        for event in self.log:
            folded.apply(event)
        return folded


def is_walk(action: ev.Action) -> bool:
    return action.outcome == "walking" or action.tool == "move_character"
