"""What really went to a provider and came back, as HTTP.

litellm rewrites statuses by the words in a message, renames finish reasons, raises at replies
that were paid for, and leaves settings out. Its logging hook misses whole routes, so the exchange
is read where every route passes: in httpx.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import wraps
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import httpx

# What a setting is called on the wire, by any provider.
_TRACES = {
    "temperature": "temperature",
    "reasoning_effort": "reason|think|effort",
    "max_tokens": "max.*tokens|num_predict|max_gen_len",
    "max_completion_tokens": "max.*tokens|num_predict|max_gen_len",
}
_PROMPT = {"messages", "contents", "input", "inputs", "prompt"}
_current: ContextVar["HttpCapture | None"] = ContextVar("wire", default=None)


class HttpCapture:
    """The HTTP exchange of one attempt."""

    def __init__(self, request: dict[str, Any]) -> None:
        self._settings = [name for name in _TRACES if request.get(name, "none") != "none"]
        # Settings that litellm left out without a word. The request is then held back.
        self.unsent: list[str] = []
        self.response: httpx.Response | None = None

    @contextmanager
    def listening(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    def sending(self, request: "httpx.Request") -> None:
        self.response = None
        body = _json_of(request) if self._settings else None
        if isinstance(body, dict) and _PROMPT & body.keys():
            sent = " ".join(_keys_that_are_on(body))
            self.unsent = [n for n in self._settings if not re.search(_TRACES[n], sent, re.I)]
            if self.unsent:
                raise ValueError("A setting was left out.")

    def body(self) -> Any:
        """The response's JSON, or None."""
        return None if self.response is None else _json_of(self.response)

    def text(self) -> str:
        with suppress(RuntimeError):
            return "" if self.response is None else self.response.text
        return ""


def listen_to_httpx() -> None:
    """Call once. Requests that are made outside `Wire.listening` pass untouched."""
    import httpx

    really_send = httpx.AsyncClient.send

    @wraps(really_send)
    async def send(client: httpx.AsyncClient, request: httpx.Request, **options: Any) -> Any:
        if (wire := _current.get()) is None:
            return await really_send(client, request, **options)
        wire.sending(request)
        wire.response = await really_send(client, request, **options)
        return wire.response

    httpx.AsyncClient.send = send  # type: ignore[method-assign, assignment]


def _json_of(message: "httpx.Request | httpx.Response") -> Any:
    # httpx raises a RuntimeError for a stream that has not been read.
    with suppress(ValueError, RuntimeError):
        return json.loads(message.content)
    return None


def _keys_that_are_on(body: dict[str, Any]) -> Iterator[str]:
    for key, value in body.items():
        if isinstance(value, dict):
            yield from _keys_that_are_on(value)
        if value is not None and value is not False and value != {}:
            yield key
