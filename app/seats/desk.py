"""All that a seat's token can do: read the briefing, look, and act once a turn."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from app.running.remote import pauses
from app.seats.standing import Standing
from app.seats.view import Json, PastTurn, SeatView
from app.store import Conflict, Store
from app.store.seats import remote_seats, seat_of
from engine.agents.sanitize import to_storable
from engine.errors import InputError, did_you_mean


class Desk:
    def __init__(self, store: Store, token: str) -> None:
        self._store, self._seat = store, seat_of(store.database, token)
        self._token, self.episode = token, self._seat.episode
        self._standing = Standing(store, self.episode, self._seat.seat)

    def briefing(self) -> Json:
        self._check_token()
        return self._seat.briefing()

    def look(self, *, history: bool = False) -> SeatView:
        view = self._view(history)
        # Afterwards, so that the view holds nothing from after the link was revoked.
        self._check_token()
        return view

    def _check_token(self) -> None:
        """A long poll or an MCP server keeps its desk while the link may be revoked."""
        seat_of(self._store.database, self._token)

    def _view(self, history: bool) -> SeatView:
        info, turns = self._store.episode(self.episode), self._seat.turns(every=history)
        waiting = turns.pop() if turns and not turns[-1].closed else None
        view = SeatView(
            state="waiting" if info.status == "running" else "stopped",
            round=info.rounds,
            paused=info.paused,
            outcome=None,
            observation=None,
            seconds_left=None,
            past=[
                PastTurn(observation=turn.observation, call=turn.call)
                for turn in turns
                if history or turn.call is None
            ],
        )
        if waiting and info.status == "running":
            view.state, view.observation = "your_turn", waiting.observation
            view.round = waiting.round
            view.seconds_left = waiting.seconds_left and max(0, round(waiting.seconds_left, 1))
            return view
        standing = self._standing
        standing.catch_up(info.last_seq)
        view.knocked_out = standing.is_knocked_out
        if info.is_decided:
            view.state, view.last_result = "over", standing.last_result
            view.outcome = "succeeded" if info.status == "succeeded" else "failed"
        elif standing.is_retired:
            view.state = "retired"
        return view

    async def wait(
        self,
        seconds: float,
        *,
        history: bool = False,
        give_up: Callable[[], Awaitable[bool]] | None = None,
    ) -> SeatView:
        """Looks until there is something to do, or the time is up."""
        until, pause = time.monotonic() + seconds, pauses()
        while True:
            view = await asyncio.to_thread(self.look, history=history)
            if view.state not in ("waiting", "stopped") or time.monotonic() >= until:
                return view
            if give_up and await give_up():
                return view
            await asyncio.sleep(next(pause))

    def act(self, round_: int, tool: str, args: Json, reasoning: str = "") -> None:
        """The same call for the same round again is accepted, and applied once."""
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


def new_tokens(
    store: Store, episode: str, seat: str | None = None, *, only: bool = False
) -> dict[str, str]:
    """A token for one remote seat of an episode, or for each."""
    id_ = store.episode(episode).id
    seats = remote_seats(store.database, id_)
    if seat is not None and seat not in seats:
        hint = did_you_mean(seat, seats) or f" Its remote seats: {', '.join(seats) or 'none'}."
        raise InputError(f"Episode {id_} has no remote seat `{seat[:60]}`.{hint}")
    return {
        name: found.new_token(only=only) for name, found in seats.items() if seat in (None, name)
    }
