"""Prints results and messages. Text from users and models cannot control the terminal."""

import io
import json
import os
import re
import sys
import textwrap
from collections.abc import Sequence
from typing import Any

# Control codes except the newline, and characters that break a line or reorder the text near them.
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def tolerate_any_text() -> None:
    """Print characters that the locale's encoding lacks as escapes, instead of failing."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _escape_controls(text: str) -> str:
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    """Escape control codes and newlines, so that a message cannot imitate a line of ours."""
    return _escape_controls(text).replace("\n", "\\n")


def wrapped(text: str) -> str:
    """Wrap a paragraph. Names and commands are not split, so they can be copied."""
    return textwrap.fill(one_line(text), 100, break_long_words=False, break_on_hyphens=False)


def show(text: str) -> None:
    """Print a command's result to standard output."""
    print(_escape_controls(text), flush=True)


def tell(text: str) -> None:
    """Print progress or an error to standard error. If that is closed, work continues."""
    try:
        print(_escape_controls(text), file=sys.stderr, flush=True)
    except OSError:
        # Otherwise Python would fail to flush the same text at exit, and change the exit status.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def table(rows: Sequence[Sequence[object]]) -> str:
    """Align rows in columns. Nothing is cut or wrapped, so ids can be copied."""
    from rich.cells import cell_len, set_cell_size

    cells = [[one_line(str(cell)) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(set_cell_size, row, widths)).rstrip() for row in cells)


class Output:
    """Prints a command's one result, as JSON or as text.

    With `as_json`, all other output goes to standard error from then on. So create it before any
    of a user's code can run.
    """

    def __init__(self, as_json: bool) -> None:
        self._json_out: int | None = None
        if as_json:
            # By file descriptor, and never undone: an agent may print from C code, a child
            # process or an exit hook.
            sys.stdout.flush()
            self._json_out = os.dup(1)
            os.dup2(2, 1)
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(line_buffering=True)

    @property
    def is_json(self) -> bool:
        return self._json_out is not None

    def show(self, value: Any, text: str) -> None:
        """Print `value` as JSON with --json, and `text` without."""
        if self._json_out is None:
            show(text)
            return
        with os.fdopen(self._json_out, "w", encoding="ascii") as stream:
            print(json.dumps(value, indent=2), file=stream)
