"""Starts `agentworld` as a user would, in a process of its own."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

AGENTWORLD = [sys.executable, "-c", "from app.cli import main; main()"]


@contextmanager
def server() -> Iterator[str]:
    """Gives its URL. Store an episode first, or it starts one of its own to welcome you."""
    command = [*AGENTWORLD, "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            if not (url := re.search(r"http://[\d.:]+", process.stdout.readline())):
                raise RuntimeError("The server did not start.")
            yield url[0]
        finally:
            process.kill()
