"""A finished episode as every analysis reads it."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from engine import events as ev
from engine.credit import Credit, hand_over
from engine.errors import InputError
from engine.fold import FoldedState, first_own_action
from engine.world.state import Cue, State


class Record:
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
        """An episode from another engine has no ledger, true state or rules to run again."""
        return "rules" in self.start.scenario

    def need_ledger(self, method: str) -> None:
        if not self.has_ledger:
            raise InputError(
                f"The `{method}` method needs an episode of this engine. This one was imported "
                "without a ledger or rules; only a judge can trace it."
            )

    @cached_property
    def success_actions(self) -> dict[int, str]:
        """The actions that directly met a checkpoint, or part of one, each with its text."""
        pairs = zip(self.start.checkpoints, self.credit.met_by, strict=True)
        return {number: point.text for point, numbers in pairs for number in numbers}

    def role(self, seat: str) -> str:
        return self.start.seats[seat].role

    def hand_over(self, action: ev.Action) -> Cue | None:
        return hand_over(self.start, action)

    @property
    def own_actions(self) -> list[ev.Action]:
        """The actions that the episode's team made."""
        return self.actions[self.first_own :]

    def states(self) -> Iterator[tuple[ev.Action, State]]:
        """Each action with the true state just before it. Read a state before taking the next."""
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
