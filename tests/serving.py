"""Serves the real application with real uvicorn, on a free loopback port, in a thread."""

import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import httpx
from fastapi import FastAPI

from app.store import Store
from app.web.application import create_app
from app.web.background.launcher import Launcher
from app.web.serve import Server, listen, local_url
from tests.databases import migrated

PATIENCE = 60


@dataclass
class Served:
    url: str
    store: Store
    database: str
    app: FastAPI
    # Has the server as its base URL, and no token.
    http: httpx.Client
    server: Server

    def socket_url(self, episode, query=""):
        return f"ws{self.url.removeprefix('http')}/ws/episodes/{episode}?{query}"

    def start(self, task="magic-staff", **request):
        """Starts an episode through the API, and gives its id."""
        response = self.http.post("/api/episodes", json={"task": task, **request})
        assert response.status_code == 201, response.text
        return response.json()["id"]

    def control(self, episode, command):
        response = self.http.post(f"/api/episodes/{episode}/control", json={"command": command})
        assert response.status_code == 202, response.text

    def stepped_to_end(self, episode):
        """Plays out an episode whose pace is too slow for it ever to end ahead of the test."""
        url = f"/api/episodes/{episode}/control"
        wait_until(lambda: self.http.post(url, json={"command": "step"}).status_code == 409)
        return self.store.episode(episode)

    def ended(self, episode):
        """Waits until the episode no longer runs, and gives its EpisodeInfo."""
        wait_until(lambda: self.store.episode(episode).status != "running")
        return self.store.episode(episode)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "What the test waits for did not happen."
        time.sleep(0.02)
    return result


@cache
def _routes():
    """FastAPI prepares its routes anew for each application. They hold no state of a server."""
    return create_app(None).router.routes


@contextmanager
def serving(database=None, *, access=None, welcome=False, port=0, **launcher_options):
    """`database` is a URL, or None for a temporary one. `Launcher` takes the other options."""
    with ExitStack() as stack:
        if database is None:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            database = migrated(f"sqlite:///{Path(folder) / 'served.db'}")
        store = stack.enter_context(Store.open(database))
        listener = stack.enter_context(listen("127.0.0.1", port))
        url = local_url(listener)
        app = create_app(store, access, Launcher(store, **launcher_options), welcome=welcome)
        app.router.routes = _routes()
        ready = threading.Event()
        server = Server(app, ready.set)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            wait_until(lambda: ready.is_set() or not thread.is_alive())
            assert ready.is_set(), "The server did not start."
            with httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False) as http:
                yield Served(url, store, database, app, http, server)
        finally:
            server.should_exit = True
            thread.join(PATIENCE)
            assert not thread.is_alive(), "The server did not stop."
