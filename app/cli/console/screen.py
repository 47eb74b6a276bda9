"""Standard error as a screen, for the displays that redraw themselves."""

import sys

from rich.console import Console
from rich.text import Text


def find_screen() -> Console | None:
    """Return standard error as a console, or None if it is a file, a pipe or cannot redraw."""
    console = Console(file=sys.stderr, markup=False, emoji=False, highlight=False)
    can_redraw = sys.stderr.isatty() and console.is_terminal and not console.is_dumb_terminal
    return console if can_redraw else None


def line_on(screen: Console, text: str, style: str = "") -> Text:
    """Return one line for a live display. It is cut at the screen's edge, not wrapped."""
    # Escaped here rather than by the stream, so that the line is measured as it is shown.
    text = text.encode(screen.encoding, "backslashreplace").decode(screen.encoding)
    is_ascii = screen.options.ascii_only
    return Text(text, style, no_wrap=True, overflow="crop" if is_ascii else "ellipsis")
