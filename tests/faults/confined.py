"""`python -m tests.faults.confined MOCK_URL ARGUMENTS` is `agentworld`, kept to this machine.

Whatever model a request names, the mock is called in its place. With
`KILL_AT="os.rename 2 FOLDER"`, it kills itself as it is about to do that there for the second time.
`KILL_AT="sql 3 DELETE"` does so before the third such statement.
"""

import os
import signal
import sys
from itertools import count

from sqlalchemy import Engine
from sqlalchemy.event import listen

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


def _kill_at(wanted, times, start):
    seen = count(1)

    def hook(event, arguments):
        if event == wanted and str(arguments[0]).startswith(start) and next(seen) == int(times):
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(hook)
    listen(Engine, "before_cursor_execute", lambda *given: hook("sql", given[2:]))


def _open_mock(settings, really_open=LitellmAdapter.open):
    return really_open(settings.model_copy(update=MOCK))


if __name__ == "__main__":
    MOCK = {"model": "openai/mock", "endpoint": sys.argv.pop(1), "key_env": "MOCK_KEY"}
    os.environ.setdefault("MOCK_KEY", "mock-key-for-tests")
    LitellmAdapter.open = staticmethod(_open_mock)
    sys.addaudithook(_refuse_other_hosts)
    # A worker process would not be confined, and with one core a sweep starts none by itself.
    os.sched_getaffinity = lambda _: {0}
    if "KILL_AT" in os.environ:
        _kill_at(*os.environ["KILL_AT"].split(" ", 2))
    main()
