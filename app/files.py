"""Writes output files atomically, and checks that a file's suffix fits its format."""

import os
import re
import secrets
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from engine.errors import InputError, RunError

# The suffixes that make a reader expect one format.
_TEXT = re.compile(
    r"\.(csv|tsv|json|jsonl|ndjson|ya?ml|toml|xml|html?|graphml|gexf|gml|dot|svg|md|tex|rtf|sql|py)"
)
_BINARY = re.compile(
    r"\.(parquet|pq|feather|arrow|avro|orc|xls[xbm]?|ods|numbers|docx?|odt|pptx?|pdf|png|jpe?g|gif|"
    r"mp4|zip|gz|tgz|tar|bz2|xz|zst|7z|db|sqlite3?|duckdb|pkl|pickle|np[yz]|h5|hdf5|mat|rds|rdata|"
    r"sav|dta)"
)


def check_suffix(path: Path, suffixes: Sequence[str], *, is_chosen: bool = False) -> None:
    """Raise InputError if the suffix suggests another format than the one that is written.

    `suffixes` are the suffixes that fit. With `is_chosen`, the user named the format, and may then
    give the file any text format's suffix.
    """
    suffix = path.suffix.lower()
    is_other = _BINARY.fullmatch(suffix) or (_TEXT.fullmatch(suffix) and not is_chosen)
    if is_other and suffix not in suffixes:
        raise InputError(
            f"This command cannot write a {suffix} file. End the name in {' or '.join(suffixes)}."
        )


def save_file(path: Path, chunks: Iterable[bytes]) -> int:
    """Write a file and return its size. An old file is replaced only once the new one is whole."""
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file in it.")
        if path.exists() and not path.is_file():
            # A pipe or a device cannot be replaced, only written to.
            with path.open("wb") as file:
                return sum(map(file.write, chunks))
        return _replace(Path(os.path.realpath(path)), chunks, shown=path)
    except OSError as error:
        raise RunError(f"Cannot write {path}: {error.strerror}.") from None


def _replace(target: Path, chunks: Iterable[bytes], shown: Path) -> int:
    temporary = target.with_name(f".agentworld-{secrets.token_hex(6)}.tmp")
    try:
        _refuse_database(target, shown)
        file = temporary.open("xb")
    except FileNotFoundError:
        raise InputError(f"Cannot write {shown}: there is no folder {target.parent}.") from None
    except OSError as error:
        raise InputError(f"Cannot write {shown}: {error.strerror}.") from None
    try:
        with file:
            size = sum(map(file.write, chunks))
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
        return size
    finally:
        temporary.unlink(missing_ok=True)


def _refuse_database(target: Path, shown: Path) -> None:
    if target.exists():
        with target.open("rb") as file:
            if file.read(13) == b"SQLite format":
                raise InputError(f"{shown} is a database, and is not overwritten by an export.")
