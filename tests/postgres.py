"""A real PostgreSQL server on loopback, in a temporary folder.

with Postgres() as server:
    store = Store.open(server.new_database())
"""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from glob import glob
from itertools import count
from pathlib import Path

import psycopg
import pytest

from app.store import Store

USER, PASSWORD = "tester", "test-only-password"

_SETTINGS = (
    "listen_addresses=127.0.0.1",
    "unix_socket_directories=",
    # The rest save work that a server which lives for minutes has no use for.
    "fsync=off",
    "full_page_writes=off",
    "wal_level=minimal",
    "max_wal_senders=0",
    "autovacuum=off",
    "jit=off",
)
_USUAL_FOLDERS = (
    "/usr/lib/postgresql/*/bin",
    "/usr/pgsql-*/bin",
    "/usr/local/pgsql/bin",
    "/opt/homebrew/opt/postgresql*/bin",
    "/usr/local/opt/postgresql*/bin",
    "/Applications/Postgres.app/Contents/Versions/*/bin",
)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def unavailable(reason):
    if os.environ.get("CI"):
        pytest.fail(f"{reason} CI must run this test.")
    pytest.skip(reason)


def _binaries():
    on_path = [Path(found).resolve().parent for found in [shutil.which("initdb")] if found]
    usual = [Path(f) for p in _USUAL_FOLDERS for f in sorted(glob(p), reverse=True)]  # noqa: PTH207
    for folder in on_path + usual:
        if (folder / "initdb").exists() and (folder / "postgres").exists():
            return folder
    return unavailable("PostgreSQL's initdb is neither on PATH nor in a usual install folder.")


def unprivileged(preferred="postgres"):
    """Popen's options to run as another account if we are root, as PostgreSQL demands."""
    if not hasattr(os, "geteuid") or os.geteuid() != 0:
        return {}
    import pwd

    for name in (preferred, "nobody"):
        with suppress(KeyError):
            entry = pwd.getpwnam(name)
            return {"user": entry.pw_uid, "group": entry.pw_gid, "extra_groups": []}
    return unavailable("There is no `nobody` account to run a program as.")


class Postgres:
    def __enter__(self):
        self._bin, self._account = _binaries(), unprivileged()
        # Not under pytest's own folder, which only its owner may enter.
        self._folder = Path(tempfile.mkdtemp(prefix="agentworld-postgres-"))
        self._numbers, self._process, self._template = count(), None, None
        try:
            self._initialise()
            # Another process may take the port between our probe and the server's start.
            for _ in range(5):
                self.port = free_port()
                if self._try_start():
                    return self
            pytest.fail(f"PostgreSQL did not start: {(self._folder / 'log').read_text()}")
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self._folder)

    def url(self, database):
        return f"postgresql://{USER}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        """The URL of a new database with the store's tables, copied from one migrated once."""
        if not self._template:
            Store.open(url := self.blank_database()).close()
            self._template = url.rpartition("/")[2]
        return self._copy_of(self._template)

    def blank_database(self):
        """The URL of a new database with no tables."""
        return self._copy_of("template1")

    def _copy_of(self, template):
        name = f"test_{next(self._numbers)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)

    def start(self):
        """Starts it again, on the same port, after `stop`."""
        assert self._process or self._try_start(), (self._folder / "log").read_text()

    def stop(self):
        if self._process:
            self._process.send_signal(signal.SIGINT)
            self._process.wait(60)
            self._process = None

    def _initialise(self):
        (self._folder / "password").write_text(PASSWORD)
        if self._account:
            for path in (self._folder, self._folder / "password"):
                os.chown(path, self._account["user"], self._account["group"])
        # The default, SCRAM, is slow by design, and would be paid for at each connection.
        options = f"-D data -U {USER} --pwfile=password -A md5 -E UTF8 --no-locale --no-sync"
        done = subprocess.run(
            [self._bin / "initdb", *options.split()],
            cwd=self._folder,
            capture_output=True,
            text=True,
            **self._account,
        )
        assert done.returncode == 0, done.stderr

    def _try_start(self):
        options = ["-D", "data", "-p", str(self.port), *(f"--{s}" for s in _SETTINGS)]
        with (self._folder / "log").open("w") as log:
            self._process = subprocess.Popen(
                [self._bin / "postgres", *options],
                cwd=self._folder,
                stdout=log,
                stderr=log,
                env=os.environ | {"LC_ALL": "C"},
                **self._account,
            )
        # Its own log says when it is ready: whatever answers on the port may be someone else.
        while self._process.poll() is None:
            if "ready to accept connections" in (self._folder / "log").read_text():
                return True
            time.sleep(0.02)
        self._process = None
        return False
