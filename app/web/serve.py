"""`agentworld serve`: binds the port, runs uvicorn, opens the browser and shuts down."""

import asyncio
import errno
import os
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import PurePath
from types import FrameType

import uvicorn
from fastapi import FastAPI

from app.analysis import Judge
from app.store import Store, StoreError
from app.studies import record_server_url
from app.web.application import create_app
from app.web.background import Launcher
from app.web.security import Access
from engine.errors import InputError, RunError
from engine.teams import TeamSpec
from tasks.loading import TaskFile

# Text-mode browsers would take over the terminal, and cannot draw the map.
_TEXT_BROWSERS = ("www-browser", "links", "links2", "elinks", "lynx", "w3m")

# The addresses that stand for every interface, each with its loopback one.
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
# How long a client gets to take its last bytes when the server stops.
_FLUSH_SECONDS = 1.0
# The most that macOS allows.
_OPEN_FILES = 10_240


def run_server(
    host: str,
    port: int,
    public_url: str | None,
    teams: Mapping[str, TeamSpec],
    tasks: Sequence[TaskFile],
    judges: Sequence[Judge],
    *,
    browser: bool,
    say: Callable[[str], None],
) -> None:
    """Serve until Ctrl-C, or until the database fails.

    `teams`, `tasks` and `judges` are offered to requests beside the built-in ones. `teams` is by
    the name that a command would give. `say` prints a message for the owner.
    """
    allow_many_connections()
    with ExitStack() as stack:
        listener = stack.enter_context(listen(host, port))
        # The address that was bound decides, whatever name led to it.
        bound = listener.getsockname()[0]
        access = Access.of(bound, public_url)
        store = stack.enter_context(Store.open())
        sources = {team.label: source for source, team in teams.items()}
        launcher = Launcher(
            store, teams.values(), tasks, team_sources=sources, judges=judges, say=say
        )
        local = local_url(listener)
        record_server_url(store, access.public_url, local)

        def on_ready() -> None:
            live = f"/episodes/{launcher.welcome}/live" if launcher.welcome else None
            say("\n".join(_greeting(access, bound, local, live)))
            if browser:
                _open_browser(access.single_use_link(local, live or "/"))

        server = Server(create_app(store, access, launcher, welcome=True), on_ready)
        server.run([listener])
        if server.failure:
            raise server.failure


def allow_many_connections() -> None:
    """Raise the limit on open files, which is 1,024 on many systems and 256 on macOS."""
    if sys.platform != "win32":
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= now < _OPEN_FILES:
            wanted = _OPEN_FILES if most == resource.RLIM_INFINITY else min(_OPEN_FILES, most)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def _greeting(access: Access, bound: str, local: str, live: str | None) -> Iterator[str]:
    base = access.public_url or local
    yield f"AgentWorld Sandbox is at {access.link(base)}"
    if base != local:
        yield f"On this machine: {access.link(local)}"
    elif bound in _EVERY_ADDRESS:
        yield "From another machine, put this machine's name or address in that link."
    if live:
        yield f"A scripted team is playing at {access.link(base, live)}"
    yield "Whoever has the token in that link can start episodes with your model keys."
    yield "Ctrl-C stops the server. Its running episodes can be resumed."


def listen(host: str, port: int) -> socket.socket:
    """Bind the port. It is done first, so that a server that cannot listen starts no episode."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise InputError(f"--host `{host}` is not an address or a known name.") from None
    family, _, _, _, address = min(found, key=lambda option: option[0] != socket.AF_INET)
    try:
        listener = socket.create_server(address, family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise RunError(
                f"Port {port} is taken. Stop what is using it, or choose another with --port "
                "(0 takes any free one)."
            ) from None
        if error.errno == errno.EADDRNOTAVAIL:
            raise InputError(f"--host `{host}` is not an address of this machine.") from None
        raise RunError(f"Cannot listen on {host} port {port}: {error.strerror}.") from None
    # Connections inherit it. Without it, each answer's second packet waits for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def local_url(listener: socket.socket) -> str:
    """Return the URL at which a browser on this machine finds the server."""
    host, port = listener.getsockname()[:2]
    host = _EVERY_ADDRESS.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class Server(uvicorn.Server):
    """A uvicorn server that stops its episodes first, and exits if the database fails."""

    def __init__(self, app: FastAPI, on_ready: Callable[[], None]) -> None:
        config = uvicorn.Config(
            app,
            lifespan="on",
            ws="websockets-sansio",
            # Compressing each frame again for each socket is what makes many watchers slow.
            ws_per_message_deflate=False,
            # Clients only receive.
            ws_max_size=4096,
            # Lower levels and the access log write URLs, which can hold a token.
            log_level="warning",
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=5,
        )
        super().__init__(config)
        self._app, self._on_ready = app, on_ready
        # Why the server stopped by itself, if it did.
        self.failure: StoreError | None = None

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if not self.should_exit:
            self._on_ready()

    async def on_tick(self, counter: int) -> bool:
        try:
            self._app.state.store.database.check()
        except StoreError as error:
            self.failure, self.should_exit = error, True
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Episodes first, while their watchers can still be told of the stop.
        await self._app.state.launcher.close()
        abort = asyncio.get_running_loop().call_later(_FLUSH_SECONDS, self._abort_connections)
        await super().shutdown(sockets)
        abort.cancel()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Also stop on SIGHUP, unless `nohup` ignores it. A closing terminal can send it twice."""
        number = getattr(signal, "SIGHUP", None)
        with super().capture_signals(), ExitStack() as stack:
            on_main_thread = threading.current_thread() is threading.main_thread()
            if number and on_main_thread and signal.getsignal(number) != signal.SIG_IGN:
                before = signal.signal(number, lambda *_: setattr(self, "should_exit", True))
                stack.callback(signal.signal, number, before)
            yield

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Begin to shut down. Ctrl-C is the normal way to stop, so it is not raised again."""
        self.should_exit = True
        # A second one ends the process at once. Its episodes are as resumable as any killed one.
        signal.signal(sig, signal.SIG_DFL)

    def _abort_connections(self) -> None:
        """Drop all clients. One that does not read would keep the server up for ever."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()


def _open_browser(url: str) -> None:
    # In a thread, because some launchers return only when the browser is closed.
    threading.Thread(target=_open, args=(url,), daemon=True).start()


def _open(url: str) -> None:
    # Remote editors set BROWSER to a program that opens it on the user's own machine.
    has_display = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    if has_display or sys.platform in ("darwin", "win32"):
        with suppress(webbrowser.Error, OSError):
            # `webbrowser.open` would fall back on a text-mode browser if the first one failed.
            browser = webbrowser.get()
            if PurePath(getattr(browser, "name", "")).name not in _TEXT_BROWSERS:
                browser.open(url)
