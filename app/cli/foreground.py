"""Runs an episode in this process, with progress and Ctrl-C, and gives its result."""

import asyncio
import os
import signal
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

import typer

from app.cli import wording
from app.cli.live import progress_for
from app.cli.terminal import Output, table, tell
from app.running import Runner
from app.seats.desk import new_tokens
from app.store import EpisodeInfo, Store
from engine.errors import RunError

_ABORT_SECONDS = 5


def play_in_foreground(take_up: Callable[[Store], Awaitable[Runner]], output: Output) -> None:
    async def play() -> EpisodeInfo:
        return await _Foreground(store, await take_up(store), output).run()

    with Store.open() as store:
        info = asyncio.run(play())
    raise typer.Exit(0 if info.is_decided else 1)


class _Foreground:
    def __init__(self, store: Store, runner: Runner, output: Output) -> None:
        self._store, self._runner, self._output = store, runner, output
        self._progress = progress_for(runner.past)
        self._is_stopping = False
        runner.watch(self._progress.add)

    async def run(self) -> EpisodeInfo:
        with on_signals(self._interrupted):
            try:
                self._progress.open(self._runner.id)
                self._hand_out_tokens()
                info = await self._runner.run()
            finally:
                self._progress.close()
        self._give(info)
        return info

    def _hand_out_tokens(self) -> None:
        if tokens := new_tokens(self._store, self._runner.id):
            tell(table([(f"Seat {seat}", token) for seat, token in tokens.items()]))
            tell(
                "Play one with `agentworld seat look --seat TOKEN` or `agentworld mcp --seat "
                "TOKEN`, or at /seats/TOKEN of `agentworld serve`."
            )

    def _give(self, info: EpisodeInfo) -> None:
        self._output.give(info.summary(), wording.result(info, self._progress.start))

    def _interrupted(self, number: int, _frame: object) -> None:
        """Writes from other threads only: it may have interrupted this one in mid-write."""
        if not self._is_stopping:
            self._is_stopping = True
            cause = "Ctrl-C" if number == signal.SIGINT else signal.Signals(number).name
            self._runner.stop(f"Stopped by {cause}.")
            threading.Thread(target=self._progress.stopping).start()
            return
        farewell = threading.Thread(target=self._abort)
        farewell.start()
        farewell.join(_ABORT_SECONDS)
        # An orderly exit would wait for the very call that the user has given up on.
        os._exit(1)

    def _abort(self) -> None:
        self._progress.close()
        tell("Aborted. Only the calls that were in flight are lost.")
        with suppress(RunError, OSError):
            self._store.close()
            self._give(self._store.episode(self._runner.id))


@contextmanager
def on_signals(handler: Callable[[int, object], None]) -> Iterator[None]:
    """Not the event loop's handlers, which would wait for an agent that blocks the loop."""
    before = {number: signal.signal(number, handler) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)
