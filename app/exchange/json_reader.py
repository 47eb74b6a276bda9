"""Read a file of JSON values in any Unicode encoding, and report an error with its line."""

import codecs
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from engine.errors import InputError

MAX_BYTES = 200_000_000
# Well above what a log holds, and below what the encoders behind our pages can take.
MAX_DEPTH = 120

_TOO_DEEP = f"values are nested past the limit of {MAX_DEPTH} levels."
_HEAD = 1000
_NOT_JSON = {
    b"\x1f\x8b": "is compressed. Unpack it first",
    b"PK\x03\x04": "is a zip archive. Unpack it first",
    b"SQLite format": "is a database. Point AGENTWORLD_DB at it, and export its episodes",
}
_BLANK = re.compile(r"[\s\ufeff\x1a]*")
# How our own exports begin. They have no size limit: whatever is exported can be imported.
_OWN_LOG = re.compile(rb'[^\n]*"format": ?"agentworld-sandbox"[^\n]*\}\r?\n')
_OWN_TRAJECTORY = re.compile(rb'\{\s*"agentworld_sandbox":')
_FENCE = re.compile(r"\s*```\w*(?=\r?\n)")


class InvalidFile(InputError):
    """An error at a place in a file. The caller adds the file's name."""

    def __init__(self, place: str, problem: str) -> None:
        super().__init__(f"{place}: {problem}" if place else problem)
        self.place = place


class JsonValue(NamedTuple):
    line: int
    data: Any
    text: str

    @property
    def place(self) -> str:
        return f"line {self.line}"


def quoted(value: Any) -> str:
    """A value as JSON for an error message, cut to 60 characters."""
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else text[:59] + "…"


def read_values(path: Path) -> Iterator[JsonValue]:
    """Yield each top-level JSON value of a file. Raises InvalidFile."""
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD)
            # A pipe has no size.
            is_small = path.is_file() and path.stat().st_size <= MAX_BYTES
            if _OWN_LOG.match(head) and not is_small:
                yield from _line_by_line(chain(BytesIO(head + file.readline()), file))
                return
            text = _decode(_whole(head, file, path))
    except OSError as error:
        raise InvalidFile("", f"cannot be read: {error.strerror}.") from None
    except MemoryError:
        raise InvalidFile("", "it needs more memory than there is.") from None
    if fence := _FENCE.match(text):
        text = "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    yield from _values(text, 0)


def _line_by_line(lines: Iterable[bytes]) -> Iterator[JsonValue]:
    """Read a large export one line at a time, because a sweep's bundle can be gigabytes."""
    for before, raw in enumerate(lines):
        try:
            text = raw.decode()
        except UnicodeDecodeError:
            raise InvalidFile(f"line {before + 1}", "this is not UTF-8 text.") from None
        yield from _values(text, before)


def _values(text: str, lines_before: int) -> Iterator[JsonValue]:
    # Python writes NaN, though JSON has none. It is read as unknown.
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_constant=lambda _: None)
    at, line, counted = _skip_blank(text, 0), lines_before + 1, 0
    if text.startswith("<", at):
        raise InvalidFile("", "HTML and GraphML cannot be imported. Export the episode as jsonl.")
    while at < len(text):
        line, counted = line + text.count("\n", counted, at), at
        place = f"line {line}"
        try:
            data, end = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise _not_json(error, line, lines_before) from None
        except RecursionError:
            raise InvalidFile(place, _TOO_DEEP) from None
        except MemoryError:
            raise InvalidFile(place, "this value needs more memory than there is.") from None
        except _RepeatedKey as key:
            raise InvalidFile(place, f"the value that begins here has {key} twice.") from None
        except ValueError:
            raise InvalidFile(place, "a number has thousands of digits.") from None
        if is_too_deep(data):
            raise InvalidFile(place, _TOO_DEEP)
        yield JsonValue(line, data, text[at:end])
        at = _skip_blank(text, end)


def _whole(head: bytes, file: BinaryIO, path: Path) -> bytes:
    for magic, what in _NOT_JSON.items():
        if head.startswith(magic):
            raise InvalidFile("", f"it {what}.")
    if _OWN_TRAJECTORY.match(head):
        return head + file.read()
    # A read of at most so many bytes reserves them all, so only a pipe gets one.
    most = -1 if path.is_file() else MAX_BYTES
    if path.stat().st_size > MAX_BYTES or len(raw := head + file.read(most)) > MAX_BYTES:
        raise InvalidFile(
            "",
            f"it is over the limit of {MAX_BYTES // 10**6} MB for a file that is not as "
            "`agentworld export` wrote it.",
        )
    return raw


def _decode(raw: bytes) -> str:
    encoding = json.detect_encoding(raw)
    if encoding == "utf-8-sig":
        raw, encoding = raw.removeprefix(codecs.BOM_UTF8), "utf-8"
    try:
        text = raw.decode(encoding)
    except UnicodeDecodeError as error:
        line = raw[: error.start].decode(encoding, "replace").count("\n") + 1
        problem = f"this is not {encoding.upper()} text. Save the file as UTF-8."
        raise InvalidFile(f"line {line}", problem) from None
    # JSON holds no raw line end inside a string, so this changes no value.
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _skip_blank(text: str, at: int) -> int:
    blank = _BLANK.match(text, at)
    assert blank
    return blank.end()


class _RepeatedKey(Exception):
    """An object has a key twice. JSON readers differ on which value counts."""


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise _RepeatedKey(f"the key {quoted(key)}")
    return found


def _not_json(error: json.JSONDecodeError, first_line: int, lines_before: int) -> InvalidFile:
    rest = error.doc[error.pos :]
    if not rest.strip() or (error.msg.startswith("Unterminated") and "\n" not in rest):
        last_line = max(first_line, error.doc.rstrip().count("\n") + 1)
        return InvalidFile(f"line {last_line}", "the JSON breaks off here. The file is incomplete.")
    message = error.msg.removesuffix(" at").removesuffix(" starting")
    line = lines_before + error.lineno
    place = f"line {line}, column {error.colno}"
    began = f" The value began on line {first_line}." if 1 < first_line < line else ""
    near = quoted(rest[:20].partition("\n")[0])
    return InvalidFile(
        place, f"this is not JSON ({message[0].lower()}{message[1:]}, at {near}).{began}"
    )


def is_too_deep(data: Any) -> bool:
    level = [data] if isinstance(data, dict | list) else []
    for _ in range(MAX_DEPTH):
        parts = (value.values() if isinstance(value, dict) else value for value in level)
        level = [inner for part in parts for inner in part if isinstance(inner, (dict, list))]
        if not level:
            return False
    return True
