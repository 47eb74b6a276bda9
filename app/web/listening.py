"""Takes a port, and serves the application on it with uvicorn."""

import asyncio
import errno
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

import uvicorn
from fastapi import FastAPI

from app.store import StoreError
from engine.errors import InputError, RunError

# The addresses that stand for every interface, each with its loopback one.
EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
# How long a client gets to take its last bytes when the server stops.
_FLUSH_SECONDS = 1.0


def listen(host: str, port: int) -> socket.socket:
    """Comes before all else, so that a server that cannot listen starts no episode."""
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
    """Where a browser on this machine finds the server."""
    host, port = listener.getsockname()[:2]
    host = EVERY_ADDRESS.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class Server(uvicorn.Server):
    def __init__(self, app: FastAPI, on_ready: Callable[[], None]) -> None:
        config = uvicorn.Config(
            app,
            lifespan="on",
            ws="websockets-sansio",
            # Compressing each frame again for each socket is what makes many watchers slow.
            ws_per_message_deflate=False,
            # Watchers have nothing to say.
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
        cut_off = asyncio.get_running_loop().call_later(_FLUSH_SECONDS, self._cut_off)
        await super().shutdown(sockets)
        cut_off.cancel()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Adds SIGHUP, unless `nohup` has it ignored. A closing terminal can send it twice."""
        number = getattr(signal, "SIGHUP", None)
        with super().capture_signals(), ExitStack() as stack:
            on_main_thread = threading.current_thread() is threading.main_thread()
            if number and on_main_thread and signal.getsignal(number) != signal.SIG_IGN:
                before = signal.signal(number, lambda *_: setattr(self, "should_exit", True))
                stack.callback(signal.signal, number, before)
            yield

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Ctrl-C is the normal way to stop, so it is not raised again as uvicorn would."""
        self.should_exit = True
        # A second one ends the process at once. Its episodes are as resumable as any killed one.
        signal.signal(sig, signal.SIG_DFL)

    def _cut_off(self) -> None:
        """A client that does not read would keep its connection, and the server, for ever."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()
