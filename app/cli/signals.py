"""Ctrl-C and SIGTERM: the first stops the work with nothing lost, and the second aborts it."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

STOPPING = "Stopping once the calls in flight are stored. Press Ctrl-C again to abort."
ABORTED = "Aborted. Only the calls that were in flight are lost."

_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_FAREWELL_SECONDS = 5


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

    before = {number: signal.signal(number, first) for number in _SIGNALS}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)
