"""The log that a fork begins with: its parent's up to an action, and what is changed there."""

from collections.abc import Sequence
from copy import copy

import msgspec

from engine import events as ev
from engine.agents.protocol import Call
from engine.episode import REPLAYED, Diverged, Setup
from engine.errors import InputError, did_you_mean
from engine.recording import take_turn
from engine.verify import replay
from engine.world.rules import MAX_MESSAGE
from engine.world.state import Message

# No seat's name holds brackets.
OUTSIDER = "(observer)"


def opening(
    log: Sequence[ev.Event],
    setup: Setup,
    at: int,
    *,
    replacement: Call | None = None,
    message: str | None = None,
    to: str | None = None,
) -> list[ev.Event]:
    """The events that follow the fork's start. The parent's model calls stay with the parent."""
    actions = [event for event in log if isinstance(event, ev.Action)]
    if not 0 <= at < len(actions):
        has = f"actions 0 to {len(actions) - 1}" if actions else "no action"
        raise InputError(f"There is no action {at}: the episode has {has}.")
    action, game = actions[at], setup.new_game()
    events: list[ev.Event] = [
        copy(e) for e in log if e.seq < action.seq and isinstance(e, REPLAYED)
    ]
    for event in events:
        if difference := replay(game, setup.order, event):
            raise Diverged(f"The episode cannot be forked. {difference}")
    if replacement:
        if replacement.tool in ("chat", "complete") and getattr(log[0], "lead", None):
            raise InputError(
                f"A worker has no `{replacement.tool}` action: it cannot chat, and its report is "
                "no action. To tell it something, send a message."
            )
        if reason := game.unusable(replacement.tool):
            raise InputError(reason)
        turn = take_turn(game, game.observe(action.seat), replacement)
        if isinstance(turn, ev.Action) and turn.outcome == "refused":
            raise InputError(f"{action.seat} cannot do that at action {at}. {turn.result}")
        events.append(msgspec.structs.replace(turn, observation=action.observation))
    if message is not None:
        events.append(
            ev.Injection(message=_message(action.round, message, to, [*game.world.seats]))
        )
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
    return Message(round_, OUTSIDER, to, text)
