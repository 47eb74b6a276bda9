"""`python -m tests.faults.confined MOCK_URL ARGUMENTS` is `agentworld`, kept to this machine.

Whatever model a request names, the mock is called in its place.
"""

import os
import sys

from app.cli import main
from engine.agents.providers.litellm_adapter import LitellmAdapter


def _refuse_other_hosts(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect":
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", b"127.0.0.1"):
        raise OSError(f"Confined: {host!r} is not the mock server.")


def _open_mock(settings, really_open=LitellmAdapter.open):
    return really_open(settings.model_copy(update=MOCK))


if __name__ == "__main__":
    MOCK = {"model": "openai/mock", "endpoint": sys.argv.pop(1), "key_env": "MOCK_KEY"}
    os.environ["MOCK_KEY"] = "mock-key-for-tests"
    LitellmAdapter.open = staticmethod(_open_mock)
    sys.addaudithook(_refuse_other_hosts)
    main()
