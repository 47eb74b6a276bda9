"""Writes a file so that it is there whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

from engine.errors import InputError, RunError


def save(path: Path, chunks: Iterable[bytes]) -> None:
    """A file that is there already is replaced only once the new one is on the disk."""
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file in it.")
        if path.exists() and not path.is_file():
            # A pipe or a device cannot be replaced, only written to.
            with path.open("wb") as file:
                file.writelines(chunks)
        else:
            _replace(Path(os.path.realpath(path)), chunks, shown=path)
    except OSError as error:
        raise RunError(f"Cannot write {path}: {error.strerror}.") from None


def _replace(target: Path, chunks: Iterable[bytes], shown: Path) -> None:
    draft = target.with_name(f".agentworld-{secrets.token_hex(6)}.tmp")
    try:
        _spare_a_database(target, shown)
        file = draft.open("xb")
    except FileNotFoundError:
        raise InputError(f"Cannot write {shown}: there is no folder {target.parent}.") from None
    except OSError as error:
        raise InputError(f"Cannot write {shown}: {error.strerror}.") from None
    try:
        with file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _spare_a_database(target: Path, shown: Path) -> None:
    if target.exists():
        with target.open("rb") as file:
            if file.read(13) == b"SQLite format":
                raise InputError(f"{shown} is a database, and is not overwritten by an export.")
