"""Runs long work so that a script and a notebook can both wait for it, and interrupt it."""

import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from app.cli.console.terminal import tell
from engine.errors import InputError
from engine.usercode import is_loading_user_code

T = TypeVar("T")

# On Windows, only a wait that times out lets an interrupt through.
_POLL_SECONDS = 0.2


def wait_for(work: Callable[[], T], stop: Callable[[str], None]) -> T:
    """Return the result of `work`. At an interrupt, call `stop`, wait for its end, and raise.

    It runs on a thread of its own. There it can start an event loop, although a notebook's is
    running, and no interrupt can land between a paid call and its storing.
    """
    if is_loading_user_code():
        raise InputError(
            "it starts a run when it is loaded, as it is for every seat. Put that call under "
            '`if __name__ == "__main__":`, or the agent in a file of its own.'
        )
    result: Future[T] = Future()

    def run() -> None:
        try:
            result.set_result(work())
        except BaseException as error:
            result.set_exception(error)

    thread = threading.Thread(target=contextvars.copy_context().run, args=[run], daemon=True)
    try:
        thread.start()
        _until_done(result)
    except BaseException:
        stop("Stopped by an interrupt.")
        tell("Stopping once the calls in flight are stored. Interrupt again to stop waiting.")
        _until_done(result)
        raise
    return result.result()


def _until_done(result: Future[T]) -> None:
    while not result.done():
        wait([result], _POLL_SECONDS)
