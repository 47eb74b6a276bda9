"""Runs an analysis of stored episodes in a child process, so that its parent stays responsive."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

import msgspec

from app.analysis.progress import AnalysisMonitor, Stopped
from app.store import Store, StoreError
from engine.errors import InputError, RunError

T = TypeVar("T")

# The parent handles signals. It passes its path, on which a user's app.py may come before ours.
_START = """
import gc, json, os, signal, sys
for name in ("SIGINT", "SIGTERM", "SIGHUP"):
    if hasattr(signal, name):
        signal.signal(getattr(signal, name), signal.SIG_IGN)
gc.set_threshold(50_000)
root, path, niceness = json.loads(sys.argv[1])
if hasattr(os, "nice"):
    os.nice(niceness)
sys.path[:] = [root]
import annotation, app, engine, tasks
sys.path[:] = path
from app.analysis.child_process import serve
serve(*sys.argv[2:])
"""
_LOW_PRIORITY = 5


class ProcessDied(RunError):
    """The child ended without an answer."""


class ChildProcess(Generic[T]):
    """Calls `work` on one episode after another, in a process that starts at the first of them.

    `work` is a function at the top of its module, and `result` the type that it returns. One
    thread at a time may call `run`, and any thread `close`.
    """

    def __init__(
        self,
        store: Store,
        work: Callable[[Store, str, AnalysisMonitor], T],
        result: type[T],
        *,
        low_priority: bool = False,
    ) -> None:
        settings = [str(Path(__file__).parents[2]), sys.path, _LOW_PRIORITY * low_priority]
        self._command = [sys.executable, "-P", "-c", _START, json.dumps(settings)]
        self._command += [work.__module__, work.__name__]
        self._store, self._result = store, result
        self._child: subprocess.Popen[bytes] | None = None
        self._lock, self._is_closed = threading.Lock(), False

    def run(self, episode: str, monitor: AnalysisMonitor | None = None) -> T:
        """Return what `work` returns. Raises RunError if it fails, and Stopped after `close`."""
        child, monitor = self._started(), monitor or AnalysisMonitor()
        assert child.stdin and child.stdout
        try:
            # Its pipes are closed if it has died, or if `close` came meanwhile.
            with suppress(OSError, ValueError):
                child.stdin.write(f"{json.dumps(episode)}\n".encode())
                child.stdin.flush()
                for message in map(json.loads, child.stdout):
                    if "result" in message:
                        return msgspec.convert(message["result"], self._result)
                    if "error" in message:
                        raise (StoreError if message["of_store"] else RunError)(message["error"])
                    monitor.check()
                    monitor.progress(*message["progress"])
        except (Stopped, KeyboardInterrupt):
            self.release()
            raise
        self.release()
        self._check_open()
        raise ProcessDied(f"The process that worked on it ended with status {child.returncode}.")

    def release(self) -> None:
        """End the process. The next `run` starts another."""
        with self._lock:
            if child := self._child:
                self._child = None
                with suppress(OSError), child:
                    child.kill()
                child.wait()

    def close(self) -> None:
        self._is_closed = True
        self.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_open(self) -> None:
        if self._is_closed:
            raise Stopped("The analysis was stopped.")

    def _started(self) -> subprocess.Popen[bytes]:
        if (child := self._child) and child.poll() is not None:
            self.release()
        with self._lock:
            self._check_open()
            self._child = self._child or subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"AGENTWORLD_DB": self._store.database.secret_url},
            )
            return self._child


def serve(module: str, function: str) -> None:
    """The child's entry point. If its parent is gone, it exits when it next reads or reports."""
    # A task's verifier may print or read.
    episodes, out = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def send(**message: Any) -> None:
        try:
            out.write(f"{json.dumps(msgspec.to_builtins(message))}\n".encode())
            out.flush()
        except OSError:
            os._exit(1)

    work = getattr(import_module(module), function)
    monitor = AnalysisMonitor(lambda *progress: send(progress=progress))
    try:
        with Store.open() as store:
            for episode in map(json.loads, episodes):
                try:
                    send(result=work(store, episode, monitor))
                except (InputError, RunError) as error:
                    send(error=str(error), of_store=isinstance(error, StoreError))
    except (InputError, RunError) as error:
        send(error=str(error), of_store=True)
