"""Plays a log's actions again and compares every change and state hash with what was stored."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine import events as ev
from engine.agents.protocol import choice_in
from engine.episode import Setup
from engine.fold import Folded
from engine.recording import differs, end_of, take_turn
from engine.workflow.audit import Audit
from engine.world.game import Game, TurnOrder
from engine.world.goals import Verifier
from engine.world.state import state_hash


@dataclass(frozen=True)
class Verification:
    matches: bool
    hashes_compared: int
    state_hash: str
    difference: str | None


def verify(log: Sequence[ev.Event], verifier: Verifier | None = None) -> Verification:
    start = log[0]
    assert isinstance(start, ev.Start)
    game = Setup.from_start(start, verifier).new_game()
    folded, compared, difference = Folded(start), 0, None
    audit = Audit(start)
    for event in log:
        folded.apply(event)
        difference = audit.follow(event) or replay(game, start.order, event)
        if isinstance(event, ev.Start | ev.RoundEnd | ev.End) and not difference:
            compared += 1
            if not event.state_hash == game.state_hash == state_hash(folded.state):
                difference = f"The state at event {event.seq} does not have its stored hash."
        if difference:
            break
    return Verification(difference is None, compared, game.state_hash, difference)


def replay(game: Game, order: TurnOrder, event: ev.Event) -> str | None:
    """Plays one event again, and says how the outcome differs from the log, if it does."""
    round_ = game.world.round
    if game.verdict and isinstance(event, ev.RoundStart | ev.TurnEvent | ev.RoundEnd):
        return f"Event {event.seq} comes after the episode was decided."
    match event:
        case ev.RoundStart():
            seats = game.begin_round(order)
            return differs(event, ev.RoundStart(round=round_ + 1, seats=seats))
        case ev.TurnEvent() if event.seat not in game.world.seats:
            return f"Event {event.seq} belongs to `{event.seat}`, which is no seat."
        case ev.TurnEvent(extra=extra) if extra and not game.goes_again(event.seat):
            return f"Event {event.seq} gives `{event.seat}` a turn that the round does not have."
        case ev.TurnEvent():
            return differs(event, take_turn(game, game.observe(event.seat), choice_in(event)))
        case ev.RoundEnd():
            delta = game.end_round()
            return differs(
                event, ev.RoundEnd(round=round_, delta=delta, state_hash=game.state_hash)
            )
        case ev.LeadEnd():
            game.disband(event.reason)
        case ev.End(status="succeeded" | "failed"):
            if game.verdict is None:
                return (
                    f"Event {event.seq} says that the episode {event.status}, but it is undecided."
                )
            return differs(event, end_of(game, game.verdict.status, game.verdict.reason))
    return None
