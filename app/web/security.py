"""Access control: the owner's token, and the middleware that checks every request."""

import asyncio
import hashlib
import hmac
import ipaddress
import os
import re
import secrets
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import quote, urlencode, urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.web.errors import error_response, json_error
from app.web.peer import Address, is_own_program
from engine.errors import InputError

TOKEN_VARIABLE = "AGENTWORLD_TOKEN"
_TOKEN_SHAPE = re.compile(r"[!-~]{16,256}")
_AUTHORITY = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::([0-9]{1,5}))?")
_DEFAULT_PORTS = {"http": 80, "https": 443}

_COOKIE_DAYS = 30
_POLICY = (
    "default-src 'self'",
    "style-src-attr 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
)
_HEADERS = {
    "content-security-policy": "; ".join(_POLICY),
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
    # Under `no-referrer` a browser sends `Origin: null` with our own forms.
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
}
# A rater's or a seat's address holds its token: no referrer, cache or index may keep it.
_GUEST_PATHS = ("/annotate/", "/seats/", "/api/seats/")
_GUEST_HEADERS = {
    "referrer-policy": "no-referrer",
    "cache-control": "no-store",
    "x-robots-tag": "noindex, nofollow",
}
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_REMEMBERED_CONNECTIONS = 1024

_OTHER_SITE = "This request came from another site's page, so it was refused."
_NO_TOKEN = (
    "This server needs its owner token. Open the link that `agentworld serve` printed, or send "
    "the token as `Authorization: Bearer TOKEN`."
)


def _new_token() -> str:
    return secrets.token_urlsafe(24)


@dataclass(frozen=True)
class Access:
    """Who may use a server: its owner token, and whether the owner's own account needs it."""

    token: str = field(default_factory=_new_token, repr=False)
    # As a browser writes it in the Origin header.
    public_url: str | None = None
    on_loopback: bool = True
    _single_use: set[str] = field(default_factory=set, init=False, repr=False)

    @classmethod
    def of(cls, host: str, public_url: str | None = None) -> Self:
        """Build the rules for a server bound to `host`, with AGENTWORLD_TOKEN or a random token."""
        origin = None if public_url is None else parse_public_url(public_url)
        token = os.environ.get(TOKEN_VARIABLE) or _new_token()
        if not _TOKEN_SHAPE.fullmatch(token):
            raise InputError(
                f"{TOKEN_VARIABLE} must be 16 to 256 ASCII characters with no spaces. "
                "Unset it to get a random token."
            )
        return cls(token, origin, _is_loopback(host))

    @property
    def trusts_own_account(self) -> bool:
        """Whether our account needs no token. A shared server may be behind an unknown relay."""
        return self.on_loopback and self.public_url is None

    @property
    def cookie(self) -> str:
        """The owner's cookie. It is not the token: browsers send it to every port of a host."""
        return hmac.new(self.token.encode(), b"owner cookie", hashlib.sha256).hexdigest()

    def is_token(self, text: str) -> bool:
        return _equals_secret(text, self.token)

    def is_cookie(self, text: str) -> bool:
        return _equals_secret(text, self.cookie)

    def link(self, base: str, path: str = "/") -> str:
        """Return a link that signs the owner in."""
        return f"{base}{path}?token={quote(self.token, safe='')}"

    def single_use_link(self, base: str, path: str) -> str:
        """Return a link that works once, for a browser's command line, which others can read."""
        self._single_use.add(token := _new_token())
        return f"{base}{path}?token={token}"

    def redeem(self, text: str) -> bool:
        """Whether this is the token of a link. A single-use one then stops working."""
        found = {token for token in self._single_use if _equals_secret(text, token)}
        self._single_use.difference_update(found)
        return bool(found) or self.is_token(text)


class Guard:
    """The middleware that every request and socket passes. It denies what it does not allow."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access
        self._own_connections: dict[int, Address] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                # No shared cache may keep the owner's pages, and an upgrade must renew scripts.
                headers.setdefault("cache-control", "private, no-cache")
                if "hx-request" in Headers(scope=scope):
                    # After Back, a browser would reuse a stored part without asking.
                    headers["cache-control"] = "no-store"
                if _is_for_guests(scope):
                    headers.update(_GUEST_HEADERS)
            await send(message)

        answer = await self._intercept(HTTPConnection(scope))
        return await (answer or self._app)(scope, receive, send_with_headers)

    async def _intercept(self, request: HTTPConnection) -> Response | None:
        """Return a refusal or a redirect, or None to let the request through."""
        reads = request.scope.get("method") in ("GET", "HEAD")
        if not reads and not self._is_from_our_page(request):
            return json_error(403, _OTHER_SITE)
        if reads and request.scope["path"].startswith("/seats/"):
            # An owner who plays a seat gets links back to the site.
            request.state.is_owner = await self._is_owner(request)
        if (reads and _is_public(request.scope["path"])) or _is_for_guests(request.scope):
            return None
        if reads and (token := request.query_params.get("token")) is not None:
            if self._access.redeem(token) or await self._is_owner(request):
                return await self._sign_in(request)
        elif await self._is_owner(request):
            return None
        refusal = error_response(request, 401, _NO_TOKEN)
        refusal.headers["www-authenticate"] = "Bearer"
        return refusal

    def _is_from_our_page(self, request: HTTPConnection) -> bool:
        """Check Sec-Fetch-Site and Origin. A browser sends one, unforgeably; programs, neither."""
        if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
            return False
        origin, host = request.headers.get("origin"), request.headers.get("host", "").lower()
        ours = (f"http://{host}", f"https://{host}", self._access.public_url)
        return origin is None or origin.lower() in ours

    async def _is_owner(self, request: HTTPConnection) -> bool:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and self._access.is_token(token.strip()):
            return True
        if self._access.is_cookie(request.cookies.get(_cookie_name(request), "")):
            return True
        return await self._is_own_account(request)

    async def _is_own_account(self, request: HTTPConnection) -> bool:
        may_be_own = self._access.trusts_own_account and _is_direct(request)
        return may_be_own and await self._is_own_connection(request.scope)

    async def _is_own_connection(self, scope: Scope) -> bool:
        """Whether the client is a program of our account, cached for each connection.

        uvicorn makes one `client` object per connection. The object is the key, and not its value:
        another account can get the same port later.
        """
        client, known = scope["client"], self._own_connections
        if id(client) not in known:
            if not await asyncio.to_thread(is_own_program, client, scope["server"]):
                return False
            known[id(client)] = client
            if len(known) > _REMEMBERED_CONNECTIONS:
                del known[next(iter(known))]
        return True

    async def _sign_in(self, request: HTTPConnection) -> Response:
        """Trades the token in the URL for a cookie, so that it stays out of the address bar."""
        query = urlencode([p for p in request.query_params.multi_items() if p[0] != "token"])
        # One leading slash only: `//name` would lead to another site.
        path = "/" + quote(request.scope["path"].lstrip("/"))
        response = RedirectResponse(path + (f"?{query}" if query else ""), 303)
        response.headers["cache-control"] = "no-store"
        if await self._is_own_account(request):
            # It needs none, and the browser would send one to other accounts' servers as well.
            return response
        response.set_cookie(
            _cookie_name(request),
            self._access.cookie,
            max_age=_COOKIE_DAYS * 24 * 3600,
            httponly=True,
            # Not strict, or the link would fail when it is followed from a web terminal or mail.
            samesite="lax",
            secure=request.headers.get("x-forwarded-proto") == "https"
            or self._access.public_url == f"https://{request.headers.get('host', '').lower()}",
        )
        return response


def parse_public_url(url: str) -> str:
    """Validate a public URL, and return it as a browser writes it in the Origin header."""

    def bad(why: str) -> InputError:
        return InputError(f"--public-url {why}, as in https://sandbox.example.org.")

    try:
        parts = urlsplit(url.strip())
    except ValueError:
        raise bad("must be a URL") from None
    if parts.scheme not in _DEFAULT_PORTS:
        raise bad("must start with http:// or https://")
    authority = _split_authority(parts.netloc)
    if authority is None or not (authority[1] is None or 0 < authority[1] < 2**16):
        raise bad("needs an ASCII host name, a port from 1 to 65535 if any, and no user name")
    if parts.path.strip("/") or parts.query or parts.fragment:
        raise bad("takes no path or query: give the server a host name or port of its own")
    name, port = authority
    name = f"[{name}]" if ":" in name else name
    is_default = port in (None, _DEFAULT_PORTS[parts.scheme])
    return f"{parts.scheme}://{name}" + ("" if is_default else f":{port}")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _split_authority(text: str) -> tuple[str, int | None] | None:
    """The name and port in a Host header, or None if it holds anything else."""
    if match := _AUTHORITY.fullmatch(text.lower()):
        return match[1] or match[2], int(match[3]) if match[3] else None
    return None


def _equals_secret(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def _is_public(path: str) -> bool:
    """Whether the path can be read with no token."""
    return path == "/healthz" or path.startswith("/static/")


def _is_for_guests(scope: Scope) -> bool:
    """Whether it is a rater's or a seat's route. Each checks the token in its own path."""
    return scope["type"] == "http" and f"{scope['path']}/".startswith(_GUEST_PATHS)


def _is_direct(request: HTTPConnection) -> bool:
    """Whether the request was addressed to this very server, and shows no sign of a proxy.

    Another name may be a site that has pointed its DNS at this machine. Another port is a tunnel's.
    """
    authority = _split_authority(request.headers.get("host", ""))
    is_proxied = any(name in request.headers for name in _PROXY_HEADERS)
    if is_proxied or not (authority and request.client):
        return False
    name, port = authority
    return _is_loopback(name) and (port or 80) == request.scope["server"][1]


def _cookie_name(request: HTTPConnection) -> str:
    """Name the cookie after the port, so that two servers do not sign each other out."""
    _, port = request.scope.get("server") or ("", 0)
    return f"agentworld_owner_{port}"
