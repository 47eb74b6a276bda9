"""`agentworld serve` as a process that comes back on the same port, with a mock model on offer."""

import time
from contextlib import ExitStack, contextmanager

import httpx

from app.store import Store
from engine.teams.parsing import parse_team
from tests.browser.replaying import play
from tests.cli.forking import LITELLM
from tests.databases import migrated
from tests.faults.server import ConfinedProcess
from tests.loopback import Loopback, calls
from tests.postgres import free_port
from tests.serving import PATIENCE, wait_until
from tests.sweeps.sweeping import CENT, model, task_file

TOKEN = "the-owners-own-token"


class Site:
    """It offers the team `mock`, whose calls cost a cent each, and the tasks `walk` and `long`."""

    def __init__(self, folder, stack):
        self.port, self.kills = free_port(), 0
        # Long enough for a press or a kill to meet a call in flight.
        self.call_seconds = 0.05
        self._database = migrated(f"sqlite:///{folder / 'site.db'}")
        self.store = stack.enter_context(Store.open(self._database))
        self.mock = stack.enter_context(Loopback(self._answer))
        model(folder, self.mock, price=CENT)
        self._offers = ["--team", folder / "mock.team.yaml", "--task", task_file(folder)]
        self._offers += ["--task", task_file(folder, "long", rounds=1000)]
        # An episode for raters to label.
        play(self.store, parse_team("scripted"))
        # The owner's own program, on a network that never fails.
        self.http = stack.enter_context(
            httpx.Client(
                base_url=f"http://127.0.0.1:{self.port}",
                headers={"authorization": f"Bearer {TOKEN}", "connection": "close"},
                timeout=PATIENCE,
                trust_env=False,
            )
        )
        self._running = stack.enter_context(ExitStack())
        self.start()

    def start(self):
        command = ["serve", "--port", self.port, "--no-browser", *self._offers]
        env = {"AGENTWORLD_TOKEN": TOKEN, "OPENAI_API_KEY": "mock-key-for-tests"}
        process = ConfinedProcess(self._database, self.mock, *command, preload=LITELLM, **env)
        self._process = self._running.enter_context(process)
        wait_until(lambda: "Ctrl-C" in process.said or process.status is not None)
        assert process.status is None, process.said

    def kill(self):
        self._running.close()
        self.kills += 1
        self.check_terminal()

    def check_terminal(self):
        assert "Traceback" not in self._process.said, self._process.said

    def get(self, path):
        return self.http.get(f"/api/{path}").raise_for_status().json()

    def post(self, path, **body):
        return self.http.post(f"/api/{path}", json=body).raise_for_status().json()

    def stop_episodes(self):
        for info in self.store.episodes(status="running"):
            self.http.post(f"/api/episodes/{info.id}/control", json={"command": "stop"})
        wait_until(lambda: not self.store.episodes(status="running"))

    def _answer(self, request):
        time.sleep(self.call_seconds)
        return calls("sleep")


@contextmanager
def running_site(folder):
    with ExitStack() as stack:
        site = Site(folder, stack)
        yield site
        site.check_terminal()
