"""Name, tag and archive items."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from app.store import Conflict, Store
from app.store.items import details, lookup
from app.store.items.details import ItemDetails, clean_name, clean_tags
from app.store.items.lookup import KINDS, Item, ItemKind, ids_of


@dataclass(kw_only=True)
class ItemInfo(ItemDetails):
    """An episode, a sweep or a study, with what the owner has noted about it."""

    kind: ItemKind
    # An episode's id, a sweep's name, or a study's name in lower case.
    id: str

    @property
    def item(self) -> Item:
        return Item(self.kind, self.id)


@dataclass(frozen=True)
class ItemChange:
    """The state that is wanted, so asking twice changes nothing twice. The rest stays as it is."""

    # Up to 100 characters. An empty one removes the name.
    name: str | None = None
    # The name that you last saw. If it has been changed since, nothing is overwritten.
    seen_name: str | None = None
    # Each has up to 40 characters and is stored in lower case. An item has up to 20.
    add_tags: tuple[str, ...] = ()
    remove_tags: tuple[str, ...] = ()
    archived: bool | None = None


def read_items(store: Store, ids: Sequence[str]) -> list[ItemInfo]:
    with store.database.reading() as connection:
        return _infos(connection, _find(connection, ids))


def change_items(store: Store, ids: Sequence[str], change: ItemChange) -> list[ItemInfo]:
    """Change all these items or none. Return them as they are now."""
    name = None if change.name is None else clean_name(change.name)
    added, removed = clean_tags(change.add_tags), clean_tags(change.remove_tags)

    def changed(old: ItemInfo) -> ItemInfo:
        if None not in (both := (name, change.seen_name)) and old.name not in both:
            now = f"was named `{old.name}`" if old.name else "lost its name"
            raise Conflict(f"The {old.kind} {old.id} {now} meanwhile, so nothing was changed.")
        return replace(
            old,
            name=old.name if name is None else name,
            tags=sorted(set(old.tags) - removed | added),
            archived=old.archived if change.archived is None else change.archived,
        )

    with store.database.writing() as connection:
        lookup.lock(connection, items := _find(connection, ids))
        infos = [changed(old) for old in _infos(connection, items)]
        for kind in KINDS:
            details.write(connection, kind, {one.id: one for one in infos if one.kind == kind})
        return _infos(connection, items)


def _find(connection: Connection, ids: Sequence[str]) -> list[Item]:
    return list(dict.fromkeys(lookup.find(connection, id_) for id_ in ids))


def _infos(connection: Connection, items: list[Item]) -> list[ItemInfo]:
    found = {kind: details.read(connection, kind, ids_of(items, kind)) for kind in KINDS}
    return [ItemInfo(kind=kind, id=id_, **vars(found[kind][id_])) for kind, id_ in items]
