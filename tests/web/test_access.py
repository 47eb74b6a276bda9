"""Every request goes to this test's own server. Other sites' names appear only in headers."""

import logging

import httpx
import pytest
from websockets.exceptions import InvalidStatus

from app.replay.assets import STATIC_DIR
from app.web.security import Access
from engine.errors import InputError
from tests.serving import serving
from tests.web.watching import read_to_close, watch

TOKEN = "a-token-for-tests+/=&"
PUBLIC = "https://sandbox.example"
OWNER = {"authorization": f"Bearer {TOKEN}"}
START = {"task": "magic-staff", "team": "idle", "max_rounds": 1}


@pytest.fixture(scope="module")
def locked_server():
    with serving(access=Access(TOKEN, PUBLIC)) as server:
        yield server


@pytest.fixture
def locked(locked_server):
    locked_server.http.cookies.clear()
    return locked_server


def socket_status(served, **options):
    try:
        with watch(served, "nothing", **options) as socket:
            assert read_to_close(socket)[1].code == 4404
    except InvalidStatus as refused:
        return refused.response.status_code
    return 101


@pytest.mark.parametrize("name", ["localhost", "LOCALHOST", "127.0.0.1", "[::1]"])
def test_the_owners_account_needs_no_login_on_loopback(shared, name):
    host = f"{name}:{shared.url.rpartition(':')[2]}"
    assert shared.http.get("/api/episodes", headers={"host": host}).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "rebound.example"},
        {"host": "rebound.example:PORT"},
        {"host": "localhost:9"},
        {"host": "localhost.rebound.example"},
        {"host": "127.0.0.1.rebound.example:80"},
        {"host": "localhost@rebound.example"},
        {"host": "0.0.0.0"},
        {"host": "[::1"},
        {"host": ""},
        {"x-forwarded-for": "192.0.2.1"},
        {"forwarded": "for=192.0.2.1"},
    ],
    ids=str,
)
def test_other_names_ports_and_proxies_need_the_token(shared, headers):
    headers = {k: v.replace("PORT", shared.url.rpartition(":")[2]) for k, v in headers.items()}
    for path in ("/", "/api/episodes"):
        response = shared.http.get(path, headers=headers)
        assert response.status_code == 401 and "needs its owner token" in response.text
    owner = {"authorization": f"Bearer {shared.app.state.access.token}"}
    assert shared.http.get("/api/episodes", headers=headers | owner).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ],
    ids=str,
)
def test_another_sites_page_cannot_write_or_open_sockets(shared, locked, headers):
    for server, sent in ((shared, headers), (locked, headers | OWNER)):
        before = server.store.count_episodes()
        assert server.http.post("/api/episodes", json=START, headers=sent).status_code == 403
        assert socket_status(server, additional_headers=sent) == 403
        assert server.store.count_episodes() == before
        assert server.http.get("/", headers=sent).status_code == 200


def test_our_own_page_can(shared, locked):
    ours = {"origin": shared.url, "sec-fetch-site": "same-origin"}
    assert shared.http.post("/api/episodes", json=START, headers=ours).status_code == 201
    assert socket_status(shared, additional_headers=ours) == 101
    # A proxy may rewrite Host, but not Origin.
    assert socket_status(locked, additional_headers=OWNER | {"origin": PUBLIC}) == 101


def test_every_route_needs_the_token_even_from_loopback(locked):
    paths = locked.app.openapi()["paths"]
    asks = [(method, path) for path in paths for method in paths[path] if path != "/healthz"]
    # These take a seat's token in place of the owner's.
    for_seats = [ask for ask in asks if ask[1].startswith("/api/seats/{token}/")]
    assert {locked.http.request(*ask).status_code for ask in for_seats} == {404}
    asks = [ask for ask in asks if ask not in for_seats]
    pages = ["/", "/tasks", "/episodes/x/live", "/api/openapi.json", "/later", "/static"]
    asks += [("get", path) for path in (*pages, "/healthz/x", "/staticx/a")]
    asks += [("post", "/healthz"), ("post", "/static/a"), ("options", "/api/tasks")]
    assert len(asks) > 18
    for method, path in asks:
        response = locked.http.request(method, path)
        assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer"), path
    assert socket_status(locked) == 401


@pytest.mark.parametrize(
    "headers",
    [
        {"authorization": "Bearer"},
        {"authorization": f"Bearer {TOKEN[:-1]}"},
        {"authorization": f"Basic {TOKEN}"},
        {"authorization": "Bearer é".encode("latin-1")},
        {"cookie": "agentworld_owner_PORT="},
        {"cookie": "agentworld_owner_PORT=wrong"},
    ],
    ids=str,
)
def test_a_wrong_token_is_refused(locked, headers):
    if "cookie" in headers:
        headers = {"cookie": headers["cookie"].replace("PORT", locked.url.rpartition(":")[2])}
    assert locked.http.get("/api/tasks", headers=headers).status_code == 401
    assert locked.http.get("/", params={"token": "wrong木"}).status_code == 401


def test_health_and_static_files_stay_open_and_lead_nowhere_else(locked):
    file = next(STATIC_DIR.rglob("*.css")).relative_to(STATIC_DIR)
    assert locked.http.get("/healthz").json() == {"status": "ok"}
    assert locked.http.head("/healthz").status_code == 200
    assert locked.http.get(f"/static/{file}").status_code == 200
    for path in ("%2e%2e/api/tasks", "%2e%2e/web/access.py", "%00", "x" * 5000):
        assert locked.http.get(f"/static/{path}").status_code == 404


def test_the_link_trades_the_token_for_a_cookie(locked, caplog, capfd):
    caplog.set_level(logging.WARNING)
    response = locked.http.get(Access(TOKEN).link(locked.url, "/api/episodes") + "&limit=1")
    assert (response.status_code, response.headers["location"]) == (303, "/api/episodes?limit=1")
    cookie = response.headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie
    assert "a-token" not in cookie and "Secure" not in cookie
    assert locked.http.get("/api/episodes").status_code == 200
    assert socket_status(locked, additional_headers={"cookie": cookie.partition(";")[0]}) == 101
    assert "a-token" not in caplog.text + "".join(capfd.readouterr()) + repr(Access(TOKEN))


def test_the_owners_own_browser_gets_no_cookie_for_other_servers_to_read():
    with serving(access=Access(TOKEN)) as served:
        response = served.http.get("/", params={"token": TOKEN})
    assert (response.status_code, response.headers["location"]) == (303, "/")
    assert "set-cookie" not in response.headers


def test_the_cookie_is_secure_at_an_https_address(locked):
    response = locked.http.get("/", params={"token": TOKEN}, headers={"host": "sandbox.example"})
    assert "Secure" in response.headers["set-cookie"]


@pytest.mark.parametrize("path", ["//other.example/x", "/%5Cother.example", "/%2F%2Fother.example"])
def test_the_redirect_stays_on_our_site(locked, path):
    response = locked.http.get(httpx.URL(locked.url + path), params={"token": TOKEN})
    location = response.headers["location"]
    assert location[0] == "/" and location[1] not in "/\\"


def test_every_answer_carries_the_policy(shared, locked, monkeypatch):
    monkeypatch.setattr(shared.store, "count_episodes", lambda *args: 1 / 0)
    answers = [
        shared.http.get("/tasks"),
        shared.http.get("/nothing"),
        locked.http.get("/"),
        shared.http.post("/api/episodes", content=b"x" * 100_000),
        shared.http.get("/api/episodes", headers={"connection": "close"}),
    ]
    assert [answer.status_code for answer in answers] == [200, 404, 401, 413, 500]
    for answer in answers:
        policy = answer.headers["content-security-policy"]
        assert "default-src 'self';" in policy and "frame-ancestors 'none'" in policy
        assert "script-src" not in policy and "http" not in policy
        assert answer.headers["x-content-type-options"] == "nosniff"
        assert answer.headers["referrer-policy"] == "same-origin"
        assert "access-control-allow-origin" not in answer.headers


def test_which_addresses_need_a_token(monkeypatch):
    monkeypatch.delenv("AGENTWORLD_TOKEN", raising=False)
    local = [Access.of(host) for host in ("127.0.0.1", "localhost", "::1")]
    public = [Access.of(host) for host in ("0.0.0.0", "::", "", "192.0.2.1", "a.example")]
    public.append(Access.of("127.0.0.1", PUBLIC))
    assert [access.trusts_own_account for access in local + public] == [True] * 3 + [False] * 6
    tokens = [access.token for access in local + public]
    assert len(set(tokens)) == 9 and all(len(token) >= 32 for token in tokens)
    monkeypatch.setenv("AGENTWORLD_TOKEN", TOKEN)
    assert Access.of("0.0.0.0").token == TOKEN
    monkeypatch.setenv("AGENTWORLD_TOKEN", "short")
    with pytest.raises(InputError, match="AGENTWORLD_TOKEN must be 16"):
        Access.of("0.0.0.0")


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("HTTPS://Sandbox.Example:443/", PUBLIC),
        ("http://[::1]:81", "http://[::1]:81"),
        *[(url, None) for url in ("", "a.example", "ftp://a.example", "https://", "http://[")],
        *[(f"https://{rest}", None) for rest in ("a/b", "a?b", "u:p@a", "a:0", "a:70000", "a b")],
    ],
)
def test_the_public_url(url, origin):
    if origin:
        assert Access.of("127.0.0.1", url).public_url == origin
    else:
        with pytest.raises(InputError, match="--public-url"):
            Access.of("127.0.0.1", url)
