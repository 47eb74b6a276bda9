"""Writes to the terminal so that text stays text, whoever wrote it and whatever the locale."""

import io
import json
import os
import re
import sys
import textwrap
from collections.abc import Sequence
from typing import Any

# Control codes but the newline, and the marks that break a line or reorder the text around them.
_ACTIVE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def tolerate_any_text() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def inert(text: str) -> str:
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    """Also escapes newlines, so that a message cannot pass for a line of ours."""
    return inert(text).replace("\n", "\\n")


def wrapped(text: str) -> str:
    """A paragraph. Names and commands are not broken, so they can be copied."""
    return textwrap.fill(one_line(text), 100, break_long_words=False, break_on_hyphens=False)


def show(text: str) -> None:
    """A command's result."""
    print(inert(text), flush=True)


def tell(text: str) -> None:
    """Progress and errors. A run goes on even if nobody is reading them any more."""
    try:
        print(inert(text), file=sys.stderr, flush=True)
    except OSError:
        # Or Python would fail to flush the same text as it exits, and change the exit status.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def table(rows: Sequence[Sequence[object]]) -> str:
    """Nothing is cut or wrapped, so ids can be copied and lines searched."""
    from rich.cells import cell_len, set_cell_size

    cells = [[one_line(str(cell)) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(set_cell_size, row, widths)).rstrip() for row in cells)


class Output:
    """Gives a command's one result. Make it before any of a user's code can run."""

    def __init__(self, as_json: bool) -> None:
        self._json_out: int | None = None
        if as_json:
            # By descriptor and for good: an agent may print from C, a child or an exit hook.
            sys.stdout.flush()
            self._json_out = os.dup(1)
            os.dup2(2, 1)
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(line_buffering=True)

    def give(self, value: Any, text: str) -> None:
        if self._json_out is None:
            show(text)
            return
        with os.fdopen(self._json_out, "w", encoding="ascii") as stream:
            print(json.dumps(value, indent=2), file=stream)
