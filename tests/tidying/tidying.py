"""Short forms of the calls that these tests make."""

from sqlalchemy import select
from sqlmodel import SQLModel

from app import tidying
from app.tidying import ItemChange


def change(store, *ids, **wanted):
    return tidying.change_items(store, ids, ItemChange(**wanted))


def delete(store, *ids):
    return tidying.delete_items(store, ids, tidying.plan_deletion(store, ids).confirm)


def everything(store):
    return [
        *(f"episode:{info.id}" for info in store.episodes(limit=1000)),
        *(
            f"{kind}:{id_}"
            for kind in ("sweep", "study")
            for id_ in tidying.list_items(
                store, kind, tidying.ItemFilter("", "", "include")
            ).details
        ),
    ]


def rows(store):
    """Every row of every table that has any."""
    with store.database.reading() as connection:
        found = {
            name: sorted(map(repr, connection.execute(select(table))))
            for name, table in SQLModel.metadata.tables.items()
        }
    return {name: own for name, own in found.items() if own}
