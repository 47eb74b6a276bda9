"""A command, or the server, as a process that can be killed, or refused more disk space."""

import os
import re
import resource
import subprocess
import sys
import threading
from pathlib import Path

from tests.cli.forking import Forked
from tests.serving import wait_until


class ConfinedProcess:
    """Its environment holds no provider's key, and every model is the `mock` server.

    With a `preload`, it is forked from a process that has run that code.
    """

    def __init__(self, database, mock, *arguments, preload=None, **env):
        own = {k: v for k, v in os.environ.items() if k.startswith(("PYTHON", "LC_", "LANG"))}
        env = (own if preload else {"PYTHONUTF8": "1"}) | env
        self._command = [sys.executable, "-m", "tests.faults.confined", mock.url, *arguments]
        self._env = {"AGENTWORLD_DB": database, "PATH": os.environ["PATH"]} | env
        self._preload, self.terminal = preload, []

    def __enter__(self):
        self._process = Forked(
            self._command,
            preload=self._preload,
            cwd=Path(__file__).parents[2],
            env=self._env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self._reader = threading.Thread(target=self.terminal.extend, args=[self._process.stdout])
        self._reader.start()
        return self

    def kill(self):
        self._process.kill()

    def __exit__(self, *error):
        self._process.kill()
        self._reader.join()
        self._process.communicate()

    @property
    def status(self):
        """None while it runs."""
        return self._process.poll()

    @property
    def said(self):
        return "".join(self.terminal)

    def wait(self):
        self._reader.join()
        return self._process.wait()

    def finish(self):
        assert self.wait() == 0 and "Traceback" not in self.said, self.said


class ServerProcess(ConfinedProcess):
    def __init__(self, database, mock, *flags, **options):
        super().__init__(database, mock, "serve", "--port", 0, "--no-browser", *flags, **options)

    @property
    def url(self):
        found = re.search(r"http://127\.0\.0\.1:\d+", self.said)
        return found and found[0]

    def ready(self):
        wait_until(lambda: self.url or self.status is not None)
        assert self.url, self.said
        return self.url

    def limit_files(self, size):
        """Past `size` bytes, a write fails as on a full disk. None lifts the limit."""
        _, hard = resource.prlimit(self._process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(self._process.pid, resource.RLIMIT_FSIZE, (size or hard, hard))
