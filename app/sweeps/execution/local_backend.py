"""Workers on this machine: a thread of this process, or a process for each core."""

import gc
import io
import json
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

from app.episodes import describe_error
from app.store import Store
from app.sweeps.execution import messages as m
from app.sweeps.execution.worker import run_worker
from app.sweeps.execution.worker_pool import Inbox
from engine.errors import InputError, RunError

_CLOSE_SECONDS = 10
# A worker process's program. It ignores signals from the start, since the parent handles them. It
# takes the parent's collector threshold and path, on which a user's app.py may come before ours.
# The collector is kept from what the imports make, none of which is garbage.
_START = """
import gc, json, signal, sys
for name in ("SIGINT", "SIGTERM", "SIGHUP"):
    if hasattr(signal, name):
        signal.signal(getattr(signal, name), lambda *_: None)
root, path, threshold = json.loads(sys.argv[1])
gc.disable()
sys.path[:] = [root]
import annotation, app, engine, tasks
sys.path[:] = path
from app.sweeps.execution.local_backend import serve
gc.freeze()
gc.set_threshold(*threshold)
gc.enable()
serve()
"""


def cores() -> int:
    """Return how many cores this process may use. A batch system can allow fewer than exist."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


class ThreadBackend:
    """One worker, in a thread of this process."""

    size = 1

    def __init__(self, store: Store, inbox: Inbox) -> None:
        self._commands: SimpleQueue[m.Command | None] = SimpleQueue()

        def send(message: m.Message) -> None:
            inbox.put(("here", message))

        def run() -> None:
            try:
                run_worker(store, iter(self._commands.get, None), send)
            except BaseException as error:
                send(m.FatalError(describe_error(error)))
                send(m.WorkerLost("The worker failed."))

        self._thread = threading.Thread(target=run, name="sweep-worker", daemon=True)
        self._thread.start()

    def scale_to(self, workers: int) -> None:
        pass

    def send(self, worker: str, command: m.Command) -> None:
        self._commands.put(command)

    def close(self) -> None:
        self._commands.put(None)
        self._thread.join(_CLOSE_SECONDS)


class ProcessBackend:
    """A worker in each of `size` processes. One that dies is replaced. All end with the command."""

    def __init__(self, store: Store, size: int, inbox: Inbox) -> None:
        self.size, self._inbox = size, inbox
        self._environment = os.environ | {"AGENTWORLD_DB": store.database.secret_url}
        self._alive: dict[str, subprocess.Popen[bytes]] = {}
        self._names, self._lock, self._is_closed = count(), threading.Lock(), False
        for _ in range(size):
            self._start()

    def scale_to(self, workers: int) -> None:
        pass

    def send(self, worker: str, command: m.Command) -> None:
        if (process := self._alive.get(worker)) and process.stdin:
            with suppress(OSError, ValueError):
                _write(process.stdin, command)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            processes = list(self._alive.values())
        for process in processes:
            # Between jobs there is nothing to store, and Python takes long to wind down.
            process.kill()
        for process in processes:
            process.wait()

    def _start(self) -> None:
        with self._lock:
            if self._is_closed:
                return
            name = str(next(self._names))
            given = json.dumps([str(Path(__file__).parents[3]), sys.path, gc.get_threshold()])
            self._alive[name] = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, given],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=self._environment,
            )
        threading.Thread(target=self._listen, args=[name], daemon=True).start()

    def _listen(self, name: str) -> None:
        process, was_ready = self._alive[name], False
        assert process.stdout
        with suppress(OSError), process:
            for message in _read(process.stdout):
                was_ready = True
                self._inbox.put((name, message))
        with self._lock:
            del self._alive[name]
        status = f"status {process.wait()}"
        if was_ready:
            self._inbox.put((name, m.WorkerLost(f"A worker process ended, with {status}.")))
            self._start()
        else:
            self._inbox.put((name, m.FatalError(f"A worker process could not start ({status}).")))


def serve() -> None:
    """Run a worker process. Its pipes are moved aside, since a user's agent may print or read."""
    commands, out = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")

    def until_parent_exits() -> Iterator[m.Command]:
        yield from _read(commands)
        # At once, so that the next command finds the episodes free.
        os._exit(0)

    def send(message: m.Message) -> None:
        with suppress(OSError):
            _write(out, message)

    try:
        store = Store.open()
    except (InputError, RunError) as error:
        send(m.FatalError(str(error)))
    else:
        run_worker(store, until_parent_exits(), send)


def _write(pipe: IO[bytes], item: m.Command | m.Message) -> None:
    pipe.write(pickle.dumps(item))
    pipe.flush()


def _read(pipe: IO[bytes]) -> Iterator[Any]:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)
