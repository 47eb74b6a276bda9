"""A SQLite file that may not be written, as on a read-only mount.

It is read in place, so it can be listed, reported, exported and served. A schema upgrade, or a
figure that is not cached yet, needs a write: from then on a temporary copy in TMPDIR is used, which
lasts for that one command. Any other write is refused, because the copy is not kept.
"""

import os
import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from app.store.db.sqlite_file import begin_writing, connect, new_engine
from app.store.errors import StoreError

# These tables can be rebuilt with no model call.
_CACHES = (
    *("digest", "counterfactual", "explanation"),
    *("indexed_episode", "finding", "chat_message", "last_server"),
)
_WRITES = (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE)


def is_read_only(path: Path) -> bool:
    """Whether the file cannot be written. A write needs the folder too, for the journal."""
    return os.path.isfile(path) and not all(os.access(p, os.W_OK) for p in (path, path.parent))  # noqa: PTH113


class ReadOnlyFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._folder: TemporaryDirectory[str] | None = None
        self._lock = threading.Lock()
        beside = {end for end in ("-wal", "-shm", "-journal") if Path(f"{path}{end}").exists()}
        # SQLite can read a log only with its index, and cannot undo a journal without writing.
        self._unreadable = set() if beside == {"-wal", "-shm"} else beside - {"-shm"}
        # Without `immutable`, SQLite would have to create a log in order to read.
        self._options = "mode=ro" if "-wal" in beside else "immutable=1"
        self.engine = new_engine(lambda: connect(path, self._options))

    def check(self) -> None:
        if self._unreadable:
            self.use_copy()

    def use_copy(self) -> None:
        with self._lock:
            if self._folder:
                return
            try:
                folder = TemporaryDirectory(prefix="agentworld-")
                copy = Path(folder.name, "copy.db").resolve()
                self._copy_to(copy)
            except (OSError, sqlite3.OperationalError) as error:
                raise StoreError(
                    f"The database {self.path} is read-only, and a temporary copy of it could not "
                    f"be made: {error}. TMPDIR names the folder for that."
                ) from None
            self.engine.dispose()
            self._folder, self.engine = folder, new_engine(lambda: connect(copy))

    def begin(self, connection: sqlite3.Connection, *, flush: bool, migrating: bool) -> None:
        connection.set_authorizer(None if migrating else _only_caches)
        connection.execute("PRAGMA synchronous = OFF")
        begin_writing(connection)

    def close(self) -> None:
        self.engine.dispose()
        if self._folder:
            self._folder.cleanup()

    def _copy_to(self, copy: Path) -> None:
        for end in ("", *self._unreadable) if self._unreadable else ():
            shutil.copyfile(f"{self.path}{end}", f"{copy}{end}")
        with closing(connect(copy)) as target:
            if not self._unreadable:
                with closing(connect(self.path, self._options)) as source:
                    source.backup(target)
            target.execute("PRAGMA journal_mode = WAL").close()


def _only_caches(action: int, table: str | None, *_: str | None) -> int:
    return sqlite3.SQLITE_DENY if action in _WRITES and table not in _CACHES else sqlite3.SQLITE_OK
