"""Skips work of litellm's that our calls do not need, and for which it has no setting.

- It builds a record of each call for its callbacks, even if there are none.
- It searches its price table many times for a model that is not there.
- It imports much of its proxy server to look for files in the messages. Ours hold only text.

Calls that a user's own code makes are left alone.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any

_RECORD, _PRICE = "claim_async_success_log", "response_cost_calculator"
_FILES = "update_messages_with_model_file_ids"
_skipped: ContextVar[tuple[str, ...]] = ContextVar("skipped_bookkeeping", default=())


def make_skippable(litellm: Any) -> None:
    """Wrap litellm's functions, once."""
    logging_class = litellm.litellm_core_utils.litellm_logging.Logging
    _wrap(logging_class, _RECORD, lambda *_, **__: False)
    _wrap(logging_class, _PRICE, lambda *_, **__: None)
    _wrap(litellm.main, _FILES, lambda messages, **_: messages)


@contextmanager
def skipping(litellm: Any, *, needs_price: bool) -> Iterator[None]:
    """Skip what the current task's calls do not need. A user's callbacks and budget need it."""
    callbacks = litellm.callbacks or litellm.success_callback or litellm._async_success_callback
    unread = (_RECORD,) if needs_price else (_RECORD, _PRICE)
    token = _skipped.set((_FILES,) if callbacks or litellm.max_budget else (_FILES, *unread))
    try:
        yield
    finally:
        _skipped.reset(token)


def _wrap(owner: object, name: str, instead: Callable[..., Any]) -> None:
    original = getattr(owner, name)

    @wraps(original)
    def unless_skipped(*args: Any, **options: Any) -> Any:
        return (instead if name in _skipped.get() else original)(*args, **options)

    setattr(owner, name, unless_skipped)
