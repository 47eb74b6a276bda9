"""Who may use a server: its owner token, and whether the owner's own account needs it."""

import hashlib
import hmac
import ipaddress
import os
import re
import secrets
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import quote, urlsplit

from engine.errors import InputError

TOKEN_VARIABLE = "AGENTWORLD_TOKEN"
_TOKEN_SHAPE = re.compile(r"[!-~]{16,256}")
_AUTHORITY = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::([0-9]{1,5}))?")
_DEFAULT_PORTS = {"http": 80, "https": 443}


def _new_token() -> str:
    return secrets.token_urlsafe(24)


@dataclass(frozen=True)
class Access:
    token: str = field(default_factory=_new_token, repr=False)
    # As a browser writes it in the Origin header.
    public_url: str | None = None
    on_loopback: bool = True
    _single_use: set[str] = field(default_factory=set, init=False, repr=False)

    @classmethod
    def of(cls, host: str, public_url: str | None = None) -> Self:
        origin = None if public_url is None else _read_public_url(public_url)
        token = os.environ.get(TOKEN_VARIABLE) or _new_token()
        if not _TOKEN_SHAPE.fullmatch(token):
            raise InputError(
                f"{TOKEN_VARIABLE} must be 16 to 256 ASCII characters with no spaces. "
                "Unset it to get a random token."
            )
        return cls(token, origin, is_loopback(host))

    @property
    def trusts_own_account(self) -> bool:
        """A server that is meant for others may be behind a relay that we would not recognise."""
        return self.on_loopback and self.public_url is None

    @property
    def cookie(self) -> str:
        """Not the token itself: browsers send a cookie to every port of a host."""
        return hmac.new(self.token.encode(), b"owner cookie", hashlib.sha256).hexdigest()

    def is_token(self, text: str) -> bool:
        return _same(text, self.token)

    def is_cookie(self, text: str) -> bool:
        return _same(text, self.cookie)

    def link(self, base: str, path: str = "/") -> str:
        """A link that lets the owner in."""
        return f"{base}{path}?token={quote(self.token, safe='')}"

    def single_use_link(self, base: str, path: str) -> str:
        """The same for a browser's command line, which every account on the machine can read."""
        self._single_use.add(token := _new_token())
        return f"{base}{path}?token={token}"

    def redeem(self, text: str) -> bool:
        """Whether this is the token of a link. A single-use one then stops working."""
        found = {token for token in self._single_use if _same(text, token)}
        self._single_use.difference_update(found)
        return bool(found) or self.is_token(text)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def split_authority(text: str) -> tuple[str, int | None] | None:
    """The name and port in a Host header, or None if it holds anything else."""
    if match := _AUTHORITY.fullmatch(text.lower()):
        return match[1] or match[2], int(match[3]) if match[3] else None
    return None


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def _read_public_url(url: str) -> str:
    def bad(why: str) -> InputError:
        return InputError(f"--public-url {why}, as in https://sandbox.example.org.")

    try:
        parts = urlsplit(url.strip())
    except ValueError:
        raise bad("must be a URL") from None
    if parts.scheme not in _DEFAULT_PORTS:
        raise bad("must start with http:// or https://")
    authority = split_authority(parts.netloc)
    if authority is None or not (authority[1] is None or 0 < authority[1] < 2**16):
        raise bad("needs an ASCII host name, a port from 1 to 65535 if any, and no user name")
    if parts.path.strip("/") or parts.query or parts.fragment:
        raise bad("takes no path or query: give the server a host name or port of its own")
    name, port = authority
    name = f"[{name}]" if ":" in name else name
    is_default = port in (None, _DEFAULT_PORTS[parts.scheme])
    return f"{parts.scheme}://{name}" + ("" if is_default else f":{port}")
