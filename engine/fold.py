"""Computes an episode's state and totals from its log alone, one event at a time."""

from dataclasses import dataclass, field

from engine import events as ev
from engine.world.sight import SightChanges
from engine.world.state import State

# Lost turns are no actions, so they raise CCE. Above this share of the turns, it is flagged.
LOST_TURNS_LIMIT = 0.05
# The settings that decide how a model plays, by their names in `ModelCall.dropped_settings`.
# `max_tokens` is there when the cap was sent under its newer name, which changes nothing.
DECISIVE_SETTINGS = {
    "temperature": "temperature",
    "reasoning_effort": "reasoning_effort",
    "max_completion_tokens": "max_tokens",
}


def has_many_lost_turns(actions: int, lost_turns: int) -> bool:
    """Whether so many turns were lost that the episode's CCE should be flagged."""
    return lost_turns > LOST_TURNS_LIMIT * (actions + lost_turns)


def first_own_action(start: ev.Start) -> int:
    """The number of the first action that the episode's own team chose. Above 0 only in a fork."""
    return max(start.fork.at + start.fork.replaced, 0) if start.fork else 0


class FoldedState:
    """The state after the events applied so far."""

    def __init__(self, start: ev.Start) -> None:
        self.state: State = {id_: dict(fields) for id_, fields in start.state.items()}
        self.sight: dict[str, set[str]] = {seat: set() for seat in start.seats}
        self.achieved = start.achieved
        self._see(start.sight)

    def apply(self, event: ev.Event) -> None:
        if isinstance(event, ev.Action | ev.RoundEnd):
            for id_, fields in event.delta.effects.items():
                self.state.setdefault(id_, {}).update(fields)
            self._see(event.delta.sight)
            self.achieved = event.delta.achieved or self.achieved

    def _see(self, changes: SightChanges) -> None:
        for seat, entries in changes.items():
            for entry in entries:
                (self.sight[seat].add if entry[0] == "+" else self.sight[seat].discard)(entry[1:])


@dataclass
class Tally:
    """An episode's running totals. A total is None once any call's share of it is unknown."""

    status: str = "running"
    reason: str = ""
    partial: float | None = None
    rounds: int = 0
    actions: int = 0
    chats: int = 0
    refused: int | None = 0
    lost_turns: int = 0
    # Of a fork: how many of the actions its own team did not make.
    kept_actions: int = 0
    # What its models were no longer sent, summed over seats, workers and the lead. None if some
    # agent's memory is its own, and no other forgot anything.
    forgotten_turns: int | None = 0
    forgotten_messages: int | None = 0
    # The team's settings that some request went without.
    unsent_settings: list[str] = field(default_factory=list)
    calls: int = 0
    input_tokens: int | None = 0
    output_tokens: int | None = 0
    cost: float | None = 0.0
    # What is known to be spent, which is what a cap can be held against.
    known_tokens: int = 0
    known_cost: float = 0.0
    state_hash: str | None = ""
    _first_own: int = 0
    # By seat and worker: the turns and messages that it has forgotten so far.
    _forgotten: dict[tuple[str | None, int | None], tuple[int, int]] = field(default_factory=dict)

    def add(self, event: ev.Event) -> None:
        if not isinstance(event, ev.End):
            self.status, self.reason = "running", ""
        match event:
            case ev.Start():
                self.state_hash = event.state_hash
                self._first_own = first_own_action(event)
                if any(seat.agent in ("custom", "remote") for seat in event.seats.values()):
                    # A user's own agent may call models, and we do not see those calls.
                    self.input_tokens = self.output_tokens = self.cost = None
                    self.forgotten_turns = self.forgotten_messages = None
                if event.is_foreign:
                    self.input_tokens = self.output_tokens = self.cost = self.refused = None
                    self.forgotten_turns = self.forgotten_messages = None
            case ev.RoundStart():
                self.rounds = event.round
            case ev.Action():
                self.actions += 1
                self.kept_actions += event.number < self._first_own
                self.chats += event.message is not None
                if self.refused is not None:
                    self.refused += event.outcome == "refused"
            case ev.LostTurn():
                self.lost_turns += 1
            case ev.ModelCall():
                self._add_call(event)
                if event.finish_reason != ev.NO_REPLY:
                    self._add_omissions(event)
            case ev.RoundEnd():
                self.state_hash = event.state_hash
            case ev.End():
                self.status, self.reason = event.status, event.reason
                self.partial, self.state_hash = event.partial, event.state_hash

    def _add_omissions(self, call: ev.ModelCall) -> None:
        if call.trimmed_turns or call.trimmed_news:
            # A call gives all that its agent has forgotten up to then.
            turns, news = self._forgotten.get(agent := (call.seat, call.worker), (0, 0))
            self._forgotten[agent] = max(turns, call.trimmed_turns), max(news, call.trimmed_news)
            self.forgotten_turns = sum(turns for turns, _ in self._forgotten.values())
            self.forgotten_messages = sum(messages for _, messages in self._forgotten.values())
        if unsent := {DECISIVE_SETTINGS.get(name, "") for name in call.dropped_settings} - {""}:
            self.unsent_settings = sorted(unsent.union(self.unsent_settings))

    def _add_call(self, call: ev.ModelCall) -> None:
        usage = call.usage
        self.calls += 1
        self.known_tokens += (usage.input_tokens or 0) + (usage.output_tokens or 0)
        self.known_cost += usage.cost or 0.0
        for name in ("input_tokens", "output_tokens", "cost"):
            total, share = getattr(self, name), getattr(usage, name)
            setattr(self, name, None if total is None or share is None else total + share)
