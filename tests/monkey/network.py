"""The network between one browser and the test's server: a TCP relay on loopback that can fail."""

import select
import socket
import socketserver
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

SLOW_SECONDS = 0.6


@dataclass
class Post:
    """A request that reached the server, and the status that reached the browser, if any did."""

    sent: bytes
    status: int | None = None

    @property
    def body(self):
        return self.sent.partition(b"\r\n\r\n")[2].decode()


class Network(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.url, self.port = f"http://127.0.0.1:{self.server_address[1]}", port
        self.is_cut = False
        # Whether a page's polls for its parts go unanswered, so that it falls behind.
        self.is_stale = False
        # What befalls the next POST: "slow", "lose the reply", or "lose the reply and cut".
        self.fault = None
        self.posts = []
        # The connections that have a POST under way.
        self.busy = set()
        self.connections = set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.cut()
        self.shutdown()
        self.server_close()

    def cut(self):
        self.is_cut = True
        for connection in self.connections.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def mend(self):
        self.is_cut, self.is_stale, self.fault = False, False, None


class _Relay(socketserver.BaseRequestHandler):
    """A browser sends one request at a time, so each begins a chunk, and so does its answer."""

    def handle(self):
        network, browser = self.server, self.request
        self._post, self._fault, self._is_static = None, None, False
        network.connections.add(browser)
        with suppress(OSError), socket.create_connection(("127.0.0.1", network.port)) as server:
            for end in (browser, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while not network.is_cut:
                source = select.select([browser, server], [], [])[0][0]
                if not (data := source.recv(2**18)):
                    break
                if source is browser:
                    server.sendall(self._up(data))
                else:
                    browser.sendall(self._down(data))
        network.connections.discard(browser)
        network.busy.discard(self)

    def _up(self, data):
        network = self.server
        while network.is_stale and data.startswith(b"GET /parts/") and not network.is_cut:
            time.sleep(0.02)
        self._is_static = data.startswith(b"GET /static/")
        if data.startswith(b"POST "):
            network.busy.add(self)
            self._post, self._fault, network.fault = Post(b""), network.fault, None
            time.sleep(SLOW_SECONDS if self._fault == "slow" else 0)
            network.posts.append(self._post)
        if self._post:
            self._post.sent += data
        return data

    def _down(self, data):
        if self._post:
            if self._fault == "lose the reply and cut":
                self.server.cut()
            if self._fault not in (None, "slow"):
                raise ConnectionResetError
            self._post.status, self._post = int(data.split()[1]), None
            self.server.busy.discard(self)
        if self._is_static:
            # Saves each reload a hundred requests.
            return data.replace(b"private, no-cache", b"private, max-age=3600", 1)
        return data
