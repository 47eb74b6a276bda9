"""Reads a text file that a user wrote, so that it reads the same however it was saved."""

import codecs
import re
import unicodedata
from pathlib import Path

from engine.errors import InputError

MAX_BYTES = 1_000_000


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(raw) > MAX_BYTES:
        raise InputError(f"{path} is over the limit of 1 MB.")
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = raw.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: this is not UTF-8 text. Save it as UTF-8."
        ) from None
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.")
    text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
    # Editors and web pages change these unseen, and they must not change a task's hash.
    text = unicodedata.normalize("NFC", text).replace("\xa0", " ")
    text = re.sub(r"(?m)(?<![ \t])[ \t]+$", "", text)
    fenced = re.fullmatch(r"(\s*)```\w*(\n.*\n)```\s*", text, re.DOTALL)
    return fenced[1] + fenced[2] if fenced else text
