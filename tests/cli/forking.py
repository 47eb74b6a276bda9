"""Python child processes that start without paying for their imports.

`Forked` is `subprocess.Popen` for `python -c`, `python -m` and Python scripts. A template process
has done the imports once, and forks each child. The child is a real child of this process, with its
own pid, folder, environment, streams, signals and exit status, and ends as any interpreter does.

Use `subprocess.Popen` where a fresh interpreter is the point, as to see what is imported.
"""

import atexit
import ctypes
import gc
import io
import os
import pickle
import runpy
import socket
import subprocess
import sys
import threading
import types
from functools import cache
from pathlib import Path

# What a template runs before it forks. Every child has the first, and may ask for one more.
PROJECT = """
import app.cli, app.episodes, app.sweeps.run, app.cli.episode.foreground, app.cli.sweep.render
import app.cli.episode.render, app.cli.sweep.progress, app.analysis, app.seats
import alembic.command, psycopg, sqlalchemy.dialects.postgresql, sqlalchemy.dialects.sqlite
"""
WEB = "import app.web.serve"
LITELLM = "from engine.agents.providers.litellm_adapter import load_litellm; load_litellm()"
# Dask's profiler would sample every process a hundred times a second.
DASK = """
import dask, distributed.cli.dask_scheduler, distributed.cli.dask_worker
dask.config.set({"distributed.worker.profile.enabled": False})
"""

# Before any test has changed it.
_ENVIRONMENT = dict(os.environ)
_PR_SET_CHILD_SUBREAPER = 36
_lock = threading.RLock()


class Forked(subprocess.Popen):
    """Starts normally with no `preload`, outside Linux, or with another locale or hash seed."""

    def __init__(self, command, *, preload=PROJECT, cwd=None, env=None, **streams):
        command, env = [*map(str, command)], dict(os.environ if env is None else env)
        self._request, self._preload = (command, Path(cwd or ".").resolve(), env), preload
        super().__init__(command, cwd=cwd, env=env, **streams)

    def _execute_child(self, *arguments):
        is_alike = _at_start(self._request[2]) == _at_start(_ENVIRONMENT)
        if not (self._preload and is_alike and sys.platform == "linux"):
            super()._execute_child(*arguments)
            return
        pipes = stdin, _, _, stdout, _, stderr = arguments[10:16]
        streams = [own if fd == -1 else fd for own, fd in enumerate((stdin, stdout, stderr))]
        with _lock:
            template, prctl = _template(self._preload), ctypes.CDLL(None).prctl
            # The template forks twice, and this process adopts the orphan.
            prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
            try:
                socket.send_fds(template, [pickle.dumps(self._request)], streams)
                self.pid, self._child_created = int(template.recv(32)), True
            finally:
                prctl(_PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
        self._close_pipe_fds(*pipes)


def run(command, **options):
    """`subprocess.run`, with the output captured as text."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with Forked(command, **pipes | options) as process:
        try:
            out, err = process.communicate()
        finally:
            process.kill()
    return subprocess.CompletedProcess(command, process.returncode, out, err)


def _at_start(env):
    """The variables that an interpreter reads only as it starts."""
    names = (name for name in env if name.startswith(("PYTHON", "LC_", "LANG")))
    return {name: env[name] for name in names if name != "PYTHONUNBUFFERED"}


@cache
def _template(preload):
    """The socket of a template, which has run `preload`."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    start = subprocess.Popen if preload == PROJECT else Forked
    with theirs:
        command = [sys.executable, __file__, preload]
        process = start(command, env=_ENVIRONMENT, stdin=theirs, stdout=subprocess.DEVNULL)
    atexit.register(lambda: (process.kill(), process.wait(), ours.close()))
    assert ours.recv(32), f"The template could not run: {preload}"
    return ours


def _serve(preload):
    """The template's loop. It returns only in a child, with that child's command."""
    del sys.path[0]
    gc.disable()
    exec(preload, {})
    gc.freeze()
    gc.enable()
    set_by_imports = dict(os.environ.items() - _ENVIRONMENT.items())
    tests = socket.socket(fileno=os.dup(0))
    tests.send(b"ready")
    while True:
        request, streams, _, _ = socket.recv_fds(tests, 2**20, 3)
        if not request:
            os._exit(0)
        reader, writer = os.pipe()
        if not (between := os.fork()):
            if not (child := os.fork()):
                break
            os.write(writer, b"%d" % child)
            os._exit(0)
        os.waitpid(between, 0)
        tests.send(os.read(reader, 32))
        for fd in (reader, writer, *streams):
            os.close(fd)

    command, cwd, env = pickle.loads(request)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(set_by_imports | env)
    for own, fd in enumerate(streams):
        os.dup2(fd, own)
    for fd in (reader, writer, tests.detach(), *streams):
        os.close(fd)
    _open_streams()
    return command


def _open_streams():
    """Opens the standard streams anew, buffered as Python would have them."""
    for fd, name in enumerate(("stdin", "stdout", "stderr")):
        old, is_raw = getattr(sys, name), bool(fd and os.environ.get("PYTHONUNBUFFERED"))
        file = open(fd, "wb" if fd else "rb", 0 if is_raw else -1, closefd=False)  # noqa: SIM115
        by_line = fd == 2 or file.isatty()
        new = io.TextIOWrapper(file, old.encoding, old.errors, "\n", by_line, is_raw)
        setattr(sys, name, new)
        setattr(sys, f"__{name}__", new)


def _become(command):
    match command[1:] if command[0] == sys.executable else command:
        case ["-c", code, *arguments]:
            sys.argv, sys.path[:0] = ["-c", *arguments], [""]
            main = sys.modules["__main__"] = types.ModuleType("__main__")
            exec(code, vars(main))
        case ["-m", module, *arguments]:
            sys.argv, sys.path[:0] = [module, *arguments], [str(Path.cwd())]
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case [script, *arguments]:
            sys.argv, sys.path[:0] = [script, *arguments], [str(Path(script).parent)]
            runpy.run_path(script, run_name="__main__")


if __name__ == "__main__":
    _become(_serve(sys.argv[1]))
