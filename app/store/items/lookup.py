"""Find the episode, sweep or study that an ID means."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from sqlalchemy import Connection, select

from app.store import sweeps
from app.store.db.sql import in_batches
from app.store.episodes.tables import EPISODE
from app.store.errors import NotFound
from app.store.studies.tables import STUDY
from engine.errors import InputError
from engine.text import listed

ItemKind = Literal["episode", "sweep", "study"]
KEYS = {"episode": EPISODE.c.id, "sweep": sweeps.SWEEP.c.name, "study": STUDY.c.id}
KINDS: tuple[ItemKind, ...] = ("episode", "sweep", "study")

_ID = re.compile(r"[A-Za-z0-9_.-]{1,64}")
_MOST_NAMED = 4


class Item(NamedTuple):
    """An episode by its id, a sweep by its name, or a study by its name in lower case."""

    kind: ItemKind
    id: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.id}"


def find(connection: Connection, text: str) -> Item:
    """The one item that `ID` or `KIND:ID` means. An episode's id may be shortened."""
    kind, _, id_ = text.strip().rpartition(":")
    kinds = [one for one in KINDS if kind in ("", one)]
    found = [Item(one, key) for one in kinds for key in _matches(connection, one, id_)]
    if not found:
        raise NotFound(f"There is no {listed(kinds or KINDS, 'or')} `{text[:80]}`.")
    if len(found) > 1:
        meanings = listed([f"`{item}`" for item in found], "or")
        raise InputError(f"`{text.strip()}` could mean {meanings}. Give the one that you mean.")
    return found[0]


def ids_of(items: Iterable[Item], kind: ItemKind) -> list[str]:
    return sorted({item.id for item in items if item.kind == kind})


def lock(connection: Connection, items: list[Item]) -> None:
    """Keep others from changing these items, or adding to them, until the transaction ends."""
    for name in ids_of(items, "sweep"):
        sweeps.lock(connection, name)
    # Always in this order, and episodes in the order in which their writers lock them.
    for kind in reversed(KINDS):
        key = KEYS[kind]
        for some in in_batches(ids_of(items, kind)):
            rows = select(key).where(key.in_(some)).order_by(key).with_for_update()
            if gone := set(some).difference(connection.scalars(rows)):
                raise NotFound(f"The {kind} `{min(gone)}` has just been deleted.")


def _matches(connection: Connection, kind: ItemKind, id_: str) -> list[str]:
    if not _ID.fullmatch(id_):
        return []
    key, id_ = KEYS[kind], id_ if kind == "sweep" else id_.lower()
    if (exact := list(connection.scalars(select(key).where(key == id_)))) or kind != "episode":
        return exact
    begun = select(key).where(key.startswith(id_, autoescape=True))
    return list(connection.scalars(begun.order_by(key).limit(_MOST_NAMED)))
