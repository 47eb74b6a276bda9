"""The address that a rater's link begins with."""

from dataclasses import dataclass

from app.store import Store, last_server

_DEFAULT = "http://127.0.0.1:8000"
_LOCAL = (
    "Such a link works only on this machine. For raters elsewhere, start the server with "
    "`agentworld serve --public-url URL`, and put that URL at the start of each link."
)


@dataclass(frozen=True)
class LinkBase:
    url: str
    is_public: bool

    def link(self, token: str) -> str:
        return f"{self.url}/annotate/{token}"

    @property
    def warning(self) -> str | None:
        return None if self.is_public else _LOCAL


def note_server(store: Store, public_url: str | None, local_url: str) -> None:
    """A server calls this as it starts, so that the command line can make links to it."""
    with store.database.writing() as connection:
        last_server.write(connection, public_url or local_url, public_url is not None)


def link_base(store: Store, public_url: str | None = None) -> LinkBase:
    if public_url:
        return LinkBase(public_url, True)
    with store.database.reading() as connection:
        return LinkBase(*(last_server.read(connection) or (_DEFAULT, False)))
