"""The wall time from `agentworld run` to its first model request, beside an import of litellm."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks.figure import Figure
from benchmarks.mock_model import model_for
from benchmarks.processes import AGENTWORLD
from benchmarks.timing import median_rates
from engine.agents.providers.litellm_adapter import ENVIRONMENT

TASK = "magic-staff"
_TIMEOUT = 120
# Both run from bytecode, as they do once installed. Neither fetches litellm's table of prices.
_VARIABLES = ENVIRONMENT | {"OPENAI_API_KEY": "unused", "PYTHONDONTWRITEBYTECODE": ""}


def measure(quick: bool) -> Iterator[Figure]:
    trials = [_run, _bare_import]
    # The first runs write the bytecode, and create the database.
    median_rates(trials, 1)
    ours, bare = median_rates(trials, 1 if quick else 5)
    detail = f"{1 / ours:.2f} s against {1 / bare:.2f} s, each from the start of its process"
    what = "The first request, against an import of litellm"
    yield Figure(what, bare / ours, "{:.2f}x", detail, at_most=1.2)


def _run() -> float:
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(_TIMEOUT)
        api_base = f"http://127.0.0.1:{server.getsockname()[1]}/v1"
        command = [*AGENTWORLD, "run", TASK, "--team", model_for(TASK), "--api-base", api_base]
        began = time.monotonic()
        with _start(command) as process:
            try:
                with server.accept()[0] as connection:
                    request = connection.recv(1024)
                seconds = time.monotonic() - began
            finally:
                process.kill()
    if not request.startswith(b"POST /v1/chat/completions"):
        raise RuntimeError(f"The first request was not for the model: {request!r}")
    return 1 / seconds


def _bare_import() -> float:
    """The time that Python then takes to exit is not counted."""
    began = time.monotonic()
    with _start([sys.executable, "-c", "import litellm; print('done', flush=True)"]) as process:
        assert process.stdout
        said, seconds = process.stdout.readline(), time.monotonic() - began
        process.kill()
    if said.strip() != b"done":
        raise RuntimeError("litellm could not be imported.")
    return 1 / seconds


def _start(command: list[str]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        command, env=os.environ | _VARIABLES, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
