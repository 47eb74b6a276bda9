"""An episode's or a sweep's name and tags in a file. Archiving is local, and does not travel."""

from typing import Self

import msgspec
from sqlalchemy import Connection

from app.exchange.json_reader import InvalidFile
from app.store.items import details
from app.store.items.details import ItemDetails, clean_name, clean_tags
from app.store.items.lookup import ItemKind
from engine.errors import InputError


class FileDetails(msgspec.Struct):
    name: str = ""
    tags: list[str] = []

    @classmethod
    def read(cls, connection: Connection, kind: ItemKind, id_: str) -> Self | msgspec.UnsetType:
        """Unset if there are none, so that the line has no such key."""
        found = details.read(connection, kind, [id_])[id_]
        return cls(found.name, found.tags) if found.name or found.tags else msgspec.UNSET

    def store(self, connection: Connection, kind: ItemKind, id_: str, place: str) -> None:
        """Only for an item that is new here: a file never overwrites the owner's own words."""
        try:
            own = ItemDetails(clean_name(self.name), sorted(clean_tags(self.tags)))
            details.write(connection, kind, {id_: own})
        except InputError as error:
            raise InvalidFile(place, f"its `details` cannot be used. {error}") from None
