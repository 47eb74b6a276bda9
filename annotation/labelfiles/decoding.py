"""Turns a file's bytes into text. An encoding that had to be guessed is said."""

import codecs
import re

from annotation.labelfiles.rows import Remarks, quoted

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What Excel's plain "CSV" is, on systems whose script is not Latin.
_OTHER_SCRIPTS = ["cp932", "gb18030", "cp1251", "cp949", "cp950", "cp1253", "cp1255", "cp1256"]
_NOT_TEXT = "is not a text file or an xlsx workbook. Save it as CSV UTF-8 or as xlsx."


def decode(data: bytes, remarks: Remarks) -> str:
    try:
        text = data.decode(wide) if (wide := _wide_encoding(data)) else _narrow(data, remarks)
    except UnicodeDecodeError:
        raise remarks.error(_NOT_TEXT) from None
    text = text.lstrip("\ufeff").rstrip("\0\x1a")
    if text.count("\0") > 1:
        raise remarks.error(_NOT_TEXT)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise remarks.error("this line holds a NUL character. Remove it.", f"line {line}")
    return text


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    start = data.rstrip(b"\0")[:2000]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 8:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _narrow(data: bytes, remarks: Remarks) -> str:
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode()
    except UnicodeDecodeError:
        lines = data.splitlines(keepends=True)
    foreign = {number: line for number, line in enumerate(lines, 1) if not _is_utf8(line)}
    encoding = _code_page(b"".join(list(foreign.values())[:500]))
    if encoding in _OTHER_SCRIPTS:
        texts = [line.decode(encoding) for line in lines]
    else:
        # Line by line, since one program may have added rows to the UTF-8 file of another.
        texts = [
            line.decode(encoding if n in foreign else "utf-8") for n, line in enumerate(lines, 1)
        ]
    first = next(iter(foreign))
    remarks.notes.append(
        f"The file is not UTF-8, so it was read as {encoding}, in which line {first} is "
        f"{quoted(texts[first - 1].strip())}. If that looks wrong, save it as CSV UTF-8."
    )
    return "".join(texts)


def _is_utf8(line: bytes) -> bool:
    return line.decode(errors="ignore").encode() == line


def _code_page(sample: bytes) -> str:
    """Latin text has its accents one or two at a time, too few for a detector to go by."""
    if re.search(rb"[\x80-\xff]{4}|(?:[\x81-\x9f][\x40-\xfc]){3}", sample):
        from charset_normalizer import from_bytes

        if fits := list(from_bytes(sample, cp_isolation=_OTHER_SCRIPTS)):
            # A few names are too little to tell alphabets apart by, so the commoner one goes first.
            close = [fit for fit in fits if fit.chaos <= fits[0].chaos + 0.01]
            return min(close, key=lambda fit: _OTHER_SCRIPTS.index(fit.encoding)).encoding
    # Windows leaves these bytes out, or has them for letters that seldom follow a small one.
    is_mac = re.search(rb"[\x81\x8d\x8f\x90\x9d]|[a-z][\x87-\x8a\x8e\x9f]", sample)
    return "mac_roman" if is_mac else "cp1252"
