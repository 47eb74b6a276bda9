"""`agentworld serve` as a process that can be killed, or refused more disk space."""

import os
import resource
import subprocess
import sys
import threading
from pathlib import Path

from tests.serving import wait_until


class ServerProcess:
    """Its environment holds no provider's key, and every model is the `mock` server."""

    def __init__(self, database, mock, **env):
        self._mock = mock
        self._env = {"AGENTWORLD_DB": database, "PATH": os.environ["PATH"], "PYTHONUTF8": "1"} | env
        self.terminal, self.url = [], None

    def __enter__(self):
        command = [sys.executable, "-m", "tests.faults.confined", self._mock.url]
        self._process = subprocess.Popen(
            [*command, "serve", "--port", "0", "--no-browser"],
            cwd=Path(__file__).parents[2],
            env=self._env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self._reader = threading.Thread(target=self._read)
        self._reader.start()
        return self

    def kill(self):
        self._process.kill()

    def __exit__(self, *error):
        self._process.kill()
        self._reader.join()
        self._process.communicate()

    def _read(self):
        for line in self._process.stdout:
            self.terminal.append(line)
            if not self.url and "http://127.0.0.1:" in line:
                port = line.partition("http://127.0.0.1:")[2][:5]
                self.url = f"http://127.0.0.1:{''.join(filter(str.isdigit, port))}"

    @property
    def said(self):
        return "".join(self.terminal)

    def ready(self):
        wait_until(lambda: self.url or self._process.poll() is not None)
        assert self.url, self.said
        return self.url

    def limit_files(self, size):
        """Past `size` bytes, a write fails as on a full disk. None lifts the limit."""
        _, hard = resource.prlimit(self._process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(self._process.pid, resource.RLIMIT_FSIZE, (size or hard, hard))
