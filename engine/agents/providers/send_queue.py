"""Has an event loop prepare one request at a time, and send each as soon as it is ready.

litellm takes several steps of the loop to prepare a request. Calls that take those steps side by
side all leave when the last is ready, are answered together, and then wait for each other again on
every later turn. Sent one after another, they are also answered one after another.
"""

import asyncio
import threading
from collections.abc import Callable

# The next call does not wait for one that fetches a token first, or that is sent from a thread.
LONGEST_TURN_SECONDS = 0.025

_thread = threading.local()


async def wait_for_turn() -> Callable[[], None]:
    """Wait for the calls that came before. Return what ends the turn, which may be called twice."""
    loop = asyncio.get_running_loop()
    if getattr(_thread, "loop", None) is not loop:
        _thread.loop, _thread.lock = loop, asyncio.Lock()
    lock: asyncio.Lock = _thread.lock
    await lock.acquire()
    is_over = False

    def end_turn() -> None:
        nonlocal is_over
        if not is_over:
            is_over = True
            timer.cancel()
            lock.release()

    timer = loop.call_later(LONGEST_TURN_SECONDS, end_turn)
    return end_turn
