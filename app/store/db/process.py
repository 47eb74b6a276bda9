"""Names the process that holds a lease, and tells whether it still lives."""

import hashlib
import os
import socket
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import psutil


class ProcessIdentity(NamedTuple):
    host: str
    pid: int
    # A pid is used again, but not with the same start time.
    started: float

    @classmethod
    def current(cls) -> Self:
        return cls(_this_host(), os.getpid(), _start_time(psutil.Process()))

    def is_known_dead(self) -> bool:
        """False when we cannot tell, as on another machine: its lease must then expire."""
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


def _start_time(process: psutil.Process) -> float:
    # Linux counts from boot, and psutil adds a boot time that moves whenever the clock is set.
    return process.create_time() - (psutil.boot_time() if psutil.LINUX else 0)


@cache
def _this_host() -> str:
    """Containers and cloned machines can share a host name without sharing their pids."""
    space = ""
    with suppress(OSError):
        space += Path("/proc/sys/kernel/random/boot_id").read_text(encoding="ascii")
    with suppress(OSError):
        space += str(Path("/proc/self/ns/pid").readlink())
    return f"{socket.gethostname()}/{hashlib.sha256(space.encode()).hexdigest()[:12]}"
