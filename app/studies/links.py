"""The address that a rater's link begins with."""

import re
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from annotation.study.report import GivenBy
from app.store import Store
from app.store.studies import queries
from app.store.studies.records import Rater

_DEFAULT = "http://127.0.0.1:8000"
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")
_LOCAL = (
    "Such a link works only on this machine. For raters elsewhere, start the server with "
    "`agentworld serve --public-url URL`, and put that URL at the start of each link."
)


@dataclass(frozen=True)
class Invitation:
    rater: str
    given_by: GivenBy
    link: str
    warning: str | None


@dataclass(frozen=True)
class LinkBase:
    url: str
    is_public: bool

    @classmethod
    def of(cls, url: str) -> Self:
        host = urlsplit(url).hostname or ""
        return cls(url.rstrip("/"), not _LOOPBACK.fullmatch(host))

    def link(self, token: str) -> str:
        return f"{self.url}/annotate/{token}"

    def invitation(self, rater: Rater, token: str) -> Invitation:
        return Invitation(rater.name, rater.given_by, self.link(token), self.warning)

    @property
    def warning(self) -> str | None:
        return None if self.is_public else _LOCAL


def note_server(store: Store, public_url: str | None, local_url: str) -> None:
    """A server calls this as it starts, so that the command line can make links to it."""
    with store.database.writing() as connection:
        queries.save_server_url(connection, public_url or local_url, public_url is not None)


def link_base(store: Store, public_url: str | None = None) -> LinkBase:
    if public_url:
        return LinkBase.of(public_url)
    with store.database.reading() as connection:
        return LinkBase(*(queries.server_url(connection) or (_DEFAULT, False)))
