"""The log of a finished episode, in the form that every analysis reads."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from engine import events as ev
from engine.credit import Credit, hand_over
from engine.errors import InputError
from engine.fold import FoldedState, first_own_action
from engine.world.state import Cue, State, Transmission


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

    @cached_property
    def turns(self) -> list[ev.TurnEvent]:
        return [event for event in self.log if isinstance(event, ev.TurnEvent)]

    @cached_property
    def fork_seq(self) -> int:
        """The seq of the first turn that a fork did not keep. It is 0 for any other episode."""
        if (fork := self.start.fork) is None:
            return 0
        turn = fork.first_turn_not_kept(self.log)
        return (turn or self.end).seq

    @property
    def first_own_seq(self) -> int:
        """What came before this seq was kept from a fork's parent, or replaced."""
        return self.fork_seq + bool(self.start.fork and self.start.fork.replaced)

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

    @cached_property
    def deliveries(self) -> "Deliveries":
        return Deliveries(self.log)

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


class Deliveries:
    """Which seats each message reached under a limited channel. Messages go by action number.

    It knows only the messages that went through such a channel. Any other reached its addressees.
    """

    def __init__(self, log: Sequence[ev.Event]) -> None:
        self._sent: dict[int, Transmission] = {}
        # By message and seat: the seat's first action with the message in hand, if it made one.
        self._read_at: dict[int, dict[str, int | None]] = {}
        is_simultaneous = isinstance(log[0], ev.Start) and log[0].order == "simultaneous"
        # By seat: the messages that it has not acted on, each with the turn that delivered it.
        unread = defaultdict[str, dict[int, tuple[int, int] | None]](dict)
        for event in log:
            turn = None
            if isinstance(event, ev.Action):
                turn = event.round, event.extra
                for number, came in list(unread[event.seat].items()):
                    # In simultaneous order, all seats choose before any of them acts.
                    if not (is_simultaneous and came == turn):
                        self._read_at[number][event.seat] = event.number
                        del unread[event.seat][number]
                if event.delta.transmission:
                    self._sent[event.number] = event.delta.transmission
                    self._read_at[event.number] = {}
            if isinstance(event, ev.Action | ev.RoundEnd):
                for number, seat in event.delta.delivered:
                    self._read_at[number][seat] = None
                    unread[seat][number] = turn

    def reached(self, number: int) -> list[str] | None:
        """The seats that an action's message reached, or None if no channel limited it."""
        return list(self._read_at[number]) if number in self._sent else None

    @cached_property
    def unread(self) -> set[int]:
        """The messages that reached nobody, or only seats that never acted again."""
        return {n for n, seats in self._read_at.items() if {*seats.values()} <= {None}}

    def may_enable(self, number: int, later: ev.Action) -> bool:
        """False if `number` is a message that had not reached the seat of `later` by then."""
        if number not in self._sent:
            return True
        first = self._read_at[number].get(later.seat)
        return first is not None and first <= later.number

    def describe(self, number: int) -> str:
        """What became of an action's message, as a sentence. Empty if no channel limited it."""
        if not (sent := self._sent.get(number)):
            return ""
        reached = self._read_at[number]
        got = [f"{seat} in round {sent.arrivals[seat]}" for seat in reached]
        lost = [seat for seat, round_ in sent.arrivals.items() if round_ is None]
        late = [seat for seat in sent.arrivals if seat not in reached and seat not in lost]
        parts = [f"It reached {', '.join(got) or 'nobody'}."]
        if lost:
            parts.append(f"It was lost on the way to {', '.join(lost)}.")
        if late:
            parts.append(f"It was still on the way to {', '.join(late)} at the end.")
        if sent.cut:
            parts.append(f"The allowance cut off its end: {ev.encode(sent.cut).decode()}.")
        return " ".join(parts)


def is_walk(action: ev.Action) -> bool:
    return action.outcome == "walking" or action.tool == "move_character"
