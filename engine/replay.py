"""Runs a stored log through the rules again, to verify it or to fork it."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass

import msgspec

from engine import events as ev
from engine.agents.protocol import Call, choice_in
from engine.agents.sanitize import fix_surrogates
from engine.errors import InputError, did_you_mean
from engine.fold import FoldedState
from engine.runtime import (
    ReplayDiverged,
    ReplayedEvent,
    Setup,
    describe_difference,
    end_event,
    take_turn,
)
from engine.turn_audit import ReplyAudit, TurnOrderAudit
from engine.workflow.audit import WorkflowAudit
from engine.world.game import Game, TurnOrder
from engine.world.goals import Verifier
from engine.world.rules import MAX_MESSAGE
from engine.world.state import Message, state_hash

# The sender of a fork's message. No seat's name can hold brackets.
_OBSERVER = "(observer)"
# The most lost turns that an error lists.
_LISTED = 20


@dataclass(frozen=True)
class Verification:
    """The result of verifying an episode."""

    # Whether everything agrees with the log.
    matches: bool
    # How many stored state hashes were checked.
    hashes_compared: int
    # The hash of the last state reached. Empty if the log cannot be read.
    state_hash: str
    # The first mismatch, in words.
    difference: str | None


def verify(
    log: Sequence[ev.Event], verifier: Verifier | None = None, *, strict_replies: bool = False
) -> Verification:
    """Replay a log's actions, and compare every effect and state hash with the stored one.

    Turns must come in order, and a model's action from its reply. Give `strict_replies` if the
    replies are known to have been read as this version reads them.
    """
    start = log[0]
    assert isinstance(start, ev.Start)
    game = Setup.from_start(start, verifier).new_game()
    folded, compared, difference = FoldedState(start), 0, None
    workflows, turns = WorkflowAudit(start), TurnOrderAudit(start, game)
    replies = ReplyAudit(start, game, strict=strict_replies)
    for event in log:
        folded.apply(event)
        misplaced = turns.follow(event) or replies.follow(event)
        difference = workflows.follow(event) or replay_event(game, start.order, event) or misplaced
        if isinstance(event, ev.Start | ev.RoundEnd | ev.End) and not difference:
            compared += 1
            if not event.state_hash == game.state_hash == state_hash(folded.state):
                difference = f"The state at event {event.seq} does not have its stored hash."
        if difference:
            break
    return Verification(difference is None, compared, game.state_hash, difference)


def replay_event(game: Game, order: TurnOrder, event: ev.Event) -> str | None:
    """Apply one event to the game. Return how the outcome differs from the log, or None."""
    round_ = game.world.round
    if game.verdict and isinstance(event, ev.RoundStart | ev.TurnEvent | ev.RoundEnd):
        return f"Event {event.seq} comes after the episode was decided."
    match event:
        case ev.RoundStart():
            seats = game.begin_round(order)
            return describe_difference(event, ev.RoundStart(round=round_ + 1, seats=seats))
        case ev.TurnEvent() if event.seat not in game.world.seats:
            return f"Event {event.seq} belongs to `{event.seat}`, which is no seat."
        case ev.TurnEvent(extra=extra) if extra and not game.goes_again(event.seat):
            return f"Event {event.seq} gives `{event.seat}` a turn that the round does not have."
        case ev.TurnEvent():
            again = take_turn(game, game.observe(event.seat), choice_in(event))
            return describe_difference(event, again)
        case ev.RoundEnd():
            delta = game.end_round()
            end = ev.RoundEnd(round=round_, delta=delta, state_hash=game.state_hash)
            return describe_difference(event, end)
        case ev.LeadEnd():
            game.disband(event.reason)
        case ev.End(status="succeeded" | "failed"):
            if verdict := game.verdict:
                return describe_difference(event, end_event(game, verdict.status, verdict.reason))
            return f"Event {event.seq} says that the episode {event.status}, but it is undecided."
    return None


def fork_turn(
    log: Sequence[ev.Event], at: int | None, lost_turn: int | None = None
) -> ev.TurnEvent:
    """The turn at which a fork is to begin: action number `at`, or the lost turn of that seq."""
    if (at is None) == (lost_turn is None):
        raise InputError("A fork begins either at an action or at a lost turn. Name one of them.")
    if at is None:
        lost = {event.seq: event for event in log if isinstance(event, ev.LostTurn)}
        if lost_turn not in lost:
            listed = ", ".join(map(str, list(lost)[:_LISTED])) + " and more" * (len(lost) > _LISTED)
            has = f"lost turns {listed}" if lost else "none"
            raise InputError(f"There is no lost turn {lost_turn}: the episode has {has}.")
        return lost[lost_turn]
    actions = [event for event in log if isinstance(event, ev.Action)]
    if not 0 <= at < len(actions):
        has = f"actions 0 to {len(actions) - 1}" if actions else "no action"
        raise InputError(f"There is no action {at}: the episode has {has}.")
    return actions[at]


def fork_events(
    log: Sequence[ev.Event],
    setup: Setup,
    first: ev.TurnEvent,
    *,
    replacement: Call | None = None,
    message: str | None = None,
    to: str | None = None,
) -> list[ev.Event]:
    """The events that follow a fork's start: its parent's before turn `first`, then the changes.

    `replacement` is played in place of that turn. `message` is sent to the seat `to`, or to every
    seat. The parent's model calls are not copied.
    """
    game = setup.new_game()
    events: list[ev.Event] = [
        copy(e) for e in log if e.seq < first.seq and isinstance(e, ReplayedEvent)
    ]
    for event in events:
        if difference := replay_event(game, setup.order, event):
            raise ReplayDiverged(f"The episode cannot be forked. {difference}")
    if replacement:
        if replacement.tool in ("chat", "complete") and getattr(log[0], "lead", None):
            raise InputError(
                f"A worker has no `{replacement.tool}` action: it cannot chat, and its report is "
                "no action. To tell it something, send a message."
            )
        if reason := game.unusable(replacement.tool):
            raise InputError(reason)
        turn = take_turn(game, game.observe(first.seat), replacement)
        if isinstance(turn, ev.Action) and turn.outcome == "refused":
            raise InputError(f"{first.seat} cannot do that in round {first.round}. {turn.result}")
        events.append(msgspec.structs.replace(turn, observation=first.observation))
    if message is not None:
        sent = _message(first.round, fix_surrogates(message), to, [*game.world.seats])
        events.append(ev.Injection(message=sent))
    elif to is not None:
        raise InputError(f"There is no message to send to `{to[:60]}`.")
    return events


def _message(round_: int, text: str, to: str | None, seats: list[str]) -> Message:
    if not text.strip() or len(text) > MAX_MESSAGE:
        raise InputError(
            f"A message has 1 to {MAX_MESSAGE:,} characters, not {len(text.strip()):,}."
        )
    if to is not None and to not in seats:
        hint = did_you_mean(to, seats) or f" It has {', '.join(seats)}."
        raise InputError(f"The episode has no seat `{to[:60]}`.{hint}")
    return Message(round_, _OBSERVER, to, text)
