"""The `agentworld` command: installed, in a real subprocess, or called in this one."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from contextlib import contextmanager
from unittest.mock import patch

import pytest

from app.cli import main
from tests.cli.forking import PROJECT, Forked

COMMAND = shutil.which("agentworld", path=sysconfig.get_path("scripts"))


@contextmanager
def started(*arguments, cwd=None, stderr=subprocess.PIPE, preload=PROJECT, **env):
    """With `preload=None`, it starts in a fresh interpreter."""
    assert COMMAND, "Install the project first: pip install -e '.[dev]'"
    with Forked(
        [COMMAND, *arguments],
        preload=preload,
        cwd=cwd,
        # Buffered, as users have it.
        env=os.environ | {"PYTHONUNBUFFERED": ""} | env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=stderr,
        encoding="utf-8",
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def finished(process, status=0):
    out, err = process.communicate()
    assert process.returncode == status, err
    assert "Traceback" not in (err or "")
    return out, err


def agentworld(*arguments, status=0, **options):
    """Its standard output and standard error."""
    with started(*arguments, **options) as process:
        return finished(process, status)


def in_process(capfd, *arguments, status=0):
    """The same in this process, which is cheaper still."""
    capfd.readouterr()
    # With --json, a command takes over standard output for good.
    kept = os.dup(1)
    argv = ["agentworld", *map(str, arguments)]
    try:
        with patch.object(sys, "argv", argv), pytest.raises(SystemExit) as ended:
            main()
    finally:
        os.dup2(kept, 1)
        os.close(kept)
    out, err = capfd.readouterr()
    assert ended.value.code == status, f"{' '.join(argv)}\n{err}"
    return out, err


def as_json(*arguments, **options):
    return json.loads(agentworld(*arguments, "--json", **options)[0])


def json_in_process(capfd, *arguments, status=0):
    return json.loads(in_process(capfd, *arguments, "--json", status=status)[0])


def episode_of(process):
    """Waits for the id, which a run prints first."""
    line = process.stderr.readline()
    found = re.match(r"Episode (\w+): ", line)
    assert found, line + process.stderr.read()
    return found[1]
