"""Offers a turn to a remote seat through the database, and waits for its call."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_delay, wait_fixed

from app.store.episodes import writer
from app.store.errors import Unreachable
from app.store.seats import RemoteSeat
from engine.agents.protocol import Call


def poll_intervals() -> Iterator[float]:
    """Yield growing pauses between polls, in seconds: quick for a program, cheap for a person."""
    pause = 0.005
    while True:
        yield (pause := min(pause * 1.5, 0.25))


async def await_call(
    seat: RemoteSeat, observation: dict[str, Any], seconds: float | None, check: Callable[[], None]
) -> Call | None:
    """Offer a turn and return the seat's call, or None if it misses the deadline of `seconds`.

    `check` raises to stop the wait. A call that was already accepted is kept for the resume.
    """
    while True:
        await _offer(seat, observation, seconds, check)
        # Nobody can act while the database is away, so the deadline starts anew when it is back.
        with suppress(Unreachable):
            return await _wait(seat, observation["round"], check)


async def _offer(
    seat: RemoteSeat, observation: dict[str, Any], seconds: float | None, check: Callable[[], None]
) -> None:
    await AsyncRetrying(
        retry=retry_if_exception_type(Unreachable),
        wait=wait_fixed(0.25),
        stop=stop_after_delay(writer.RECONNECT_SECONDS),
        before_sleep=lambda _: check(),
        reraise=True,
    )(asyncio.to_thread, seat.offer, observation, seconds)


async def _wait(seat: RemoteSeat, round_: int, check: Callable[[], None]) -> Call | None:
    pause = poll_intervals()
    while (turn := await asyncio.to_thread(seat.turn, round_)) and not turn.closed:
        check()
        if turn.seconds_left is not None and turn.seconds_left <= 0:
            # A call may still win this race, so the row is read once more.
            await asyncio.to_thread(seat.close, round_, None)
        else:
            await asyncio.sleep(next(pause))
    return Call(**turn.call) if turn and turn.call else None
