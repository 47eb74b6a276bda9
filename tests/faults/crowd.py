"""Four programs that use a server at once, and note all that it acknowledges or shows."""

import json
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from operator import sub
from urllib.parse import urlsplit

import httpx
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from app import studies
from app.episodes import verify_episode
from app.tidying import ItemFilter, list_items
from engine import events as ev
from tests.serving import PATIENCE, wait_until
from tests.store.episodes import hashes, of_kind, run, spec_of, unbroken
from tests.studies.studying import create

NOISY = "scripted:noise=0.3"


class Rater:
    """Answers by rule, as a model rater, and revises its last answer when nothing is left."""

    def __init__(self, store):
        run(store, spec_of("scripted", rounds=None))
        self._study = create(store, size=20)
        self._link = f"/annotate/{studies.invite(store, self._study, 'mock', 'model')}"
        self.acknowledged, self._position = [], None

    def step(self, http):
        number = len(self.acknowledged) + 1
        if self._position is None:
            found = http.post(f"{self._link}/next").json()
            self._position = found["item"]["position"] if found["item"] else found["last"]
        # Until it is acknowledged, the same label is sent again.
        label = {"answer": "yes", "note": f"label {number}", "key": str(number), "sequence": number}
        http.post(f"{self._link}/items/{self._position}/label", json=label)
        self.acknowledged.append(label["note"])
        self._position = None

    def check(self, store):
        stored = Counter(
            row["note"] for row in studies.label_rows(store, self._study, history=True)
        )
        assert not [note for note in self.acknowledged if stored[note] != 1]


class Seat:
    """Plays the mage from outside, with a numbered message each turn."""

    def __init__(self):
        self.acknowledged, self._episode, self._path = [], None, None

    def step(self, http):
        if self._episode is None:
            start = {"task": "magic-staff", "team": "idle", "remote": ["mage"], "deadline": 0}
            self._episode = http.post("/api/episodes", json=start).json()["id"]
        if self._path is None:
            link = http.post(f"/api/episodes/{self._episode}/seats/mage/link").json()["link"]
            self._path = f"/api{urlsplit(link).path}/turn"
        view = http.get(self._path, params={"wait": 0.2}).json()
        if view["state"] == "over":
            self._episode = self._path = None
        elif view["state"] == "stopped":
            http.post(f"/api/episodes/{self._episode}/resume")
        elif view["state"] == "your_turn":
            round_, message = view["observation"]["round"], f"call {len(self.acknowledged)}"
            http.post(
                self._path, json={"round": round_, "tool": "chat", "args": {"message": message}}
            )
            self.acknowledged.append((self._episode, round_, message))

    def check(self, store):
        """The last call may still wait to be played, so the seat must have gone on since."""
        played = Counter(
            (id_, action.round, action.args.get("message"))
            for id_ in {id_ for id_, _, _ in self.acknowledged}
            for action in of_kind(store.log(id_), ev.Action)
        )
        assert not [call for call in self.acknowledged[:-1] if played[call] != 1]


class Watcher:
    """Starts scripted episodes, follows them on the socket, and resumes those that stop."""

    def __init__(self):
        self.acknowledged, self._seeds, self._episode, self._seq = [], {}, None, 0

    def step(self, http):
        if self._episode is None:
            start = {"task": "magic-staff", "team": NOISY, "seed": len(self._seeds), "pace": 0.02}
            self._episode, self._seq = http.post("/api/episodes", json=start).json()["id"], 0
            self._seeds[self._episode] = start["seed"]
        info = http.get(f"/api/episodes/{self._episode}").json()
        if info["status"] in ("stopped", "error"):
            http.post(f"/api/episodes/{self._episode}/resume")
        elif info["status"] != "running" and info["last_seq"] == self._seq:
            self._episode = None
            return
        address = f"ws://{http.base_url.netloc.decode()}/ws/episodes/{self._episode}"
        options = {"max_size": None, "proxy": None, "open_timeout": PATIENCE}
        with connect(f"{address}?after={self._seq}", **options) as socket:
            for _ in range(10):
                is_due = self._seq < info["last_seq"]
                for event in json.loads(socket.recv(PATIENCE if is_due else 0.5)):
                    self._seq += 1
                    self.acknowledged.append((self._episode, self._seq, event))

    def check(self, store):
        stored = cache(lambda id_: dict(store.read(id_)))
        for id_, seq, event in self.acknowledged:
            assert json.loads(stored(id_)[seq]) == event
        for id_, seed in self._seeds.items():
            found = hashes(store.log(id_))
            assert found == hashes(unbroken(spec_of(NOISY, seed=seed, rounds=None)))[: len(found)]


class Tidier:
    """Names, archives and restores episodes of its own, and deletes every other one."""

    def __init__(self):
        self.acknowledged, self._episode = [], None
        # By episode: its last acknowledged name and state, or None once it is deleted.
        self._expected = {}

    def step(self, http):
        if self._episode is None:
            start = {"task": "magic-staff", "team": "idle", "condition": "rounds=1", "pace": 0}
            self._episode = http.post("/api/episodes", json=start).json()["id"]
        number, ids = len(self.acknowledged), {"ids": [self._episode]}
        # What is sent and not answered may have been done or not.
        self._expected.pop(self._episode, None)
        if number % 6 == 5:
            episode, self._episode = self._episode, None
            plan = http.post("/api/items/delete/preview", json=ids).json()
            if plan["refusals"]:
                return
            http.post("/api/items/delete", json=ids | {"confirm": plan["confirm"]})
            self._expected[episode] = None
        else:
            wanted = {"name": f"change {number}", "archived": number % 4 < 2}
            http.post("/api/items/change", json=ids | wanted)
            self._expected[self._episode] = wanted
            if number % 6 == 2:
                self._episode = None
        self.acknowledged.append(number)

    def check(self, store):
        stored = list_items(store, "episode", ItemFilter(archived="include")).details
        for id_, wanted in self._expected.items():
            found = stored.get(id_)
            assert (found and {"name": found.name, "archived": found.archived}) == wanted


class Crowd:
    def __init__(self, store):
        self._store, self.members = store, (Rater(store), Seat(), Watcher(), Tidier())
        # By status and text.
        self.refusals = set()
        # Those that have got further wait for the others, which then have the server's time.
        self._waiting = []

    @property
    def counts(self):
        return [len(member.acknowledged) for member in self.members]

    def __str__(self):
        kinds = "labels", "remote actions", "shown events", "changes and deletions of items"
        return ", ".join(f"{n:,} {kind}" for n, kind in zip(self.counts, kinds, strict=True))

    @contextmanager
    def using(self, url):
        leaving = threading.Event()
        with ThreadPoolExecutor() as pool:
            working = [pool.submit(self._work, one, url, leaving) for one in self.members]
            try:
                yield
            finally:
                leaving.set()
        for one in working:
            one.result()

    def _work(self, member, url, leaving):
        options = {"timeout": PATIENCE, "trust_env": False}
        with httpx.Client(base_url=url, event_hooks={"response": [self._note]}, **options) as http:
            while not leaving.wait(0.02):
                with suppress(httpx.HTTPError, WebSocketException, OSError):
                    if member not in self._waiting:
                        member.step(http)

    def _note(self, response):
        if response.is_error:
            self.refusals.add((response.status_code, response.read().decode()))
            response.raise_for_status()

    def goes_on(self):
        """Waits until each has got further."""
        before = self.counts

        def all_have():
            gains = zip(self.members, map(sub, self.counts, before), strict=True)
            self._waiting = [member for member, gain in gains if gain > 1]
            return len(self._waiting) == len(self.members)

        try:
            wait_until(all_have)
        except AssertionError as error:
            error.add_note(f"From {before} to {self.counts}. Refused: {self.refusals}")
            raise
        finally:
            self._waiting = []

    def check(self):
        for member in self.members:
            member.check(self._store)
        for info in self._store.episodes():
            assert (found := verify_episode(self._store, info)).matches, found
        assert 500 not in dict(self.refusals)
