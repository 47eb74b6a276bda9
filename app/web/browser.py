"""Opens the user's browser, if there is one worth opening."""

import os
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import PurePath

# They would take over the terminal, and cannot draw the map.
_TEXT_MODE = ("www-browser", "links", "links2", "elinks", "lynx", "w3m")


def open_browser(url: str) -> None:
    # In a thread, because some launchers return only when the browser is closed.
    threading.Thread(target=_open, args=(url,), daemon=True).start()


def _open(url: str) -> None:
    has_display = sys.platform in ("darwin", "win32") or any(
        # Remote editors set BROWSER to a program that opens it on the user's own machine.
        os.environ.get(name)
        for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    )
    if has_display:
        with suppress(webbrowser.Error, OSError):
            # `webbrowser.open` would fall back on a text-mode browser if the first one failed.
            browser = webbrowser.get()
            if PurePath(getattr(browser, "name", "")).name not in _TEXT_MODE:
                browser.open(url)
