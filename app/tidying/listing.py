"""Which items a list shows. Only lists leave out what is archived; no figure does."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from app.store import Store
from app.store.items import details
from app.store.items.details import ItemDetails, ItemFilter
from app.store.items.lookup import ItemKind


@dataclass(frozen=True)
class ItemList:
    """What a list of one kind shows of its items' names and tags, and what it leaves out."""

    kind: ItemKind
    filter: ItemFilter
    # Of the items that are shown, by id.
    details: dict[str, ItemDetails]
    # How many more would match, but are archived.
    hidden: int
    # All that items of this kind have.
    tags: list[str]

    @property
    def is_partial(self) -> bool:
        """Whether there may be more than it shows."""
        return bool(self.hidden) or self.filter != ItemFilter()


def list_items(
    store: Store,
    kind: ItemKind,
    wanted: ItemFilter,
    page: Sequence[str] | None = None,
    hidden: int = 0,
) -> ItemList:
    """Filter all items of a kind. Episodes have more filters, so they give `page` and `hidden`."""
    with store.database.reading() as connection:
        if page is None:
            page = details.matching(connection, kind, wanted)
            if wanted.archived == "hide":
                hidden = len(details.matching(connection, kind, replace(wanted, archived="only")))
        found, tags = details.read(connection, kind, page), details.tags_in_use(connection, kind)
    return ItemList(kind, wanted, found, hidden, tags)


def details_of(store: Store, kind: ItemKind, id_: str) -> ItemDetails:
    with store.database.reading() as connection:
        return details.read(connection, kind, [id_])[id_]


def count_archived(
    store: Store,
    wanted: ItemFilter = ItemFilter(),  # noqa: B008  (frozen)
    task: str | None = None,
    team: str | None = None,
    status: str | None = None,
) -> int:
    """How many episodes a list leaves out because they are archived."""
    if wanted.archived != "hide":
        return 0
    return store.count_episodes(task, team, status, replace(wanted, archived="only"))


def archived_among(store: Store, episodes: Iterable[str]) -> int:
    with store.database.reading() as connection:
        archived = details.matching(connection, "episode", ItemFilter(archived="only"))
    return len(set(archived).intersection(episodes))
