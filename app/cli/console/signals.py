"""Handles Ctrl-C, SIGTERM and SIGHUP. The first signal stops work cleanly, and a second aborts it.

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
_ABORT_SECONDS = 5
_UNWIND_SECONDS = 3

Handler = Callable[[int, object], None]


@contextmanager
def interrupted_by_signals() -> Iterator[None]:
    """Make SIGTERM and SIGHUP raise KeyboardInterrupt, so that temporary files are removed."""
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
    on_stop: Callable[[], None],
    on_abort: Callable[[], None] | None = None,
) -> Iterator[None]:
    """Call `stop` and `on_stop` at the first signal, and `on_abort` before exiting at the second.

    `stop` gets the reason, and must not print. Without `on_abort`, a second signal kills the
    process. `on_stop` and `on_abort` run on their own threads, because the signal may interrupt
    this one in the middle of a write. The event loop's signal handlers are not used, because they
    would wait for an agent that blocks the loop.
    """

    def first(number: int, _frame: object) -> None:
        for each in _SIGNALS:
            signal.signal(each, second if on_abort else signal.SIG_DFL)
        stop(f"Stopped by {'Ctrl-C' if number == signal.SIGINT else signal.Signals(number).name}.")
        threading.Thread(target=on_stop).start()

    def second(_number: int, _frame: object) -> NoReturn:
        aborting = threading.Thread(target=on_abort)
        aborting.start()
        aborting.join(_ABORT_SECONDS)
        # An orderly exit would wait for the very call that the user has given up on.
        os._exit(1)

    with _handled(first, *_SIGNALS):
        yield


@contextmanager
def _handled(handler: Handler, *numbers: int) -> Iterator[None]:
    """Call `handler` for the first of these signals or SIGHUP, unless `nohup` ignores SIGHUP."""
    is_first = True

    def handle(number: int, frame: object) -> None:
        nonlocal is_first
        _detach_closed_terminal()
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


def _detach_closed_terminal() -> None:
    """Discard output if the terminal has closed. A failed write would break the clean stop."""
    for descriptor in (1, 2):
        try:
            os.write(descriptor, b"")
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
