"""Tidying up: name, tag, archive and delete episodes, sweeps and studies, which are all "items".

- `changes`: names, tags and archives. None of that changes a figure.
- `listing`: which items a list shows.
- `deletion`: says what a deletion would remove, and does it.
- `refusals`: why something cannot be deleted.
"""

from app.store.items.details import ItemDetails, ItemFilter
from app.store.items.lookup import Item, ItemKind
from app.tidying.changes import ItemChange, ItemInfo, change_items, read_items
from app.tidying.deletion import Deletion, delete_items, plan_deletion, unscored_teams
from app.tidying.listing import ItemList, archived_among, count_archived, details_of, list_items

__all__ = [
    "Deletion",
    "Item",
    "ItemChange",
    "ItemDetails",
    "ItemFilter",
    "ItemInfo",
    "ItemKind",
    "ItemList",
    "archived_among",
    "change_items",
    "count_archived",
    "delete_items",
    "details_of",
    "list_items",
    "plan_deletion",
    "read_items",
    "unscored_teams",
]
