"""Raters and their private links."""

import re
import secrets
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from sqlalchemy import Connection

from annotation.study import CONSENSUS, LEDGER, GivenBy
from app.store import Conflict, NotFound, Store
from app.store.studies import queries, queues
from app.store.studies.records import Rater, Study
from app.studies.catalogue import parse_rater_kind
from engine.errors import InputError
from engine.world.rng import draw

_DEFAULT = "http://127.0.0.1:8000"
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")
_LOCAL = (
    "Such a link works only on this machine. For raters elsewhere, start the server with "
    "`agentworld serve --public-url URL`, and put that URL at the start of each link."
)

# In a label file, the rater of the rows that settle ties among people, and among models.
OWNER_NAMES: dict[GivenBy, str] = {"person": "(owner)", "model": "(owner for models)"}
MAX_NAME = 100
MAX_RATERS = 500


class RaterExists(Conflict):
    """The study has a rater of this name."""


@dataclass(frozen=True)
class Invitation:
    """A rater's private link, with a warning if it works only on this machine."""

    rater: str
    given_by: GivenBy
    link: str
    warning: str | None


@dataclass(frozen=True)
class LinkBase:
    """The server address that raters' links begin with."""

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


def record_server_url(store: Store, public_url: str | None, local_url: str) -> None:
    """Record a server's address as it starts, so that the command line can make links to it."""
    with store.database.writing() as connection:
        queries.save_server_url(connection, public_url or local_url, public_url is not None)


def link_base(store: Store, public_url: str | None = None) -> LinkBase:
    """The address for links: `public_url`, or else that of the server that was last started."""
    if public_url:
        return LinkBase.of(public_url)
    with store.database.reading() as connection:
        return LinkBase(*(queries.server_url(connection) or (_DEFAULT, False)))


def invite(
    store: Store, study: Study, rater_name: str, given_by: str = "person", *, replace: bool = False
) -> str:
    """Invite one rater, and return the token of the link. See `invite_all`."""
    return invite_all(store, study, [rater_name], given_by, replace=replace)[0][1]


def invite_all(
    store: Store,
    study: Study,
    names: Sequence[str],
    given_by: str = "person",
    *,
    replace: bool = False,
    in_place_of: str = "",
) -> list[tuple[Rater, str]]:
    """Invite all these raters or none, and return each with the token of its link.

    With `replace`, the raters exist already and get new links. Each keeps its kind. The rater
    named by `in_place_of` loses its link, and the new ones, of its kind, get the work that it left.
    """
    kind, names = parse_rater_kind(given_by), [rater_name(name) for name in names]
    if len({name_key(name) for name in names}) < len(names):
        raise InputError("A rater is named twice. Each needs a name of its own.")
    invited = []
    with store.database.writing() as connection:
        queries.lock(connection, study.id)
        if in_place_of:
            leaving = _named(connection, study, in_place_of)
            queries.revoke_rater(connection, leaving, exclude=False)
            queues.release(connection, leaving)
            kind = leaving.given_by
        for name in names:
            if replace:
                rater = _named(connection, study, name)
                if rater.excluded:
                    raise Conflict(f"`{rater.name}` is excluded, so it cannot have a link again.")
            else:
                rater = add_rater(connection, study, name, kind)
            # Hexadecimal, since mail and chat programs cut a `-` or `_` off the end of a link.
            token = secrets.token_hex(24)
            queries.give_link(connection, rater, token)
            invited.append((queries.get_rater(connection, rater.id), token))
    return invited


def revoke(store: Store, study: Study, rater_name: str, *, exclude: bool = False) -> Rater:
    """Revoke a rater's link and free its open item. Its labels still count, unless `exclude`."""
    with store.database.writing() as connection:
        queries.lock(connection, study.id)
        rater = _named(connection, study, rater_name)
        queries.revoke_rater(connection, rater, exclude=exclude)
        queues.release(connection, rater)
        if exclude:
            queues.exclude(connection, rater)
        return queries.get_rater(connection, rater.id)


def rater_by_token(store: Store, token: str) -> Rater:
    """The rater of a link. Raises the same NotFound for a revoked link and an unknown one."""
    with store.database.reading() as connection:
        if rater := queries.rater_by_token(connection, token):
            return rater
    raise invalid_link_error()


def invalid_link_error() -> NotFound:
    return NotFound(
        "This link does not work. It may be incomplete, or it was revoked or replaced. Ask whoever "
        "sent it for a new one; the labels that you saved are kept."
    )


def add_rater(connection: Connection, study: Study, name: str, given_by: GivenBy) -> Rater:
    """Add a rater with a shuffled queue and no link. The caller holds the study's lock."""
    others = queries.list_raters(connection, study.id)
    if name_key(name) in {name_key(other.name) for other in others}:
        raise RaterExists(
            f"The study already has a rater `{name}`. Choose another name, or replace that "
            "rater's link, which keeps its labels."
        )
    if len(others) >= MAX_RATERS:
        raise Conflict(f"A study has at most {MAX_RATERS} raters.")
    rater = queries.add_rater(connection, study.id, name, given_by)
    design, items = study.design, queries.items(connection, study.id)
    order = sorted(items, key=lambda n: draw(design.seed, n, name_key(name), "queue", 2**64))
    places = [design.raters_per_action if items[n].expected is None else None for n in order]
    queues.add(connection, rater, list(zip(order, places, strict=True)))
    return rater


def rater_name(text: str) -> str:
    """Validate a rater's name, and normalise its spaces."""
    name = " ".join(text.split())
    if not 0 < len(name) <= MAX_NAME or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise InputError(f"A rater's name has 1 to {MAX_NAME} characters, and no control code.")
    if name_key(name) in (*OWNER_NAMES.values(), CONSENSUS.name, LEDGER.name):
        raise InputError(f"Reports and files use `{name}` for something else. Choose another name.")
    return name


def name_key(name: str) -> str:
    """A key that is the same for names that differ only in case, spacing or accents' encoding."""
    return unicodedata.normalize("NFC", " ".join(name.split()).casefold())


def _named(connection: Connection, study: Study, name: str) -> Rater:
    raters = queries.list_raters(connection, study.id)
    for rater in raters:
        if name_key(rater.name) == name_key(name):
            return rater
    known = ", ".join(rater.name for rater in raters[:20]) or "none yet"
    raise NotFound(f"The study `{study.name}` has no rater `{name[:80]}`. Its raters: {known}.")
