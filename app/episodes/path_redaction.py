"""Removes this machine's folders from logs, which are exported byte for byte."""

import os
import re

_NAME = r"[^\0\s/\\'\"`:,]+"
# From the root or a drive. A folder's name may hold spaces, but does not begin or end with one.
_FOLDERS = re.compile(
    rf"(?<![\w:/\\.~-])(?:~|[A-Za-z]:)?[/\\]+(?:{_NAME}(?: {_NAME}){{0,3}}[/\\]+)+"
)


def without_folders(text: str) -> str:
    """Shorten each absolute path in the text to its file name."""
    return _FOLDERS.sub(lambda found: "" if _is_on_this_machine(found[0]) else found[0], text)


def _is_on_this_machine(folders: str) -> bool:
    """False for a URL's path, such as /v1/chat/completions, which is useful in an error."""
    top = "/" + folders.lstrip("/").partition("/")[0]
    return not folders.startswith("/") or os.access(top.encode(errors="replace"), os.F_OK)
