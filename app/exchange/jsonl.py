"""Our JSON Lines format: a header, then for each episode its line, events and judgments.

An event has a `kind`, and is its stored JSON byte for byte. Every other line has a `record`. In a
bundle, the sweep's line comes last. The counts only reveal lost lines: an episode's figures come
from its events.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, TypeVar

import msgspec

from app.exchange.bundle import StagedSweep, SweepLine, problems_of
from app.exchange.details import FileDetails
from app.exchange.json_reader import InvalidFile, JsonValue, quoted
from app.exchange.staging import EPISODE_ID, StagedEpisode, read_time
from app.exchange.trajectory.corrections import unscored_end
from app.exchange.validation import validate_log
from app.store import EpisodeInfo
from app.store.imports import EpisodeRows
from engine import events as ev

FORMAT = "agentworld-sandbox"
VERSION = 1

T = TypeVar("T")
_Count = Annotated[int, msgspec.Meta(ge=0)]


class _Header(msgspec.Struct, tag_field="record", tag="header", omit_defaults=True):
    format: str
    version: int
    episodes: _Count
    sweeps: _Count = 0


class _Episode(msgspec.Struct, tag_field="record", tag="episode"):
    id: str
    created_at: str
    events: _Count
    judgments: _Count
    provenance: dict[str, Any] = {}
    details: FileDetails | msgspec.UnsetType = msgspec.UNSET


class _Judgment(msgspec.Struct, tag_field="record", tag="judgment"):
    data: dict[str, Any]


def header_line(episodes: int, sweeps: int = 0) -> bytes:
    return ev.encode(_Header(FORMAT, VERSION, episodes, sweeps)) + b"\n"


def episode_lines(
    info: EpisodeInfo,
    provenance: dict[str, Any],
    events: Sequence[bytes],
    judgments: Sequence[dict[str, Any]],
    details: FileDetails | msgspec.UnsetType,
) -> bytes:
    counts = len(events), len(judgments)
    head = _Episode(info.id, info.created_at.isoformat(), *counts, provenance, details)
    lines = [ev.encode(head), *events, *(ev.encode(_Judgment(data)) for data in judgments)]
    return b"\n".join(lines) + b"\n"


def is_header(data: Any) -> bool:
    return isinstance(data, dict) and data.get("format") == FORMAT


@dataclass
class _PendingEpisode:
    place: str
    head: _Episode
    raw: list[tuple[str, bytes]] = field(default_factory=list)
    known: list[ev.Event] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    judgments: list[dict[str, Any]] = field(default_factory=list)


def read_logs(values: Iterable[JsonValue]) -> Iterator[StagedEpisode | StagedSweep]:
    """Yield a file's validated episodes and sweeps. Files joined end to end are read as one."""
    pending: _PendingEpisode | None = None
    headers: list[_Header] = []
    found: list[str] = []
    sweeps, place = 0, ""
    for value in values:
        data, place = value.data, value.place
        if not isinstance(data, dict) or not data.keys() & {"kind", "record", "format"}:
            raise InvalidFile(place, "a line should be an object with a `kind` or a `record`.")
        record = "event" if "kind" in data else "header" if is_header(data) else data.get("record")
        if pending and record in ("header", "episode", "sweep"):
            yield _validated(pending)
            pending = None
        if record == "header":
            headers.append(_header(value))
        elif record == "episode":
            pending = _PendingEpisode(place, _decoded(value, _Episode))
            found.append(pending.head.id)
        elif record == "sweep":
            yield _sweep(value, found)
            sweeps += 1
        elif pending is None and record in ("event", "judgment"):
            raise InvalidFile(place, f"this {record} comes before any episode's line.")
        elif pending and record == "event":
            _add_event(pending, value)
        elif pending and record == "judgment":
            pending.judgments.append(_decoded(value, _Judgment).data)
    if pending:
        yield _validated(pending)
    _compare_count(place, "the header", "episodes", sum(h.episodes for h in headers), len(found))
    _compare_count(place, "the header", "sweeps", sum(h.sweeps for h in headers), sweeps)
    if not (found or sweeps):
        raise InvalidFile(place, "the file holds no episode.")


def _sweep(value: JsonValue, episodes: list[str]) -> StagedSweep:
    line = _decoded(value, SweepLine)
    if problem := next(problems_of(line, episodes), None):
        raise InvalidFile(value.place, f"the sweep `{line.name}` cannot be used: {problem}.")
    return StagedSweep(line, value.place)


def _header(value: JsonValue) -> _Header:
    version = value.data.get("version")
    if isinstance(version, int | float) and version > VERSION:
        raise _newer(value.place, "file", version, VERSION)
    if version != VERSION:
        raise InvalidFile(value.place, f"there is no format version {quoted(version)}.")
    return _decoded(value, _Header)


def _newer(place: str, what: str, version: float, known: int) -> InvalidFile:
    return InvalidFile(
        place,
        f"the {what} has format version {quoted(version)}, and this AgentWorld Sandbox reads up "
        f"to {known}. Upgrade to import a newer {what}.",
    )


def _add_event(pending: _PendingEpisode, value: JsonValue) -> None:
    kind, seq, expected = value.data["kind"], value.data.get("seq"), len(pending.raw) + 1
    if not (isinstance(kind, str) and kind.isprintable() and 0 < len(kind) <= 100):
        raise InvalidFile(value.place, f"{quoted(kind)} is no kind of event.")
    # Skipped as unknown, a misspelt `end` would pass for an episode that never finished.
    meant = unicodedata.normalize("NFKC", kind).strip(" .").lower()
    if meant != kind and meant in ev.KINDS:
        raise InvalidFile(value.place, f"the kind {quoted(kind)} should be written `{meant}`.")
    if type(seq) is not int or seq != expected:
        raise InvalidFile(
            value.place,
            f"this event has seq {quoted(seq)} where {expected} is due. A line is missing, "
            "repeated or out of order.",
        )
    if (kind == "start") != (seq == 1):
        raise InvalidFile(value.place, "a log begins with its one `start` event.")
    version = value.data.get("format") if seq == 1 else None
    if isinstance(version, int) and version > ev.LOG_FORMAT:
        raise _newer(value.place, "log", version, ev.LOG_FORMAT)
    if pending.known and isinstance(end := pending.known[-1], ev.End) and end.status in ev.FINAL:
        raise InvalidFile(value.place, f"the episode had ended as {end.status} before this event.")
    # As `Any`, so that what a browser could not parse is refused in unknown kinds and fields too.
    data = _decoded(value, dict[str, Any])
    # An event that was laid out over several lines must be one line when it is exported again.
    raw = ev.encode(data) if "\n" in value.text else value.text.encode()
    try:
        event = ev.decode(raw)
    except msgspec.DecodeError as error:
        raise InvalidFile(value.place, f"this `{kind}` event cannot be read: {error}.") from None
    pending.raw.append((kind, raw))
    if event is not None:
        pending.known.append(event)
    pending.lines.append(value.line)


def _decoded(value: JsonValue, type_: type[T]) -> T:
    try:
        return msgspec.json.decode(value.text, type=type_)
    except msgspec.DecodeError as error:
        raise InvalidFile(value.place, f"this line cannot be read: {error}.") from None


def _validated(pending: _PendingEpisode) -> StagedEpisode:
    head, place = pending.head, pending.place
    if not EPISODE_ID.fullmatch(head.id):
        raise InvalidFile(place, f"an id is 6 to 64 of a-z and 0-9, not {quoted(head.id)}.")
    _compare_count(place, f"episode {head.id}", "events", head.events, len(pending.raw))
    _compare_count(place, f"episode {head.id}", "judgments", head.judgments, len(pending.judgments))
    if not pending.known:
        raise InvalidFile(place, f"episode {head.id} has no events.")
    validate_log(pending.known, lambda seq: f"line {pending.lines[seq - 1]}")
    if end := unscored_end(pending.known):
        pending.known[-1], pending.raw[end.seq - 1] = end, ("end", ev.encode(end))
    rows = EpisodeRows.of(head.id, pending.known, pending.raw)
    began, details = read_time(head.created_at), head.details or None
    return StagedEpisode(rows, began, head.provenance, place, pending.judgments, details=details)


def _compare_count(place: str, who: str, what: str, promised: int, found: int) -> None:
    if promised != found:
        cause = "The file is incomplete." if found < promised else "Lines were added."
        raise InvalidFile(
            place, f"{who} gives `{what}` as {promised:,}, but there are {found:,}. {cause}"
        )
