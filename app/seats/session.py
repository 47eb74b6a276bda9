"""What a seat's token can do: read the briefing, look, and act once a turn."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator

from app.episodes import poll_intervals
from app.seats.view import Json, PastSeatTurn, SeatView
from app.store import Conflict, Store
from app.store.seats import seat_for_token
from engine import events as ev
from engine.agents.sanitize import to_storable
from engine.errors import InputError, did_you_mean
from engine.world.things import Fields

_PAGE = 32


class SeatSession:
    """One remote seat, opened by its token. Raises NotFound if the token is or becomes invalid."""

    def __init__(self, store: Store, token: str) -> None:
        self._store, self._seat = store, seat_for_token(store.database, token)
        self._token, self.episode = token, self._seat.episode
        self._status = _SeatStatus(store, self.episode, self._seat.seat)

    def briefing(self) -> Json:
        self._check_token()
        return self._seat.briefing()

    def look(self, *, history: bool = False) -> SeatView:
        """The seat's view now. With `history`, it has all past turns."""
        view = self._view(history)
        # Afterwards, so that the view holds nothing from after the link was revoked.
        self._check_token()
        return view

    def _check_token(self) -> None:
        """Check the token again, because it may be revoked during a long poll or an MCP session."""
        seat_for_token(self._store.database, self._token)

    def _view(self, history: bool) -> SeatView:
        info, turns = self._store.episode(self.episode), self._seat.turns(every=history)
        waiting = turns.pop() if turns and not turns[-1].closed else None
        view = SeatView(
            state="waiting" if info.status == "running" else "stopped",
            round=info.rounds,
            paused=info.paused,
            held_up=bool(info.waits),
            broke_off=info.status == "error",
            reason=info.reason if info.is_decided else None,
            outcome=None,
            observation=None,
            seconds_left=None,
            past=[
                PastSeatTurn(observation=turn.observation, call=turn.call)
                for turn in turns
                if history or turn.call is None
            ],
        )
        if waiting and info.status == "running":
            view.state, view.observation = "your_turn", waiting.observation
            view.round = waiting.round
            view.seconds_left = waiting.seconds_left and max(0, round(waiting.seconds_left, 1))
            return view
        status = self._status
        status.catch_up(info.last_seq)
        view.knocked_out = status.is_knocked_out
        if info.is_decided:
            view.state, view.last_result = "over", status.last_result
            if turns and turns[-1].call and turns[-1].round > status.last_round:
                view.last_result = "It was not played: a teammate's action ended the episode first."
            view.outcome = "succeeded" if info.status == "succeeded" else "failed"
        elif status.is_retired:
            view.state = "retired"
        return view

    async def wait(
        self,
        seconds: float,
        *,
        history: bool = False,
        give_up: Callable[[], Awaitable[bool]] | None = None,
    ) -> SeatView:
        """Look until there is something to do, `seconds` have passed, or `give_up` returns True."""
        until, pause = time.monotonic() + seconds, poll_intervals()
        while True:
            view = await asyncio.to_thread(self.look, history=history)
            if view.state not in ("waiting", "stopped") or time.monotonic() >= until:
                return view
            if give_up and await give_up():
                return view
            await asyncio.sleep(next(pause))

    def act(self, round_: int, tool: str, args: Json, reasoning: str = "") -> None:
        """Submit a round's call, or raise Conflict. A repeat is accepted, and applied once."""
        self._check_token()
        call = to_storable({"tool": tool, "args": args, "reasoning": reasoning})
        info = self._store.episode(self.episode)
        if not info.is_decided and self._seat.close(round_, call):
            return
        turn = self._seat.turn(round_)
        if turn and turn.call and all(turn.call[key] == call[key] for key in ("tool", "args")):
            return
        if info.is_decided:
            raise Conflict(f"The episode is over. It ended in round {info.rounds}.")
        if turn is None:
            raise Conflict(f"You have no turn in round {round_}, or not yet. Look first.")
        if turn.call is None:
            raise Conflict(f"The deadline for round {round_} has passed, and that turn is lost.")
        raise Conflict(f"You have already called {turn.call['tool'][:60]} in round {round_}.")


def new_seat_tokens(
    store: Store, episode: str, seat: str | None = None, *, only: bool = False
) -> dict[str, str]:
    """Make a token for one remote seat, or for each. `only` revokes their earlier tokens."""
    id_ = store.episode(episode).id
    seats = store.remote_seats(id_)
    if seat is not None and seat not in seats:
        hint = did_you_mean(seat, seats) or f" Its remote seats: {', '.join(seats) or 'none'}."
        raise InputError(f"Episode {id_} has no remote seat `{seat[:60]}`.{hint}")
    return {
        name: found.new_token(only=only) for name, found in seats.items() if seat in (None, name)
    }


class _SeatStatus:
    """What has happened to a seat since its last turn. It is polled, so no event is read twice."""

    def __init__(self, store: Store, episode: str, seat: str) -> None:
        self._store, self._episode, self._seat = store, episode, seat
        self._seq = 0
        self._changed: Fields = {}
        # None for a lost turn.
        self.last_result: str | None = None
        self.last_round = 0

    @property
    def is_knocked_out(self) -> bool:
        return self._changed.get("hp") == 0

    @property
    def is_retired(self) -> bool:
        return bool(self._changed.get("retired"))

    def catch_up(self, last_seq: int) -> None:
        for event in reversed(list(self._back_to_last_turn(last_seq))):
            if isinstance(event, ev.Start):
                self._changed = dict(event.state[self._seat])
            elif self._is_own_turn(event):
                # Whoever takes a turn is neither knocked out nor retired as it begins.
                self._changed, self.last_round = {}, getattr(event, "round", 0)
                self.last_result = event.result if isinstance(event, ev.Action) else None
            if isinstance(event, ev.Action | ev.RoundEnd):
                self._changed |= event.delta.effects.get(self._seat, {})
        self._seq = last_seq

    def _back_to_last_turn(self, last_seq: int) -> Iterator[ev.Event]:
        for end in range(last_seq, self._seq, -_PAGE):
            after = max(self._seq, end - _PAGE)
            for _, stored in reversed(self._store.read(self._episode, after, end - after)):
                if event := ev.decode(stored):
                    yield event
                    if self._is_own_turn(event):
                        return

    def _is_own_turn(self, event: ev.Event) -> bool:
        return isinstance(event, ev.TurnEvent) and event.seat == self._seat
