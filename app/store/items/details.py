"""An item's name, tags and whether it is archived, and the filters of lists.

They are kept apart from the items' own records, so that no report, replay file or rater's page can
show them by accident.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from sqlalchemy import ColumnElement, Connection, Select, delete, func, insert, select

from app.store.db.sql import in_batches
from app.store.items.lookup import KEYS, Item, ItemKind
from app.store.items.tables import DETAILS, TAG
from app.store.sweeps import SWEEP_EPISODE
from engine.errors import InputError

MAX_NAME, MAX_TAG, MAX_TAGS = 100, 40, 20

Archived = Literal["hide", "only", "include"]

# Control codes, halves of surrogate pairs, and characters that reorder the text near them.
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_d, _t, _link = DETAILS.c, TAG.c, SWEEP_EPISODE.c


@dataclass
class ItemDetails:
    """What the owner has noted about an episode, a sweep or a study."""

    # Empty if none was given.
    name: str = ""
    tags: list[str] = field(default_factory=list)
    archived: bool = False
    # Of an episode: the archived sweep that keeps it out of the lists.
    archived_with: str | None = None


@dataclass(frozen=True)
class ItemFilter:
    """Which items a list shows. An empty `tag` or `name` matches all."""

    tag: str = ""
    # A part of the given name or of the ID, in any case.
    name: str = ""
    archived: Archived = "hide"

    def terms(self, kind: ItemKind) -> list[ColumnElement[bool]]:
        """The SQL conditions on the kind's own table."""
        key, terms = KEYS[kind], list[ColumnElement[bool]]()
        if tag := _one_line(self.tag, "A tag").lower():
            terms.append(key.in_(select(_t.id).where(_t.kind == kind, _t.tag == tag)))
        if part := _one_line(self.name, "A name").casefold():
            named = select(_d.id).where(_d.kind == kind, _d.folded.contains(part, autoescape=True))
            terms.append(key.in_(named) | func.lower(key).contains(part, autoescape=True))
        if self.archived != "include":
            is_archived: ColumnElement[bool] = key.in_(_archived(kind))
            if kind == "episode":
                is_archived |= key.in_(_WITH_SWEEP.with_only_columns(_link.episode))
            terms.append(is_archived if self.archived == "only" else ~is_archived)
        return terms


def _archived(kind: ItemKind) -> Select[str]:
    return select(_d.id).where(_d.kind == kind, _d.archived)


_other = SWEEP_EPISODE.alias().c
# The episodes whose sweeps are all archived. Nothing is written for them, so undoing is exact.
_WITH_SWEEP = select(_link.episode, _link.sweep).where(
    _link.sweep.in_(_archived("sweep")),
    ~select(_other.sweep)
    .where(_other.episode == _link.episode, _other.sweep.not_in(_archived("sweep")))
    .exists(),
)


def clean_name(text: str) -> str:
    """A name as it is stored. Raises InputError if it cannot be one."""
    if len(name := _one_line(text, "A name")) > MAX_NAME:
        raise InputError(f"A name has at most {MAX_NAME} characters, not {len(name):,}.")
    return name


def clean_tags(texts: Iterable[str]) -> set[str]:
    """Tags as they are stored: split at commas, and in lower case. Raises InputError."""
    tags = {_one_line(part, "A tag").lower() for text in texts for part in text.split(",")} - {""}
    if long := [tag for tag in tags if len(tag) > MAX_TAG]:
        raise InputError(f"A tag has at most {MAX_TAG} characters. `{min(long)[:80]}` has more.")
    return tags


def read(connection: Connection, kind: ItemKind, ids: Sequence[str]) -> dict[str, ItemDetails]:
    """The details of each of these items, by id."""
    found = {id_: ItemDetails() for id_ in ids}
    for some in in_batches(list(found)):
        for row in connection.execute(select(DETAILS).where(_d.kind == kind, _d.id.in_(some))):
            found[row.id] = ItemDetails(row.name, [], row.archived)
        tags = connection.execute(select(_t.id, _t.tag).where(_t.kind == kind, _t.id.in_(some)))
        for id_, tag in sorted(map(tuple, tags)):
            found[id_].tags.append(tag)
        if kind == "episode":
            for id_, sweep in connection.execute(_WITH_SWEEP.where(_link.episode.in_(some))):
                found[id_].archived_with = sweep
    return found


def write(connection: Connection, kind: ItemKind, details: Mapping[str, ItemDetails]) -> None:
    """Replace the details of these items, which the caller has locked or has just stored."""
    for id_, one in details.items():
        if len(one.tags) > MAX_TAGS:
            many = f"`{Item(kind, id_)}` would have {len(one.tags):,}"
            raise InputError(f"An item has at most {MAX_TAGS} tags, and {many}.")
    remove(connection, kind, list(details))
    rows = [
        {"id": id_, "name": one.name, "folded": one.name.casefold(), "archived": one.archived}
        for id_, one in details.items()
        if one.name or one.archived
    ]
    tags = [{"id": id_, "tag": tag} for id_, one in details.items() for tag in one.tags]
    for table, own in ((DETAILS, rows), (TAG, tags)):
        if own:
            connection.execute(insert(table).values(kind=kind), own)


def remove(connection: Connection, kind: ItemKind, ids: Sequence[str]) -> None:
    for some in in_batches(ids):
        for table in (DETAILS, TAG):
            connection.execute(delete(table).where(table.c.kind == kind, table.c.id.in_(some)))


def matching(connection: Connection, kind: ItemKind, wanted: ItemFilter) -> list[str]:
    return list(connection.scalars(select(KEYS[kind]).where(*wanted.terms(kind))))


def tags_in_use(connection: Connection, kind: ItemKind) -> list[str]:
    return sorted(connection.scalars(select(_t.tag).where(_t.kind == kind).distinct()))


def _one_line(text: str, what: str) -> str:
    line = unicodedata.normalize("NFC", " ".join(text.split()))
    if found := _NOT_TEXT.search(line):
        raise InputError(f"{what} cannot hold the control character {found[0]!a}.")
    return line
