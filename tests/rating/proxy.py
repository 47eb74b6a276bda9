"""A reverse proxy on loopback. Like most, it rewrites Host and adds X-Forwarded headers."""

import socket
import socketserver
import threading
from contextlib import suppress
from urllib.parse import urlsplit

BAD_GATEWAY = b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 4\r\nConnection: close\r\n\r\ndown"


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        # The URL of the test's own server, or None while that is down.
        self.upstream = None
        # What becomes of a label: None, "refuse" it, or deliver it and "lose the reply".
        self.label_fault = None
        self.heads = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def labels_seen(self):
        return sum("/label " in head[0] for head in self.heads)


class _Relay(socketserver.StreamRequestHandler):
    def handle(self):
        with suppress(OSError):
            head = []
            while line := self.rfile.readline().decode("latin-1").strip():
                head.append(line)
            if head:
                self._relay(head)

    def _relay(self, head):
        proxy = self.server
        headers = {k.lower(): v for k, _, v in (line.partition(": ") for line in head[1:])}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        upstream, fault = proxy.upstream, "/label " in head[0] and proxy.label_fault
        proxy.heads.append(head)
        if upstream is None or fault == "refuse":
            self.wfile.write(BAD_GATEWAY)
            return
        there = urlsplit(upstream)
        headers |= {"x-forwarded-for": "127.0.0.1", "x-forwarded-host": headers["host"]}
        headers |= {"host": there.netloc} | (
            {} if "upgrade" in headers else {"connection": "close"}
        )
        lines = [head[0], *(f"{name}: {value}" for name, value in headers.items()), "", ""]
        with socket.create_connection((there.hostname, there.port)) as server:
            server.sendall("\r\n".join(lines).encode("latin-1") + body)
            while data := server.recv(65536):
                if not fault:
                    self.wfile.write(data)
        if fault:
            self.wfile.write(BAD_GATEWAY)
