"""A writable SQLite file: its journal, its checkpoints, and whether it has been replaced.

It follows two rules of https://sqlite.org/wal.html:

- Write-ahead logging (WAL) does not work on a network file system, such as NFS, SMB or Lustre.
  There a rollback journal is used, which is slower and relies on the file system's locks. For
  several machines at once, use PostgreSQL.
- Before SQLite 3.51.3, a checkpoint that runs while another connection writes can corrupt the file
  (the WAL-reset bug). So checkpoints are made here, under the write lock.
"""

import os
import random
import sqlite3
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import psutil
from sqlalchemy import Engine, QueuePool, create_engine
from tenacity import Retrying, retry_if_exception, stop_after_delay, wait_random

from app.store.errors import FileReplaced

# Our own transactions take milliseconds, so only another program can use this up.
LOCK_WAIT_SECONDS = 120
ATTEMPT_SECONDS = 0.5
# About the 1,000 pages at which SQLite would make a checkpoint itself.
CHECKPOINT_BYTES = 4 * 2**20

_NETWORK_TYPES = (
    *("nfs", "cifs", "smb", "afp", "afs", "9p", "davfs", "webdav", "sshfs", "rclone"),
    *("lustre", "gpfs", "beegfs", "ceph", "glusterfs", "panfs", "wekafs", "gcsfuse", "s3fs"),
)


class SqliteFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._journal = "delete" if is_on_network(path) else "wal"
        self._monitor: _FileMonitor | None = None
        self._lock = threading.Lock()
        self._has_written = False
        self.engine = new_engine(self._connect)

    def check(self) -> None:
        """Raise FileReplaced if the file has been deleted or replaced since it was opened."""
        if self._monitor and (change := self._monitor.change()):
            raise FileReplaced(
                f"The database {self.path} was {change} while it was in use, so nothing more can "
                "be stored. Start again to use the file that is there now."
            )

    def begin(self, connection: sqlite3.Connection, *, flush: bool, migrating: bool) -> None:
        """Try once to begin a write transaction."""
        # With a rollback journal, a power cut after an unflushed commit can corrupt the file.
        level = "FULL" if flush or self._journal != "wal" else "NORMAL"
        connection.execute(f"PRAGMA synchronous = {level}")
        if isinstance(self._monitor, _WalMonitor) and not migrating:
            self._checkpoint_if_due(connection, self._monitor)
        begin_writing(connection)

    def close(self) -> None:
        """Disconnect. The last connection copies the log into the file, unless it is read-only."""
        monitor = self._monitor
        if monitor and monitor.change():
            self.engine.dispose()
            monitor.close()
            return
        self._monitor = None
        if monitor:
            monitor.close()
        self.engine.dispose()

    def _checkpoint_if_due(self, connection: sqlite3.Connection, monitor: "_WalMonitor") -> None:
        is_due = monitor.wal_bytes > CHECKPOINT_BYTES
        if not self._has_written:
            is_due |= _next_generation(connection) == 0
            self._has_written = True
        if is_due:
            begin_writing(connection)
            self.check()
            is_complete = monitor.checkpoint()
            connection.rollback()
            if is_complete:
                _next_generation(connection)

    def _connect(self) -> sqlite3.Connection:
        connection = connect(self.path)
        try:
            # The change of journal mode does not wait for its lock as other statements do.
            [(journal,)] = Retrying(
                retry=retry_if_exception(is_busy),
                wait=wait_random(0.005, 0.05),
                stop=stop_after_delay(LOCK_WAIT_SECONDS),
                reraise=True,
            )(connection.execute, f"PRAGMA journal_mode = {self._journal}")
            connection.execute("PRAGMA wal_autocheckpoint = 0").close()
            # So that the log's size says when a checkpoint is due.
            connection.execute(f"PRAGMA journal_size_limit = {CHECKPOINT_BYTES}").close()
            # Opens the log.
            _version(connection)
            with self._lock:
                self._journal = journal
                kind = _WalMonitor if journal == "wal" else _FileMonitor
                self._monitor = self._monitor or kind(self.path)
        except BaseException:
            connection.close()
            raise
        return connection


class _FileMonitor:
    """Detects that the path no longer leads to the file that was opened."""

    def __init__(self, path: Path) -> None:
        self._path, self._inode = path, _inode(path)
        self._change: str | None = None

    def change(self) -> str | None:
        """What has happened to the file, such as "replaced", or None."""
        if not self._change and (inode := _inode(self._path)) != self._inode:
            self._change = "replaced" if inode else "deleted or moved"
        return self._change

    def close(self) -> None:
        pass


class _WalMonitor(_FileMonitor):
    """Also detects a file that was copied over ours, and keeps our log away from that file."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._wal, self._index = Path(f"{path}-wal"), Path(f"{path}-shm")
        self._log_inodes = _inode(self._wal), _inode(self._index)
        self._lock, self._checkpointing = threading.Lock(), threading.Lock()
        self._writer, self._reader = connect(path, "mode=rw"), connect(path, "mode=ro")
        for connection in (self._writer, self._reader):
            _version(connection)
        self._modified, self._stored = path.stat().st_mtime_ns, self._stored_version()

    @property
    def wal_bytes(self) -> int:
        return found.st_size if (found := _stat(self._wal)) else 0

    def change(self) -> str | None:
        with self._lock:
            if self._change:
                return self._change
            if not super().change():
                if self._is_overwritten():
                    self._change = "overwritten"
                elif _inode(self._wal) != self._log_inodes[0]:
                    self._change = f"parted from its log, {self._wal.name},"
            if self._change:
                self._remove_log()
            return self._change

    def checkpoint(self) -> bool:
        """Return whether the whole log reached the file. If not, as on a full disk, it is kept."""
        with self._checkpointing, suppress(sqlite3.OperationalError):
            [(busy, frames, copied)] = self._writer.execute("PRAGMA wal_checkpoint(PASSIVE)")
            return not busy and bool(frames == copied)
        return False

    def close(self) -> None:
        """Disconnect. If the file changed, the reader closes last, so no checkpoint is made."""
        with self._lock, self._checkpointing:
            first, last = self._writer, self._reader
            for connection in (first, last) if self._change else (last, first):
                connection.close()

    def _is_overwritten(self) -> bool:
        """Whether the version is wrong: checkpoints only raise it, and never past the log's."""
        found = _stat(self._path)
        if not found or found.st_mtime_ns == self._modified:
            return False
        try:
            stored, newest = self._stored_version(), _version(self._reader)
        except sqlite3.DatabaseError as error:
            return getattr(error, "sqlite_errorname", "") in ("SQLITE_NOTADB", "SQLITE_CORRUPT")
        before, self._modified, self._stored = self._stored, found.st_mtime_ns, stored
        return not all(a <= b <= c for a, b, c in zip(before, stored, newest, strict=True))

    def _stored_version(self) -> tuple[int, int]:
        """The version without the log. To open the file ourselves would drop SQLite's locks."""
        with closing(connect(self._path, "immutable=1")) as connection:
            # During a checkpoint the header can count pages that are not there yet.
            connection.execute("PRAGMA writable_schema = ON")
            return _version(connection)

    def _remove_log(self) -> None:
        """Move the log away, or SQLite would corrupt the next file of this name with it."""
        if self._change != "overwritten":
            # Our connection still has the old file open, wherever that is now.
            with suppress(sqlite3.Error):
                self._writer.execute(f"PRAGMA busy_timeout = {ATTEMPT_SECONDS * 1000:.0f}").close()
                self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").close()
        for file, inode in zip((self._wal, self._index), self._log_inodes, strict=True):
            with suppress(OSError):
                if _inode(file) != inode:
                    continue
                if file == self._wal and self.wal_bytes:
                    file.replace(f"{file}.old")
                else:
                    file.unlink()


def connect(path: Path, options: str = "") -> sqlite3.Connection:
    """Open a connection on which the driver begins no transaction by itself."""
    # SQLite takes a Windows share as a path, and refuses it as the URI's host.
    uri = path.as_uri().replace("file:", "file://", 1) if _is_unc(path) else path.as_uri()
    connection = sqlite3.connect(
        f"{uri}?{options}",
        uri=True,
        timeout=LOCK_WAIT_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )
    connection.execute("PRAGMA foreign_keys = ON")
    return connection


def new_engine(creator: Callable[[], sqlite3.Connection]) -> Engine:
    return create_engine("sqlite://", creator=creator, poolclass=QueuePool, max_overflow=-1)


def begin_writing(connection: sqlite3.Connection) -> None:
    """Take the write lock. The wait is short, because no signal is handled while SQLite waits."""
    connection.execute(f"PRAGMA busy_timeout = {ATTEMPT_SECONDS * 1000:.0f}").close()
    try:
        # A transaction that reads first is refused the lock, however long it would wait.
        connection.execute("BEGIN IMMEDIATE")
    finally:
        connection.execute(f"PRAGMA busy_timeout = {LOCK_WAIT_SECONDS * 1000:.0f}").close()


def is_busy(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")


def is_on_network(path: Path) -> bool:
    mounts = [m for m in psutil.disk_partitions(all=True) if path.is_relative_to(m.mountpoint)]
    # Of two mounts at one place, the later hides the earlier.
    mount = max(reversed(mounts), key=lambda m: len(m.mountpoint), default=None)
    if mount is None:
        return _is_unc(path)
    kind = mount.fstype.lower().removeprefix("fuse.")
    return kind.startswith(_NETWORK_TYPES) or "remote" in mount.opts.split(",")


def lock_holder(path: Path) -> str | None:
    """A sentence that names the other process with the write lock. Only Linux tells this."""
    with suppress(OSError, ValueError, psutil.Error):
        files = {
            f"{os.major(found.st_dev):02x}:{os.minor(found.st_dev):02x}:{found.st_ino}"
            for found in filter(None, map(_stat, (path, Path(f"{path}-shm"))))
        }
        for line in Path("/proc/locks").read_text(encoding="ascii").splitlines():
            *_, kind, pid, file, _, _ = line.split()
            if kind == "WRITE" and file in files and int(pid) != os.getpid():
                process = psutil.Process(int(pid))
                holds = f"Process {pid} ({process.name()}) holds its write lock"
                if process.status() == psutil.STATUS_STOPPED:
                    return f"{holds}, and is suspended. Continue it with `kill -CONT {pid}`."
                return f"{holds}. Let it finish its transaction, or close it."
    return None


def _is_unc(path: Path) -> bool:
    return path.drive.startswith("\\\\")


def _version(connection: sqlite3.Connection) -> tuple[int, int]:
    """Two numbers in the file's header that only grow: our generation, and the schema's."""
    [(generation,)] = connection.execute("PRAGMA application_id")
    [(schema,)] = connection.execute("PRAGMA schema_version")
    return generation, schema


def _next_generation(connection: sqlite3.Connection) -> int:
    """Raise the file's generation, and return the previous one.

    The generation tells the file from its earlier copies and from other databases. It is not kept
    in `user_version`, which another program that shares the file may be using.
    """
    begin_writing(connection)
    last, _ = _version(connection)
    generation = last + 1 if last else random.SystemRandom().randrange(1, 2**30)
    connection.execute(f"PRAGMA application_id = {generation}")
    connection.commit()
    return last


def _stat(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None


def _inode(path: Path) -> tuple[int, int] | None:
    return (found.st_dev, found.st_ino) if (found := _stat(path)) else None
