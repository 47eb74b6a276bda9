"""The static files: what each script imports, and inline forms for a single HTML file."""

import posixpath
import re
from base64 import b64encode
from functools import cache
from pathlib import Path

STATIC_DIR = Path(__file__).parents[1] / "static"

# There is no build step, so imports are found by reading the scripts.
_IMPORT = re.compile(r'(\bfrom |\bimport\(|^import )"(\.[^"]+)"', re.MULTILINE)

MEDIA_TYPES = {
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


@cache
def static_imports(entry: str) -> tuple[str, ...]:
    """Every module that `entry` needs. Preloaded, they need not be discovered level by level."""
    paths = [entry]
    for path in paths:
        for how, relative in [] if path.startswith("vendor/") else _IMPORT.findall(_read(path)):
            if how != "import(" and (found := _resolve(path, relative)) not in paths:
                paths.append(found)
    return tuple(paths[1:])


def file_url(path: str) -> str:
    return _data_url(path, (STATIC_DIR / path).read_bytes())


def sheet_url(path: str) -> str:
    """Return a style sheet as a data URL, with its fonts inside it."""
    sheet = _URL.sub(lambda url: f'url("{file_url(_resolve(path, url[1]))}")', _read(path))
    return _data_url(path, sheet.encode())


def import_map(*entries: str) -> dict[str, dict[str, str]]:
    """Map the modules that `entries` need to data URLs, which have no folder to import from."""
    urls: dict[str, str] = {}

    def add(path: str) -> str:
        if path not in urls:
            urls[path] = ""
            code = _SOURCE_MAP.sub("", _read(path))
            if not path.startswith("vendor/"):
                code = _IMPORT.sub(
                    lambda found: f'{found[1]}"{add(_resolve(path, found[2]))}"', code
                )
            urls[path] = _data_url(path, code.encode())
        return path

    for entry in entries:
        add(entry)
    return {"imports": urls}


def licences() -> dict[str, str]:
    return {name: _read(path) for name, path in _LICENCES.items()}


def _read(path: str) -> str:
    return (STATIC_DIR / path).read_text(encoding="utf-8")


def _resolve(path: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))


def _data_url(path: str, content: bytes) -> str:
    media_type = MEDIA_TYPES[Path(path).suffix]
    return f"data:{media_type};charset=utf-8;base64,{b64encode(content).decode()}"
