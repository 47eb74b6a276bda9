"""Runs the tests that are marked `long`, which `make test` leaves out."""

import subprocess
import sys

import pytest


def run(folder, given):
    command = [sys.executable, "-m", "pytest", "-q", "-m", "long", "-k", given.only, "-rf"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    lines = (done.stdout or done.stderr).splitlines()
    failed = [line for line in lines if line.startswith("FAILED")] or lines[-1:]
    is_passed = done.returncode in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
    yield lines[-1], [] if is_passed else failed
