"""Turn events into compressed rows, and read them back."""

import json
import re
import zlib
from typing import Any

import msgspec
from sqlalchemy import Connection, select

from app.store.db.sql import clamp_count
from app.store.episodes.tables import EVENT
from app.store.errors import DamagedLog
from engine import events as ev

# Against the default, it takes a quarter less time and 2% more room.
_LEVEL = 3
_SURROGATE = re.compile("[\ud800-\udfff]")


def pack(episode: str, event: ev.Event) -> dict[str, Any]:
    return row(**plain_row(episode, event))


def plain_row(episode: str, event: ev.Event) -> dict[str, Any]:
    """An event's row before it is compressed: the arguments of `row`."""
    try:
        data = ev.encode(event)
    except UnicodeEncodeError:
        # Half an emoji, as in a reply that was cut off, is not UTF-8. The rest is worth keeping.
        text = json.dumps(msgspec.to_builtins(event), ensure_ascii=False)
        data = ev.encode(json.loads(_SURROGATE.sub("\ufffd", text)))
    return {"episode": episode, "seq": event.seq, "kind": event.__struct_config__.tag, "data": data}


def row(episode: str, seq: int, kind: str, data: bytes) -> dict[str, Any]:
    return {"episode": episode, "seq": seq, "kind": kind, "data": zlib.compress(data, _LEVEL)}


def read(
    connection: Connection, episode: str, after: int, limit: int | None
) -> list[tuple[int, bytes]]:
    """The seq and JSON of each event after the seq `after`, in order."""
    c = EVENT.c
    query = select(c.seq, c.data).where(c.episode == episode, c.seq > clamp_count(after))
    rows = connection.execute(query.order_by(c.seq).limit(limit and clamp_count(limit))).all()
    return [(seq, unpack(episode, seq, data)) for seq, data in rows]


def decode(episode: str, rows: list[tuple[int, bytes]]) -> list[ev.Event]:
    """Decode a log from its start. Kinds of event that this version does not know are left out."""
    events: list[ev.Event] = []
    for expected, (seq, data) in enumerate(rows, 1):
        if seq != expected:
            raise DamagedLog(f"Event {expected} of episode {episode} is missing.")
        try:
            event = ev.decode(data)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise DamagedLog(f"Event {seq} of episode {episode} is damaged: {error}.") from None
        if event is not None:
            events.append(event)
    if not events or not isinstance(events[0], ev.Start):
        raise DamagedLog(f"The start of episode {episode} is missing.")
    return events


def unpack(episode: str, seq: int, data: bytes) -> bytes:
    try:
        return zlib.decompress(data)
    except (zlib.error, TypeError):
        raise DamagedLog(f"Event {seq} of episode {episode} is damaged.") from None
