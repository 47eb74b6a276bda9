"""Reads what our scripts import. With no build step, nothing else knows."""

import posixpath
import re
from functools import cache
from pathlib import Path

STATIC = Path(__file__).parents[1] / "static"

IMPORT = re.compile(r'(\bfrom |\bimport\(|^import )"(\.[^"]+)"', re.MULTILINE)


def read(path: str) -> str:
    return (STATIC / path).read_text(encoding="utf-8")


def beside(path: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))


@cache
def needed_by(entry: str) -> tuple[str, ...]:
    """All that must load before it runs. Told so, a browser need not find them level by level."""
    paths = [entry]
    for path in paths:
        for how, relative in [] if path.startswith("vendor/") else IMPORT.findall(read(path)):
            if how != "import(" and (found := beside(path, relative)) not in paths:
                paths.append(found)
    return tuple(paths[1:])
