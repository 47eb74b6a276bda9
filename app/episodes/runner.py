"""Runs one episode: stores each event, obeys commands and caps, and ends the log."""

import asyncio
import logging
import math
import time
import traceback
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from app.episodes.caps import own_caps
from app.episodes.path_redaction import without_folders
from app.episodes.remote import await_call
from app.episodes.spec import EpisodeSettings
from app.spending import Cap, Meter
from app.store import EpisodeInfo, Lease, LeaseLost, NotFound, Store, StoreError
from app.store.errors import FileReplaced
from app.store.seats import RemoteSeat
from engine import events as ev
from engine.agents.dict_views import briefing_dict
from engine.agents.protocol import Call, Halt, RecalledTurn
from engine.agents.providers.redaction import redact
from engine.errors import InputError, RunError
from engine.events import Control
from engine.fold import FoldedState
from engine.runtime import Episode, Setup
from engine.world.state import state_hash

_logger = logging.getLogger(__name__)


class Runner:
    """Runs one stored episode, once.

    `start_episode`, `resume_episode` and `fork_episode` create it. It is the engine's host for the
    episode, which calls `append`, `before_turn`, `before_call` and `ask_remote`.
    """

    def __init__(
        self, store: Store, settings: EpisodeSettings, setup: Setup, past: Sequence[ev.Event]
    ) -> None:
        self._store, self._settings = store, settings
        self.episode = Episode(setup, settings.team, self, past)
        self._watchers: list[Callable[[ev.Event], None]] = []
        self._has_run = False
        self._kept_calls: list[ev.ModelCall] | None = None

    def attach(self, lease: Lease, past: Sequence[ev.Event], caps: Sequence[Cap] = ()) -> None:
        """Give the runner its lease, the whole stored log, and any caps besides its own."""
        assert isinstance(past[0], ev.Start)
        self.id, self.past, self._lease = lease.episode, past, lease
        self._caps = [*caps, *own_caps(self._settings, self.id, lease.tally)]
        self._control = _TurnControl(lease, self._settings.pace)
        self._folded = FoldedState(past[0])
        for event in past:
            self._folded.apply(event)

    def watch(self, watcher: Callable[[ev.Event], None]) -> None:
        """Call `watcher` with each new event once it is stored, never before."""
        self._watchers.append(watcher)

    def stop(self, reason: str = "Stopped on request.") -> None:
        """End the run once the calls in flight are stored. Any thread may call it."""
        self._control.stop(reason)

    async def run(self, limits: Mapping[str, int] | None = None) -> EpisodeInfo:
        """Play until the episode ends or is stopped, and return it as stored.

        `limits` gives the most calls in flight, by provider. Raises RunError only if the end cannot
        be stored, because the database or the lease is lost.
        """
        if self._has_run:
            raise RuntimeError("A runner runs once. Resume the episode to get a new one.")
        self._has_run = True
        on_waits = partial(self._store.set_waits, self._lease)
        self.meter = Meter(self._store, *self._caps, limits=limits, on_waits=on_waits)
        try:
            async with self.meter:
                await self._play()
        except Exception as error:
            if error is not self._lease.failure or isinstance(error, LeaseLost | FileReplaced):
                raise
            raise StoreError(
                f"{describe_error(error)} All that was shown is stored. Once the database works, "
                f"go on with: agentworld resume {self.id}"
            ) from None
        finally:
            if self._lease.failure:
                # A failing database may be slow to say so, and others share this loop.
                await asyncio.to_thread(self._store.release, self._lease)
            else:
                self._store.release(self._lease)
        return await asyncio.to_thread(self._store.episode, self.id)

    async def _play(self) -> None:
        try:
            await self.episode.run()
        except asyncio.CancelledError:
            await self._end("stopped", "The runner was interrupted.")
            raise
        except (Exception, SystemExit) as error:
            _logger.debug("Episode %s met an error.", self.id, exc_info=True)
            await self._end("error", describe_error(error))

    async def _end(self, status: ev.EndStatus, reason: str) -> None:
        if failure := self._lease.failure:
            raise failure
        if self._lease.tally.status == "running":
            await self.append(
                ev.End(
                    status=status,
                    reason=reason,
                    round=0,
                    state_hash="",
                    partial=None,
                    met_by=[],
                    kept_alive_by=[],
                )
            )

    async def append(self, event: ev.Event) -> None:
        if isinstance(event, ev.End) and event.status in ("stopped", "error"):
            # A game that stopped in mid-turn is ahead of its log, so use the log's state.
            event.round, event.state_hash = self._lease.tally.rounds, state_hash(self._folded.state)
            event.reason = without_folders(event.reason)
        stored = self._lease.append_from_loop(event)
        self._folded.apply(event)
        # A user's class may go on to its next call, with no awaited event in between.
        is_plain_call = isinstance(event, ev.ModelCall) and event.via is None
        if is_plain_call or isinstance(event, (ev.RoundStart, ev.RoundEnd)):
            # Not awaited, so that the next event can share its commit. Both fail together.
            stored.add_done_callback(partial(self._announce, event))
        else:
            await stored
            self._announce(event, stored)

    def _announce(self, event: ev.Event, stored: asyncio.Future[None]) -> None:
        if not stored.exception():
            for watcher in self._watchers:
                watcher(event)

    async def before_turn(self) -> None:
        await self._control.wait_for_turn(self.append)

    async def before_call(self) -> None:
        self._control.check()

    async def kept_calls(self) -> list[ev.ModelCall]:
        if self._kept_calls is None:
            self._kept_calls = await asyncio.to_thread(_kept_calls, self._store, self.past[0])
        return self._kept_calls

    async def ask_remote(
        self, observation: dict[str, Any], seconds: float | None, recalled: list[RecalledTurn]
    ) -> Call | None:
        seat = RemoteSeat(self._store.database, self.id, observation["seat"])
        if recalled:
            kept = [
                (seen, {"tool": call.tool, "args": call.args, "kept": True} if call else None)
                for seen, call in recalled
            ]
            await asyncio.to_thread(seat.add_past, kept)
        return await await_call(seat, observation, seconds, self._control.check)

    async def open_remote_seats(self) -> None:
        for name, briefing in self.episode.remote_briefings().items():
            seat = RemoteSeat(self._store.database, self.id, name)
            await asyncio.to_thread(seat.open, briefing_dict(briefing))


def _kept_calls(store: Store, start: ev.Event) -> list[ev.ModelCall]:
    """Return the calls that users' classes made in a fork's ancestors, before it left them."""
    found: list[ev.ModelCall] = []
    at, seen = math.inf, set[str]()
    # An imported fork may have come without its parent, or name itself.
    with suppress(NotFound):
        while isinstance(start, ev.Start) and start.fork and start.fork.parent not in seen:
            seen.add(start.fork.parent)
            at, log = min(at, start.fork.at), store.log(start.fork.parent)
            first = start.fork.first_turn_not_kept(log)
            for event in log:
                if event is first or (isinstance(event, ev.Action) and event.number >= at):
                    break
                if isinstance(event, ev.ModelCall) and event.via:
                    found.append(event)
            start = log[0]
    # The nearest ancestor's come last, and so count.
    return found[::-1]


def describe_error(error: BaseException) -> str:
    """Describe an error for the user. An unexpected one gets its place, and no secrets."""
    if isinstance(error, InputError | RunError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{Path(frame.filename).name}, line {frame.lineno}"
    return f"Unexpected {type(error).__name__} in {place}: {redact(str(error))[:500]}"


class _TurnControl:
    """Decides when the next turn may begin, given the pace and any pause, step or stop."""

    def __init__(self, lease: Lease, pace: float) -> None:
        self._lease, self._pace = lease, pace
        self._paused = False
        self._last_turn = -math.inf
        self._stop_reason: str | None = None
        self._changed = asyncio.Event()
        self._loop: asyncio.AbstractEventLoop | None = None
        lease.on_news = self._wake

    def stop(self, reason: str) -> None:
        self._stop_reason = self._stop_reason or reason
        self._wake()

    def check(self) -> None:
        """Raise if the episode must end. A stop goes ahead of the commands queued before it."""
        if failure := self._lease.failure:
            raise failure
        if self._stop_reason or "stop" in self._lease.commands.copy():
            raise Halt("stopped", self._stop_reason or "Stopped on request.")

    async def wait_for_turn(self, log: Callable[[Control], Awaitable[None]]) -> None:
        """Commands are obeyed only here, so no turn follows a logged pause without a step."""
        self._loop = asyncio.get_running_loop()
        while True:
            self._changed.clear()
            self.check()
            wait = None if self._paused else self._last_turn + self._pace - time.monotonic()
            if self._lease.commands:
                if await self._obey(self._lease.commands.popleft(), log):
                    break
            elif wait is not None and wait <= 0:
                break
            else:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._changed.wait(), wait)
        self._last_turn = time.monotonic()

    async def _obey(self, command: str, log: Callable[[Control], Awaitable[None]]) -> bool:
        """Carry out a command, and return True if it grants a turn."""
        if command == "stop":
            self.stop("Stopped on request.")
        elif self._paused != (command != "play"):
            self._paused = not self._paused
            await log(Control(command="pause" if self._paused else "play"))
        if command == "step":
            await log(Control(command="step"))
        return command == "step"

    def _wake(self) -> None:
        """End the wait. Safe on any thread, in a signal handler, and after the loop has closed."""
        if self._loop:
            with suppress(RuntimeError):
                self._loop.call_soon_threadsafe(self._changed.set)
