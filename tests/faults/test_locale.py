"""The browser's tests show chat literally. A server whose locale is not UTF-8 sends the same."""

import httpx

from app import studies
from app.store import Store
from tests.databases import migrated
from tests.exchange.files import LITERAL
from tests.faults.server import ServerProcess
from tests.loopback import Loopback, calls, in_turn
from tests.serving import PATIENCE, serving
from tests.store.episodes import run, spec_of
from tests.studies.studying import create

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def test_a_server_in_an_ascii_locale_sends_the_same_chat(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "mock-key-for-tests")
    url = migrated(f"sqlite:///{tmp_path / 'a.db'}")
    with Store.open(url) as store, Loopback(in_turn(calls("chat", {"message": LITERAL}))) as model:
        played = run(store, spec_of("openai/mock", api_base=model.url, rounds=1))
        episode = f"/api/episodes/{played.id}"
        study = create(store, statuses=("failed",))
        link = f"/annotate/{studies.invite(store, study, 'mock', 'model')}"
    with (
        Loopback(in_turn()) as mock,
        ServerProcess(url, mock, **ASCII) as server,
        serving(url) as usual,
        httpx.Client(base_url=server.ready(), trust_env=False, timeout=PATIENCE) as http,
    ):
        item = http.post(f"{link}/next").json()["item"]
        for path in (
            f"{episode}/events",
            f"{episode}/replay/events",
            f"{link}/items/{item['position']}/episode",
            *(f"{episode}/export?format={name}" for name in ("jsonl", "html", "graphml")),
        ):
            sent = http.get(path).raise_for_status().content
            # The HTML file holds its events packed.
            assert "木材🪵".encode() in sent or path.endswith("html"), path
            assert sent == usual.http.get(path).content, path
