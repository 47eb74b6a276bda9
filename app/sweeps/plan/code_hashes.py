"""Hashes of a user's Python file and of the user's modules that it imports."""

import ast
import hashlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from engine.usercode import find_user_module


def code_hashes(file: Path, *, beyond_folder: bool = True) -> dict[Path, str]:
    """Hash the file, and each of the user's modules that it imports, directly or not.

    With `beyond_folder=False`, only the modules in or below the file's folder are included.
    """
    sources: dict[Path, bytes] = {}
    waiting = [file]
    while waiting:
        if (path := waiting.pop()) not in sources:
            with suppress(OSError, SyntaxError, ValueError):
                sources[path] = path.read_bytes().replace(b"\r\n", b"\n")
                for start, name in _imports(ast.parse(sources[path]), path):
                    # It is ours, even for a file that lies in a checkout.
                    if start is None and name.partition(".")[0] == "agentworld":
                        continue
                    found = _files(start or file.parent, name)
                    if not found and start is None and beyond_folder:
                        found = _files_elsewhere(name, file.parent)
                    waiting += found
    return {path: hashlib.sha256(source).hexdigest() for path, source in sources.items()}


def named_hashes(file: Path) -> list[tuple[str, str]]:
    """Return each file's name and hash, which stay the same if the code moves. `file` is first."""
    hashes = code_hashes(file)
    first = (file.name, hashes.pop(file, ""))
    return [first, *sorted((path.name, digest) for path, digest in hashes.items())]


def _imports(tree: ast.AST, importer: Path) -> Iterator[tuple[Path | None, str]]:
    """Yield each imported dotted name, with the folder that it starts from if it is relative."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((None, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = importer.parents[: node.level][-1] if node.level else None
            yield from ((start, f"{node.module or ''}.{alias.name}") for alias in node.names)


def _files(folder: Path, name: str) -> list[Path]:
    found: list[Path] = []
    for step in filter(None, name.split(".")):
        folder /= step
        found += filter(Path.is_file, (folder.with_suffix(".py"), folder / "__init__.py"))
    return found


def _files_elsewhere(name: str, folder: Path) -> list[Path]:
    """Find a user's module on PYTHONPATH, or in an editable install."""
    if (spec := find_user_module(name.partition(".")[0], folder)) is None:
        return []
    places = spec.submodule_search_locations or [str(spec.origin)]
    return [file for place in places for file in _files(Path(place).parent, name)]
