"""A rater's link, through a proxy, against `agentworld serve --public-url` and all its routes."""

import os
import re
import signal
import subprocess
import sys
from types import SimpleNamespace

import httpx
import pytest
from fastapi.routing import iter_route_contexts
from sqlalchemy.exc import OperationalError
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from app import studies
from app.store import Store
from app.web.application import create_app
from tests.cli.forking import WEB, Forked
from tests.databases import migrated
from tests.rating.marked import (
    HIDDEN_KEYS,
    import_marked,
    keys_in,
    marked_record,
    marks_in,
    store_mock_verdicts,
    store_record,
)
from tests.rating.proxy import Proxy
from tests.serving import PATIENCE, serving
from tests.studies.studying import create, rater

OWNER = "the-owners-own-token"
SERVE = [sys.executable, "-c", "from app.cli import main; main()", "serve", "--no-browser"]
RUN = {"task": "magic-staff", "team": "scripted"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    database = migrated(f"sqlite:///{folder / 'site.db'}")
    with Store.open(database) as store, Proxy() as proxy:
        record = marked_record()
        episodes = (*(store_record(store, record) for _ in "ab"), import_marked(store, folder))
        study = create(store, "secret-study", episodes=episodes, size=9, checks=2, hold_out=0.5)
        for episode in episodes:
            store_mock_verdicts(store, episode, study.guideline)
        other = rater(store, study, "secret-second")
        while item := studies.next_item(store, other):
            studies.save_label(store, other, item.position, "no", "SECRET-NOTE")
        token, revoked = (studies.invite(store, study, name) for name in ("first", "third"))
        studies.revoke(store, study, "third")
        server = Forked(
            [*SERVE, "--port", "0", "--public-url", proxy.url],
            preload=WEB,
            env=os.environ | {"AGENTWORLD_DB": database, "AGENTWORLD_TOKEN": OWNER},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        http = httpx.Client(base_url=proxy.url, timeout=PATIENCE, trust_env=False)
        with server, http:
            try:
                said = next(line for line in server.stdout if line.startswith("On this machine"))
                proxy.upstream = re.search(r"http://[\d.:]+", said)[0]
                yield SimpleNamespace(**locals())
                server.send_signal(signal.SIGTERM)
                log = server.communicate(timeout=PATIENCE)[0]
                assert token not in log and revoked not in log and "Traceback" not in log
            finally:
                server.kill()


def assert_blind(site, response):
    text = f"{response.headers} {response.text}"
    assert marks_in(text) == [], response.url
    assert not any(episode in text for episode in site.episodes), response.url
    assert "set-cookie" not in response.headers


def test_the_owner_can_see_every_mark(site):
    """Or their absence below would show nothing."""
    paths = [f"/api/episodes/{id_}/{p}" for id_ in site.episodes for p in ("events", "analysis")]
    paths.append("/api/studies/secret-study/labels")
    owner = {"authorization": f"Bearer {OWNER}"}
    seen = "".join(site.http.get(path, headers=owner).text for path in paths)
    for mark in ("SECRET-NOTE", "mock judge's reason", "SECRET-MODEL", "PRIVATE-THOUGHT", "gemini"):
        assert mark in seen


def test_a_whole_queue_is_blind_and_its_items_look_alike(site):
    link, shapes, digests = f"/annotate/{site.token}", set(), set()
    ours = {"origin": site.proxy.url, "sec-fetch-site": "same-origin"}
    page = site.http.get(link)
    assert page.status_code == 200 and 'href="/static/' in page.text
    assert all(to.startswith("/static/") for to in re.findall('(?:href|src)="(.*?)"', page.text))
    assert page.headers["referrer-policy"] == "no-referrer"
    assert page.headers["cache-control"] == "no-store"
    assert_blind(site, page)

    while item := (taken := site.http.post(f"{link}/next", headers=ours)).json()["item"]:
        at = f"{link}/items/{item['position']}"
        assert (item["answer"], item["note"]) == (None, "")
        ahead = f"{link}/items/{item['position'] + 1}"
        refused = [site.http.get(ahead), site.http.get(f"{ahead}/episode")]
        refused.append(site.http.post(f"{ahead}/label", json={"answer": "yes"}))
        assert [response.status_code for response in refused] == [404] * 3
        episode = site.http.get(f"{at}/episode")
        assert keys_in(episode.json()) & HIDDEN_KEYS == set()
        saved = site.http.post(f"{at}/label", json={"answer": "yes"}, headers=ours)
        assert saved.json()["item"]["answer"] == "yes"
        for response in (taken, episode, saved, site.http.get(at), *refused):
            assert_blind(site, response)
        shapes.add(frozenset(keys_in([taken.json(), saved.json()])))
        digests.add(item["episode"])
    assert taken.json()["progress"]["done"] == 11
    assert len(shapes) == 1 and len(digests) == 2


def test_the_token_opens_nothing_else_wherever_it_is_put(site):
    token, cookie = site.token, f"agentworld_owner_{site.proxy.upstream.rpartition(':')[2]}"
    # Each is a query and headers.
    places = [
        ("", {"authorization": f"Bearer {token}"}),
        (f"?token={token}", {}),
        ("", {"cookie": f"{cookie}={token}; token={token}"}),
        (f"?from=/annotate/{token}", {"referer": f"{site.proxy.url}/annotate/{token}"}),
    ]
    real = {"episode": site.episodes[0], "id_": site.episodes[0], "name": "secret-study"}
    real |= {"token": token, "task": "magic-staff"}

    def filled(path, values):
        return re.sub(r"{(\w+)[^}]*}", lambda name: values(name[1]), path)

    routes = list(iter_route_contexts(create_app(site.store).routes))
    assert {"/api/episodes", "/ws/episodes/{episode}", "/studies/{name}/ties"} <= {
        route.path for route in routes
    }
    for route in routes:
        path = filled(route.path, lambda name: real.get(name, "1"))
        tries = [(path + query, headers) for query, headers in places]
        tries += [(filled(route.path, lambda _: token), {}), (f"/annotate/{token}{path}", {})]
        for url, headers in tries:
            if "WebSocket" in type(route.original_route).__name__:
                address = f"ws{site.proxy.url.removeprefix('http')}{url}"
                with pytest.raises(InvalidStatus) as refusal:
                    connect(address, additional_headers=headers, proxy=None).close()
                assert refusal.value.response.status_code == 401
                continue
            for method in route.methods or ["GET"]:
                body = None if method in ("GET", "HEAD") else RUN
                response = site.http.request(method, url, headers=headers, json=body)
                assert_blind(site, response)
                if url.startswith("/annotate"):
                    assert response.status_code < 500
                elif url.startswith(("/seats/", "/api/seats/")):
                    # These take a seat's token, and a rater's is none.
                    assert response.status_code == 404, (method, url)
                elif route.path not in ("/healthz", "/static"):
                    assert response.status_code == 401, (method, url)
    assert site.store.count_episodes() == len(site.episodes)


def test_a_wrong_and_a_revoked_link_get_the_same_plain_page(site):
    ends = (site.revoked, "0" * 48, site.token[:-1], f"{site.token}/x", "", OWNER, "%00%ff")
    pages = [site.http.get(f"/annotate/{end}", headers={"accept": "text/html"}) for end in ends]
    assert {(page.status_code, page.text) for page in pages} == {(404, pages[0].text)}
    assert "ask whoever sent it" in pages[0].text and "<a " not in pages[0].text
    for route in iter_route_contexts(create_app(site.store).routes):
        if route.path.startswith("/annotate/{token}/") and not route.path.endswith("/"):
            path = route.path.format(token=site.revoked, position=1)
            response = site.http.request(min(route.methods), path, json={"answer": "yes"})
            assert response.json()["code"] == "link", path


@pytest.mark.parametrize(
    "body",
    [{"answer": "maybe"}, {"answer": "no", "note": "x" * 2001}, {"answer": "no", "rater": 1}, []],
)
def test_a_bad_label_is_refused(site, body):
    site.http.post(f"/annotate/{site.token}/next")
    response = site.http.post(f"/annotate/{site.token}/items/1/label", json=body)
    assert (response.status_code, response.json()["code"]) == (400, "input")


def test_a_failure_of_the_server_tells_the_rater_nothing(monkeypatch, caplog):
    def fail(*_):
        raise OperationalError("SECRET statement", None, OSError("SECRET path"))

    monkeypatch.setattr(studies, "rater_by_token", fail)
    with serving() as served:
        answers = [served.http.get("/annotate/a-token"), served.http.post("/annotate/a-token/next")]
    assert [(a.status_code, marks_in(a.text)) for a in answers] == [(503, [])] * 2
    logged = [record for record in caplog.records if record.name.startswith("app.")]
    assert len(logged) == 2 and all("a-token" not in record.getMessage() for record in logged)
