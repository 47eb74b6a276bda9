"""Open a seat: by its link over HTTP, or by its bare token in this machine's database."""

import asyncio
import json
import re
import ssl
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from typing import Any, Protocol
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from app.seats.view import Json, SeatView
from engine.errors import InputError, RunError

LONGEST_POLL = 25
# How long a server may be down, as in a restart, before a client gives up.
RECONNECT_SECONDS = 30
_FIRST_ANSWER_SECONDS = 10


class SeatClient(Protocol):
    """What a player can do with a seat. `SeatSession` describes the methods."""

    def briefing(self) -> Json: ...

    async def wait(self, seconds: float, *, history: bool = False) -> SeatView: ...

    def act(self, round_: int, tool: str, args: Json, reasoning: str = "") -> None: ...


@contextmanager
def open_seat(link_or_token: str, *, wait_for_server: bool = True) -> Iterator[SeatClient]:
    """Open a seat. Without `wait_for_server`, nothing is retried until the server has answered."""
    if "://" in link_or_token:
        yield _HttpClient(link_or_token.strip(), wait_for_server)
        return
    # Imported here, so that playing over HTTP does not load the database's libraries.
    from app.seats.session import SeatSession
    from app.store import Store

    with Store.open() as store:
        yield SeatSession(store, link_or_token.strip())


class _HttpClient:
    def __init__(self, link: str, wait_for_server: bool) -> None:
        found = re.fullmatch(
            r"(https?://[^\s/\[\]]+|https?://\[[\d:a-f]+\][:\d]*)(?:/api)?(/seats/[\w-]+)/?",
            link,
            re.ASCII,
        )
        if not found:
            raise InputError("A seat's link looks like http://127.0.0.1:8000/seats/TOKEN.")
        self._server, self._url = found[1], f"{found[1]}/api{found[2]}"
        is_local = urlsplit(link).hostname in ("127.0.0.1", "localhost", "::1")
        self._opener = build_opener(ProxyHandler({} if is_local else None))
        self._retries = wait_for_server

    def briefing(self) -> Json:
        briefing: Json = self._request("/briefing")
        return briefing

    async def wait(self, seconds: float, *, history: bool = False) -> SeatView:
        until = time.monotonic() + seconds
        while True:
            poll = min(LONGEST_POLL, max(0, until - time.monotonic()))
            path = f"/turn?wait={poll:.2f}&history={json.dumps(history)}"
            view = SeatView.model_validate(await asyncio.to_thread(self._request, path))
            if view.state not in ("waiting", "stopped") or time.monotonic() >= until:
                return view

    def act(self, round_: int, tool: str, args: Json, reasoning: str = "") -> None:
        self._request(
            "/turn", {"round": round_, "tool": tool, "args": args, "reasoning": reasoning}
        )

    def _request(self, path: str, body: Json | None = None) -> Any:
        """Send a request, and retry while the server is down. Every request is safe to repeat."""
        data = None if body is None else json.dumps(body).encode()
        request = Request(self._url + path, data, {"Content-Type": "application/json"})
        until, timeout = None, LONGEST_POLL + 30 if self._retries else _FIRST_ANSWER_SECONDS
        while True:
            try:
                with self._opener.open(request, timeout=timeout) as response:
                    self._retries = True
                    return json.load(response)
            except HTTPError as error:
                if error.code < 500:
                    raise InputError(_detail(error)) from None
                cause = _detail(error)
            except (OSError, HTTPException) as error:
                reason = getattr(error, "reason", error)
                if isinstance(reason, ssl.SSLCertVerificationError):
                    raise InputError(
                        f"The certificate of {self._server} is not trusted: "
                        f"{reason.verify_message.rstrip('.')}. If your own authority signed it, "
                        "name that authority's file in SSL_CERT_FILE."
                    ) from None
                cause = str(reason)
            except ValueError:
                raise InputError(f"{self._server} is not an AgentWorld Sandbox server.") from None
            until = until or time.monotonic() + RECONNECT_SECONDS
            if time.monotonic() >= until or not self._retries:
                raise RunError(
                    f"Cannot reach {self._server}: {cause}. Is `agentworld serve` running?"
                )
            time.sleep(0.5)


def _detail(error: HTTPError) -> str:
    try:
        return str(json.load(error)["detail"])
    except (ValueError, KeyError, TypeError):
        return f"The server answered {error.code} {error.reason}"
