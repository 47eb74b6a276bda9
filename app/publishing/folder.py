"""Writes a site's folder all at once. It replaces only a folder that holds nothing but a site."""

import hashlib
import json
import os
import re
import secrets
import shutil
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import psutil

from engine.errors import InputError, RunError

# Lists every other file of the site with its SHA-256.
MANIFEST = "agentworld-site.json"


class _Manifest(msgspec.Struct):
    files: dict[str, str]


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yield an empty folder, which takes the place of `folder` if the block ends without error."""
    target = Path(os.path.realpath(folder))
    place = hashlib.sha256(os.fsencode(f"{socket.gethostname()}/{target}")).hexdigest()[:12]
    draft = target.parent / f".agentworld-{place}-{os.getpid()}-{secrets.token_hex(3)}.tmp"
    try:
        _check(target, folder)
        draft.mkdir()
        yield draft
        manifest = {"files": {name: sha256_of(draft / name) for name in _files_in(draft)}}
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="ascii")
        # Writing a large site takes minutes, in which a file may have been put there.
        _check(target, folder)
        _swap(draft, target)
        _remove_abandoned(target.parent, place)
    except OSError as error:
        raise RunError(f"Cannot write {folder}: {error.strerror}.") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _check(target: Path, shown: Path) -> None:
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {shown}: there is no folder {target.parent}.")
    if not target.exists():
        return
    if not target.is_dir():
        raise InputError(f"{shown} is a file. Name a new folder.")
    if Path.cwd().is_relative_to(target):
        raise InputError(f"{shown} holds the working folder, and is not replaced. Name a new one.")
    written: dict[str, str] = {}
    with suppress(FileNotFoundError, msgspec.DecodeError):
        written = msgspec.json.decode((target / MANIFEST).read_bytes(), type=_Manifest).files
    for name in _files_in(target):
        is_ours = name in written and sha256_of(target / name) == written[name]
        if not (is_ours or (written and name == MANIFEST)):
            what = "was changed after it was published" if name in written else "is not of a site"
            raise InputError(
                f"{shown} is not replaced, because its file {name} {what}. Name a new folder."
            )


def _files_in(folder: Path) -> Iterator[str]:
    for parent, folders, files in os.walk(folder):
        folders.sort()
        links = [name for name in folders if Path(parent, name).is_symlink()]
        for name in sorted([*files, *links]):
            yield Path(parent, name).relative_to(folder).as_posix()


def _swap(draft: Path, target: Path) -> None:
    old = draft.with_suffix(".old")
    try:
        if target.exists():
            target.rename(old)
        draft.rename(target)
    finally:
        if old.exists() and not target.exists():
            old.rename(target)
        shutil.rmtree(old, ignore_errors=True)


def _remove_abandoned(parent: Path, place: str) -> None:
    """Remove what killed commands of this machine left of the same site."""
    for path in parent.glob(f".agentworld-{place}-*"):
        found = re.fullmatch(r"\.agentworld-\w+-([0-9]{1,9})-\w+\.(tmp|old)", path.name)
        if found and not psutil.pid_exists(int(found[1])):
            shutil.rmtree(path, ignore_errors=True)
