"""A server that is shared as docs/server.md says: with a public URL, behind nginx with TLS."""

import ssl
from contextlib import ExitStack, contextmanager

import httpx
from websockets.sync.client import connect

from app.web.security import Access
from tests.databases import migrated
from tests.postgres import free_port
from tests.proxies import nginx_with_tls
from tests.serving import serving

OWNER = {"authorization": "Bearer the-owners-own-token"}
# nginx's `proxy_read_timeout`, which the documented set-up leaves as it is.
NGINX_TIMEOUT = 60


class SharedServer:
    """Every client here checks the certificate. `served.http` is the owner's, through nginx."""

    def __init__(self, folder, stack):
        self._port, self._database = free_port(), migrated(f"sqlite:///{folder / 'shared.db'}")
        self.url = stack.enter_context(nginx_with_tls(f"http://127.0.0.1:{self._port}", folder))
        self.certificate, self.error_log = folder / "cert.pem", folder / "error.log"
        self.access = Access(OWNER["authorization"].split()[1], self.url)
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._tls.load_verify_locations(self.certificate)
        self.guest = stack.enter_context(self.client())
        self._running = stack.enter_context(ExitStack())
        self.start()

    def start(self):
        enter = self._running.enter_context
        self.served = enter(serving(self._database, access=self.access, port=self._port))
        self.served.http = enter(self.client(headers=OWNER))

    def stop(self):
        self._running.close()

    def client(self, **options):
        options |= {"verify": self._tls, "trust_env": False, "timeout": 2 * NGINX_TIMEOUT}
        return httpx.Client(base_url=self.url, **options)

    def watch(self, episode, headers=OWNER):
        """Like a browser, the client sends no pings of its own."""
        address = f"{self.url.replace('https', 'wss')}/ws/episodes/{episode}"
        options = {"ssl": self._tls, "proxy": None, "ping_interval": None, "max_size": None}
        return connect(address, additional_headers=headers, **options)


@contextmanager
def shared_server(folder):
    with ExitStack() as stack:
        yield SharedServer(folder, stack)
