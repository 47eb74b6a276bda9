"""Keeps this machine's folders out of logs, which are exported byte for byte."""

import re

_NAME = r"[^\s/\\'\"`:,]+"
# From the root or a drive. A folder's name may hold spaces, but does not begin or end with one.
_FOLDERS = re.compile(
    rf"(?<![\w:/\\.~-])(?:~|[A-Za-z]:)?[/\\]+(?:{_NAME}(?: {_NAME}){{0,3}}[/\\]+)+"
)


def without_folders(text: str) -> str:
    """Of each absolute path, only the file's name is left."""
    return _FOLDERS.sub("", text)
