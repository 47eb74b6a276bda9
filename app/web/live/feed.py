"""One tailer and one bounded cache for each watched episode, shared by all who watch it.

Nothing is pushed to a watcher: each takes the next events when it is ready for them. So a watcher
that stalls holds no queue, and one that fell behind the cache reads from the store again.
"""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import cached_property
from typing import NamedTuple

import msgspec

from app.replay.seat_filter import SeatFilter
from app.store import DamagedLog, Store
from engine import events as ev
from engine.errors import InputError

POLL_SECONDS = 0.05
# After an `end`, only a resume can bring more.
HALTED_POLL_SECONDS = 0.25
PAGE = 200
CACHE_BYTES = 4 * 1024 * 1024

FRAME_BYTES = 256 * 1024


class _EventHeader(msgspec.Struct):
    kind: str
    status: object = None


_decode_header = msgspec.json.Decoder(_EventHeader).decode
_decode_fields = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


class CachedEvent:
    """A stored event, decoded at most once and encoded at most once for each view."""

    def __init__(self, seq: int, stored: bytes) -> None:
        head = _decode_header(stored)
        self.seq, self.kind, self._stored = seq, head.kind, stored
        self.size = len(stored)
        self.is_final = head.kind == "end" and head.status in ev.FINAL
        self.by_seat: dict[str, bytes] = {}

    @cached_property
    def event(self) -> ev.Event | None:
        return ev.decode(self._stored)

    @cached_property
    def for_world(self) -> bytes:
        if self.kind != "model_call":
            return self._stored
        fields = _decode_fields(self._stored)
        return ev.encode({k: v for k, v in fields.items() if k not in ("request", "blocks")})


class _Frame(NamedTuple):
    """The events from `after` to `seq` in the world's view, as a JSON array."""

    after: int
    text: str
    seq: int
    # The episode's last seq, if it is known to be over.
    final_seq: int | None


class Feed:
    """One episode's recent events, and the task that polls the store for more."""

    def __init__(self, store: Store, episode: str) -> None:
        self._store, self.episode = store, episode
        # The highest seq that is known to be stored.
        self.head = 0
        self.watchers = 0
        self.cached_bytes = 0
        self.last_frame: _Frame | None = None
        self._cache: OrderedDict[int, CachedEvent] = OrderedDict()
        self._loading = asyncio.Lock()
        self._advanced = asyncio.Event()
        self._tailer: asyncio.Task[None] | None = None

    async def entries(self, after: int) -> list[CachedEvent]:
        """The next stored events, a page at most. `after` must be less than `head`."""
        if found := self._cached(after):
            return found
        # Twenty sockets that open together read each page once.
        async with self._loading:
            if found := self._cached(after) or await self._load(after):
                return found
        raise self._missing(after + 1)

    async def wait_past(self, seq: int) -> None:
        """Wait until an event after `seq` is stored. Raises the error if the log is unreadable."""
        while self.head <= seq:
            if self._tailer is None:
                self._tailer = asyncio.create_task(self._tail())
                self._tailer.add_done_callback(self._tailer_ended)
            elif self._tailer.done():
                failed, self._tailer = self._tailer, None
                failed.result()
                continue
            await self._advanced.wait()

    def close(self) -> None:
        if self._tailer:
            self._tailer.cancel()

    async def _tail(self) -> None:
        pause = POLL_SECONDS
        while True:
            async with self._loading:
                entries = await self._load(self.head)
            if entries:
                pause = HALTED_POLL_SECONDS if entries[-1].kind == "end" else POLL_SECONDS
            await asyncio.sleep(0 if len(entries) == PAGE else pause)

    def _tailer_ended(self, tailer: asyncio.Task[None]) -> None:
        if not tailer.cancelled():
            # Marks it as seen: the watchers may all be gone before one of them raises it.
            tailer.exception()
        self._wake()

    def _wake(self) -> None:
        self._advanced.set()
        self._advanced = asyncio.Event()

    def advance_to(self, seq: int) -> None:
        if seq > self.head:
            self.head = seq
            self._wake()

    def _cached(self, after: int) -> list[CachedEvent]:
        found: list[CachedEvent] = []
        while len(found) < PAGE and (entry := self._cache.get(after + len(found) + 1)):
            found.append(entry)
        return found

    async def _load(self, after: int) -> list[CachedEvent]:
        entries = await asyncio.to_thread(self._read, after)
        for entry in entries:
            if entry.seq not in self._cache:
                self._cache[entry.seq] = entry
                self.cached_bytes += entry.size
        while self.cached_bytes > CACHE_BYTES:
            self.cached_bytes -= self._cache.popitem(last=False)[1].size
        if entries:
            self.advance_to(entries[-1].seq)
        return entries

    def _read(self, after: int) -> list[CachedEvent]:
        rows = self._store.read(self.episode, after, PAGE)
        # A log with a hole would fold into a state that never was.
        for expected, (seq, _) in enumerate(rows, after + 1):
            if seq != expected:
                raise self._missing(expected)
        return [CachedEvent(*row) for row in rows]

    def _missing(self, seq: int) -> DamagedLog:
        return DamagedLog(f"Event {seq} of episode {self.episode} is missing.")


class Feeds:
    """The open feeds, by episode. A feed lives for as long as somebody watches it."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.open: dict[str, Feed] = {}

    @contextmanager
    def watch(self, episode: str, last_seq: int) -> Iterator[Feed]:
        if episode not in self.open:
            self.open[episode] = Feed(self.store, episode)
        feed = self.open[episode]
        feed.advance_to(last_seq)
        feed.watchers += 1
        try:
            yield feed
        finally:
            feed.watchers -= 1
            if not feed.watchers:
                self.open.pop(episode).close()


class FeedReader:
    """One client's position in an episode's log, in the world's view or a seat's."""

    def __init__(self, feed: Feed, after: int, final_seq: int | None) -> None:
        self._feed, self._final_seq = feed, final_seq
        self.seq = after
        self._seat = ""
        self._view: SeatFilter | None = None

    @property
    def finished(self) -> bool:
        """Whether it has given the last event that the episode will ever have."""
        return self.seq == self._final_seq

    async def next_frame(self) -> str:
        """Wait for an event, and return all that `take` gives as a JSON array."""
        feed, after = self._feed, self.seq
        if after < feed.head:
            # A long catch-up must not hold up running episodes.
            await asyncio.sleep(0)
        await feed.wait_past(after)
        # Watchers that keep up all want the same frame, so the first makes it for the rest.
        if self._view is None and (frame := feed.last_frame) and frame.after == after:
            self.seq, self._final_seq = frame.seq, frame.final_seq or self._final_seq
            return frame.text
        text = json_array(self._advance(await feed.entries(after))).decode()
        if self._view is None:
            feed.last_frame = _Frame(after, text, self.seq, self._final_seq)
        return text

    async def take(self, most: int | None = None) -> list[bytes]:
        """The next events as JSON: a page at most, and no more once they fill a frame."""
        if self.seq >= self._feed.head:
            return []
        return self._advance((await self._entries(self.seq))[:most])

    def _advance(self, entries: list[CachedEvent]) -> list[bytes]:
        taken: list[bytes] = []
        room = FRAME_BYTES
        for entry in entries:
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

    async def use_seat_view(self, seat: str) -> None:
        """Switch to a seat's view. It depends on all earlier events, so they are read first."""
        start = (await self._entries(0))[0].event
        assert isinstance(start, ev.Start)
        self._seat, self._view = seat, SeatFilter(start, seat)
        folded = 0
        while folded < self.seq:
            for entry in (await self._entries(folded))[: self.seq - folded]:
                self._view.skip(entry.event)
                folded = entry.seq

    async def _entries(self, after: int) -> list[CachedEvent]:
        # Cached pages need no waiting, and a long catch-up must not hold up running episodes.
        await asyncio.sleep(0)
        return await self._feed.entries(after)

    def _encode(self, entry: CachedEvent) -> bytes:
        if self._view is None:
            return entry.for_world
        if self._seat in entry.by_seat:
            self._view.skip(entry.event)
        else:
            entry.by_seat[self._seat] = ev.encode(self._view.show(entry.seq, entry.event))
        return entry.by_seat[self._seat]


@asynccontextmanager
async def open_reader(
    feeds: Feeds, episode: str, after: int, view: str
) -> AsyncIterator[FeedReader]:
    """Open a reader that starts after seq `after`. `view` is a seat, or empty for the world."""
    info = await asyncio.to_thread(feeds.store.episode, episode)
    if after > info.last_seq:
        raise InputError(f"`after` is {after}, but the log ends at {info.last_seq}.")
    with feeds.watch(info.id, info.last_seq) as feed:
        reader = FeedReader(feed, after, info.last_seq if info.status in ev.FINAL else None)
        if view:
            await reader.use_seat_view(view)
        yield reader


def json_array(events: list[bytes]) -> bytes:
    return b"[" + b",".join(events) + b"]"
