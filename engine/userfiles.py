"""Finds and reads users' text files, with the same result however they were saved."""

import logging
import math
import os
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from engine.errors import InputError

MAX_BYTES = 1_000_000

_WINDOWS = "cp1252"
# The library's measure of garbled text. Western text stays below it, and Cyrillic passes it.
_MOST_CHAOS = 0.8
_log = logging.getLogger(__name__)


def user_path(text: str, folder: Path = Path()) -> Path:
    """The path that a user typed, with `~` expanded. A relative one is taken from `folder`.

    It need not exist. Raises InputError if the file system cannot look it up.
    """
    try:
        # Unlike Path's, this leaves `~name` as it is when there is no such user.
        path = folder / os.path.expanduser(text)  # noqa: PTH111
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        pass
    except OSError as error:
        raise InputError(f"Cannot use the path {text[:200]}: {error.strerror}.") from None
    except ValueError:
        raise InputError(f"{text[:200]!a} holds a character that no path can.") from None
    return path


class DecodedText(NamedTuple):
    text: str
    # A sentence that names the encoding, if it is not Unicode.
    note: str | None


def decode_text(data: bytes, name: str) -> DecodedText:
    """Decode UTF-8, UTF-16, UTF-32 or cp1252. `name` is what error messages call the file."""
    from charset_normalizer import from_bytes

    # With no threshold, valid Unicode is read as such, however unusual its text.
    fits = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "utf_32", _WINDOWS], threshold=math.inf
    )
    sound = (fit for fit in fits if fit.encoding != _WINDOWS or fit.chaos < _MOST_CHAOS)
    fit = min(sound, key=lambda fit: fit.encoding == _WINDOWS, default=None)
    text = str(fit).lstrip("\ufeff").rstrip("\0\x1a") if fit is not None else ""
    if fit is None or text.count("\0") > 1:
        raise InputError(
            f"{name} is not a text file, or has an encoding that is not read. Save it as UTF-8 "
            "(in Excel: CSV UTF-8)."
        )
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{name}, line {line}: this line holds a NUL character. Remove it.")
    if fit.encoding != _WINDOWS or not (word := re.search(r"\w{0,20}[^\0-\x7f]\w{0,20}", text)):
        return DecodedText(text, None)
    return DecodedText(
        text,
        f"{name} is not Unicode, so it was read as {_WINDOWS} (Western European), in which it "
        f"has `{word[0]}`. If that looks wrong, save it as UTF-8.",
    )


def read_text(path: Path) -> str:
    """Read a file of up to 1 MB, with normalised line ends and spaces and no Markdown fence."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(raw) > MAX_BYTES:
        raise InputError(f"{path} is over the limit of 1 MB.")
    text, note = decode_text(raw, str(path))
    if note:
        _log.warning(note)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Editors and web pages change these unseen, and they must not change a task's hash.
    text = unicodedata.normalize("NFC", text).replace("\xa0", " ")
    text = re.sub(r"(?m)(?<![ \t])[ \t]+$", "", text)
    fenced = re.fullmatch(r"(\s*)```\w*(\n.*\n)```\s*", text, re.DOTALL)
    return fenced[1] + fenced[2] if fenced else text
