"""Reads what our scripts import. With no build step, nothing else knows."""

import posixpath
import re
from base64 import b64encode
from functools import cache
from pathlib import Path

STATIC_DIR = Path(__file__).parents[1] / "static"

IMPORT = re.compile(r'(\bfrom |\bimport\(|^import )"(\.[^"]+)"', re.MULTILINE)


def read(path: str) -> str:
    return (STATIC_DIR / path).read_text(encoding="utf-8")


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


_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
_URL = re.compile(r'url\("(\.[^"]+)"\)')
_SOURCE_MAP = re.compile(r"^//# sourceMappingURL=.*", re.MULTILINE)
_LICENCES = {
    "vis-network 9.1.2": "vendor/vis-network/LICENSE",
    "Inter": "vendor/fonts/LICENSE-inter",
    "Fraunces": "vendor/fonts/LICENSE-fraunces",
}


def file_url(path: str) -> str:
    return _data_url(path, (STATIC_DIR / path).read_bytes())


def sheet_url(path: str) -> str:
    """With its fonts inside it."""
    sheet = _URL.sub(lambda url: f'url("{file_url(beside(path, url[1]))}")', read(path))
    return _data_url(path, sheet.encode())


def import_map(*entries: str) -> dict[str, dict[str, str]]:
    """Every module that `entries` need, by its path. A data URL has no folder to import from."""
    urls: dict[str, str] = {}

    def add(path: str) -> str:
        if path not in urls:
            urls[path] = ""
            code = _SOURCE_MAP.sub("", read(path))
            if not path.startswith("vendor/"):
                code = IMPORT.sub(lambda said: f'{said[1]}"{add(beside(path, said[2]))}"', code)
            urls[path] = _data_url(path, code.encode())
        return path

    for entry in entries:
        add(entry)
    return {"imports": urls}


def licences() -> dict[str, str]:
    return {name: read(path) for name, path in _LICENCES.items()}


def _data_url(path: str, content: bytes) -> str:
    return f"data:{_TYPES[Path(path).suffix]};charset=utf-8;base64,{b64encode(content).decode()}"
