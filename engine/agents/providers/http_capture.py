"""Captures the real HTTP exchange with a provider, below litellm.

litellm rewrites statuses by the words in a message, renames finish reasons, raises at replies that
were paid for, and leaves settings out. Its logging hook misses whole routes, so the exchange is
captured in httpx, which every route uses.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import wraps
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import httpx

# What a setting is called in the HTTP request, by any provider.
_SENT_NAMES = {
    "temperature": "temperature",
    "top_p": r"top_?p|\bp\b",
    "seed": "seed",
    "reasoning_effort": "reason|think|effort",
    "max_tokens": "max.*tokens|num_predict|max_gen_len",
    "max_completion_tokens": "max.*tokens|num_predict|max_gen_len",
}
_PROMPT = {"messages", "contents", "input", "inputs", "prompt"}
current_capture: ContextVar["HttpCapture | None"] = ContextVar("http_capture", default=None)


class HttpCapture:
    """The HTTP exchange of one attempt."""

    def __init__(
        self, request: dict[str, Any], extra_fields: Iterable[str], on_sending: Callable[[], None]
    ) -> None:
        """`extra_fields` are those of the user's `extra_body`."""
        self._extra_fields, self._on_sending = set(extra_fields), on_sending
        self._settings = [name for name in _SENT_NAMES if request.get(name, "none") != "none"]
        # Settings that litellm left out silently. The request is then held back.
        self.unsent: list[str] = []
        self.response: httpx.Response | None = None

    @contextmanager
    def listening(self) -> Iterator[None]:
        """Capture the requests that the current task makes within this block."""
        token = current_capture.set(self)
        try:
            yield
        finally:
            current_capture.reset(token)

    def sending(self, request: "httpx.Request") -> None:
        """Raise before a request goes out, if litellm has left a setting out of it."""
        self._on_sending()
        self.response = None
        body = _json_of(request) if self._settings or self._extra_fields else None
        if isinstance(body, dict) and _PROMPT & body.keys():
            sent = " ".join(_keys_that_are_on(body))
            self.unsent = [n for n in self._settings if not re.search(_SENT_NAMES[n], sent, re.I)]
            # Some routes send `extra_body` itself as a field, which no provider reads.
            if self._extra_fields and ("extra_body" in body or self._extra_fields - _keys(body)):
                self.unsent.append("extra_body")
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
    """Patch httpx, once. Requests outside `HttpCapture.listening` pass untouched."""
    import httpx

    really_send = httpx.AsyncClient.send

    @wraps(really_send)
    async def send(client: httpx.AsyncClient, request: httpx.Request, **options: Any) -> Any:
        if (capture := current_capture.get()) is None:
            return await really_send(client, request, **options)
        capture.sending(request)
        capture.response = await really_send(client, request, **options)
        return capture.response

    httpx.AsyncClient.send = send  # type: ignore[method-assign, assignment]


def _json_of(message: "httpx.Request | httpx.Response") -> Any:
    # httpx raises a RuntimeError for a stream that has not been read.
    with suppress(ValueError, RuntimeError):
        return json.loads(message.content)
    return None


def _keys(body: dict[str, Any]) -> set[str]:
    return set(body).union(*(_keys(value) for value in body.values() if isinstance(value, dict)))


def _keys_that_are_on(body: dict[str, Any]) -> Iterator[str]:
    for key, value in body.items():
        if isinstance(value, dict):
            yield from _keys_that_are_on(value)
        if value is not None and value is not False and value != {}:
            yield key
