"""Our static files, in forms that one HTML file can hold."""

import posixpath
import re
from base64 import b64encode
from pathlib import Path

STATIC = Path(__file__).parents[2] / "static"

_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
_IMPORT = re.compile(r'(\bfrom |\bimport\(|^import )"(\.[^"]+)"', re.MULTILINE)
_URL = re.compile(r'url\("(\.[^"]+)"\)')
_SOURCE_MAP = re.compile(r"^//# sourceMappingURL=.*", re.MULTILINE)
_LICENCES = {
    "vis-network 9.1.2": "vendor/vis-network/LICENSE",
    "Inter": "vendor/fonts/LICENSE-inter",
    "Fraunces": "vendor/fonts/LICENSE-fraunces",
}


def file_url(path: str) -> str:
    return _data_url(path, (STATIC / path).read_bytes())


def sheet_url(path: str) -> str:
    """With its fonts inside it."""
    sheet = _URL.sub(lambda url: f'url("{file_url(_beside(path, url[1]))}")', _read(path))
    return _data_url(path, sheet.encode())


def import_map(*entries: str) -> dict[str, dict[str, str]]:
    """Every module that `entries` need, by its path. A data URL has no folder to import from."""
    urls: dict[str, str] = {}

    def add(path: str) -> str:
        if path not in urls:
            urls[path] = ""
            code = _SOURCE_MAP.sub("", _read(path))
            if not path.startswith("vendor/"):
                code = _IMPORT.sub(lambda said: f'{said[1]}"{add(_beside(path, said[2]))}"', code)
            urls[path] = _data_url(path, code.encode())
        return path

    for entry in entries:
        add(entry)
    return {"imports": urls}


def licences() -> dict[str, str]:
    return {name: _read(path) for name, path in _LICENCES.items()}


def _read(path: str) -> str:
    return (STATIC / path).read_text(encoding="utf-8")


def _beside(path: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))


def _data_url(path: str, content: bytes) -> str:
    return f"data:{_TYPES[Path(path).suffix]};charset=utf-8;base64,{b64encode(content).decode()}"
