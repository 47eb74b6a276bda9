"""How a study's items are named in label files: `EPISODE:ACTION`, `EPISODE:SEAT` or `EPISODE`."""

from collections.abc import Iterable
from functools import cache, partial
from typing import NamedTuple

from sqlalchemy import Connection

from annotation.questions import Unit
from annotation.study import ItemKey
from app.analysis import seat_names


class ItemName(NamedTuple):
    episode: str
    # None for a seat or an episode.
    action: int | None
    # None unless the item is a seat.
    seat: str | None

    def __str__(self) -> str:
        return ":".join(str(part) for part in self if part is not None)


def item_names(
    connection: Connection, unit: Unit, keys: Iterable[ItemKey]
) -> dict[ItemKey, ItemName]:
    seats = cache(partial(seat_names, connection))

    def name(episode: str, number: int) -> ItemName:
        if unit == "seat":
            return ItemName(episode, None, seats(episode)[number])
        return ItemName(episode, None if unit == "episode" else number, None)

    return {key: name(*key) for key in keys}
