"""Delay Ctrl-Z until this process has no write transaction open.

A process that is suspended during a write keeps its locks, and every other writer has to wait.
"""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_changed = threading.Condition()
# A thread's id for each open transaction.
_writers: list[int] = []
_is_wanted = False


def handle_ctrl_z() -> None:
    """Install the handler, except on Windows, off the main thread, or if there is one already."""
    if not hasattr(signal, "SIGTSTP") or threading.current_thread() is not threading.main_thread():
        return
    if signal.getsignal(signal.SIGTSTP) == signal.SIG_DFL:
        signal.signal(signal.SIGTSTP, _on_signal)
        signal.signal(signal.SIGCONT, _on_signal)


@contextmanager
def not_suspended() -> Iterator[None]:
    """Keep Ctrl-Z from suspending the process during the block."""
    me = threading.get_ident()
    with _changed:
        _changed.wait_for(lambda: not _is_wanted or me in _writers)
        _writers.append(me)
    try:
        yield
    finally:
        with _changed:
            _writers.remove(me)
            _changed.notify_all()


def _on_signal(number: int, _frame: object) -> None:
    global _is_wanted
    # An `fg` can come before a long write has ended, and then cancels the suspension.
    _is_wanted = number == signal.SIGTSTP
    # On a thread of its own, since this one may be the writer.
    threading.Thread(target=_suspend, daemon=True).start()


def _suspend() -> None:
    global _is_wanted
    with _changed:
        _changed.wait_for(lambda: not (_is_wanted and _writers))
        if _is_wanted:
            _is_wanted = False
            signal.raise_signal(signal.SIGSTOP)
        _changed.notify_all()
