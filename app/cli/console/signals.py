"""Ctrl-C, SIGTERM and SIGHUP: the first stops the work with nothing lost, and the second aborts it.

SIGHUP never aborts. A terminal that closes can send it twice, and nobody is waiting any more.
"""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

STOPPING = "Stopping once the calls in flight are stored. Press Ctrl-C again to abort."
ABORTED = "Aborted. Only the calls that were in flight are lost."

_SIGNALS = (signal.SIGINT, signal.SIGTERM)
# Windows has none.
_HANGUP: int | None = getattr(signal, "SIGHUP", None)
_FAREWELL_SECONDS = 5
_UNWIND_SECONDS = 3

Handler = Callable[[int, object], None]


@contextmanager
def interrupted_by_signals() -> Iterator[None]:
    """SIGTERM and SIGHUP unwind a command as Ctrl-C does, so no temporary file stays."""

    # A thread that waits for input, as in `mcp`, would keep the command from ending.
    deadline = threading.Timer(_UNWIND_SECONDS, os._exit, [130])

    def interrupt(_number: int, _frame: object) -> NoReturn:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        deadline.start()
        raise KeyboardInterrupt

    with _handled(interrupt, signal.SIGTERM):
        try:
            yield
        finally:
            deadline.cancel()


@contextmanager
def stopped_by_signals(
    stop: Callable[[str], None],
    announce: Callable[[], None],
    farewell: Callable[[], None] | None = None,
) -> Iterator[None]:
    """`stop` is given the reason, and must not write. With no `farewell`, a second signal kills.

    The other two run on threads of their own, since this one may be interrupted in mid-write.
    The event loop's handlers would not do: they wait for an agent that blocks the loop.
    """

    def first(number: int, _frame: object) -> None:
        for each in _SIGNALS:
            signal.signal(each, second if farewell else signal.SIG_DFL)
        stop(f"Stopped by {'Ctrl-C' if number == signal.SIGINT else signal.Signals(number).name}.")
        threading.Thread(target=announce).start()

    def second(_number: int, _frame: object) -> NoReturn:
        leaving = threading.Thread(target=farewell)
        leaving.start()
        leaving.join(_FAREWELL_SECONDS)
        # An orderly exit would wait for the very call that the user has given up on.
        os._exit(1)

    with _handled(first, *_SIGNALS):
        yield


@contextmanager
def _handled(handler: Handler, *numbers: int) -> Iterator[None]:
    """Gives `handler` the first of these signals or SIGHUP, unless `nohup` has that ignored."""
    is_first = True

    def handle(number: int, frame: object) -> None:
        nonlocal is_first
        _leave_closed_terminal()
        was_first, is_first = is_first, False
        if was_first:
            handler(number, frame)

    if _HANGUP and signal.getsignal(_HANGUP) != signal.SIG_IGN:
        numbers = (*numbers, _HANGUP)
    before = {number: signal.signal(number, handle) for number in numbers}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


def _leave_closed_terminal() -> None:
    """Every write to it would fail, and end the work that is being stopped in good order."""
    for descriptor in (1, 2):
        try:
            os.write(descriptor, b"")
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
