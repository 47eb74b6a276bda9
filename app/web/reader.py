"""One watcher's place in an episode's log, in the world's view or a seat's."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from app.replay.seat_filter import SeatFilter
from app.web.feed import Entry, Feed, Feeds
from engine import events as ev
from engine.errors import InputError

FRAME_BYTES = 256 * 1024


class Reader:
    def __init__(self, feed: Feed, after: int, final_seq: int | None) -> None:
        self._feed, self._final_seq = feed, final_seq
        self.seq = after
        self._seat = ""
        self._view: SeatFilter | None = None

    @property
    def finished(self) -> bool:
        """Whether it has given the last event that the episode will ever have."""
        return self.seq == self._final_seq

    async def wait(self) -> None:
        await self._feed.wait_past(self.seq)

    async def take(self, most: int | None = None) -> list[bytes]:
        """The next events as JSON: a page at most, and no more once they fill a frame."""
        if self.seq >= self._feed.head:
            return []
        taken: list[bytes] = []
        room = FRAME_BYTES
        for entry in (await self._entries(self.seq))[:most]:
            taken.append(self._encode(entry))
            self.seq = entry.seq
            if entry.is_final:
                self._final_seq = entry.seq
            if (room := room - len(taken[-1])) <= 0:
                break
        return taken

    async def take_up_to(self, count: int, size: int) -> list[bytes]:
        """Up to `count` of the events stored so far. It stops early once it has `size` bytes."""
        taken: list[bytes] = []
        while size > 0 and len(taken) < count and (more := await self.take(count - len(taken))):
            taken += more
            size -= sum(map(len, more))
        return taken

    async def sit(self, seat: str) -> None:
        """Takes a seat's view. What it sees next depends on all that came before."""
        start = (await self._entries(0))[0].event
        assert isinstance(start, ev.Start)
        self._seat, self._view = seat, SeatFilter(start, seat)
        folded = 0
        while folded < self.seq:
            for entry in (await self._entries(folded))[: self.seq - folded]:
                self._view.skip(entry.event)
                folded = entry.seq

    async def _entries(self, after: int) -> list[Entry]:
        # Cached pages need no waiting, and a long catch-up must not hold up running episodes.
        await asyncio.sleep(0)
        return await self._feed.entries(after)

    def _encode(self, entry: Entry) -> bytes:
        if self._view is None:
            return entry.for_world
        if self._seat in entry.by_seat:
            self._view.skip(entry.event)
        else:
            entry.by_seat[self._seat] = ev.encode(self._view.show(entry.seq, entry.event))
        return entry.by_seat[self._seat]


@asynccontextmanager
async def reading(feeds: Feeds, episode: str, after: int, view: str) -> AsyncIterator[Reader]:
    """`view` is a seat, or empty for the world."""
    info = await asyncio.to_thread(feeds.store.episode, episode)
    if after > info.last_seq:
        raise InputError(f"`after` is {after}, but the log ends at {info.last_seq}.")
    with feeds.watch(info.id, info.last_seq) as feed:
        reader = Reader(feed, after, info.last_seq if info.status in ev.FINAL else None)
        if view:
            await reader.sit(view)
        yield reader


def as_list(events: list[bytes]) -> bytes:
    return b"[" + b",".join(events) + b"]"
