"""Identify the process that holds a lease, and tell whether it is still alive."""

import hashlib
import os
import socket
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import psutil

from app.store.db.sql import DatabaseClock


class ProcessIdentity(NamedTuple):
    """Identifies one process among all the machines that share a database."""

    host: str
    pid: int
    # A pid is used again, but not with the same start time.
    started: float

    @classmethod
    def current(cls) -> Self:
        return cls(_this_host(), os.getpid(), _start_time(psutil.Process()))

    def is_known_dead(self) -> bool:
        """Whether it has certainly ended. On another machine, its lease has to expire instead."""
        if self.host != _this_host():
            return False
        try:
            process = psutil.Process(self.pid)
            # A killed process keeps its pid until its parent collects it.
            has_ended = process.status() in (psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD)
            return has_ended or abs(_start_time(process) - self.started) > 1.5
        except psutil.NoSuchProcess:
            return True
        except psutil.Error:
            return False


def lease_columns(token: str, seconds: float) -> dict[str, Any]:
    """The column values that give this process a lease on a row."""
    host, pid, started = ProcessIdentity.current()
    return {
        "lease_token": token,
        "lease_expires": DatabaseClock() + seconds,
        "lease_host": host,
        "lease_pid": pid,
        "lease_started": started,
    }


def _start_time(process: psutil.Process) -> float:
    # Linux counts from boot, and psutil adds a boot time that moves whenever the clock is set.
    return process.create_time() - (psutil.boot_time() if psutil.LINUX else 0)


@cache
def _this_host() -> str:
    """Name this machine. Containers and clones can share a host name, but not their pids."""
    space = ""
    with suppress(OSError):
        space += Path("/proc/sys/kernel/random/boot_id").read_text(encoding="ascii")
    with suppress(OSError):
        space += str(Path("/proc/self/ns/pid").readlink())
    return f"{socket.gethostname()}/{hashlib.sha256(space.encode()).hexdigest()[:12]}"
