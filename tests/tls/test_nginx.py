"""The socket, a rater's link and a seat's long poll, through real nginx with TLS.

`make stress ARGS=proxy` also sits out nginx's timeout, in real time.
"""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus

from app import studies
from app.seats import session
from app.seats.client import open_seat
from engine.errors import InputError
from tests.browser.conftest import SCREEN, browser  # noqa: F401
from tests.browser.test_play import expect_turn, sit
from tests.browser.watching import expect_status, paused, played, record_sockets, step, watch
from tests.rating.test_page import ready
from tests.seats.players import Player, link_to
from tests.studies.studying import create
from tests.tls.shared_server import NGINX_TIMEOUT, shared_server
from tests.web.watching import read_until


@pytest.fixture
def site(tmp_path):
    with shared_server(tmp_path) as site:
        yield site


def test_the_owner_signs_in_watches_and_uploads(site):
    episode = paused(site.served)
    assert site.guest.get("/").status_code == 401
    with pytest.raises(InvalidStatus, match="401"):
        site.watch(episode, headers={})

    with site.client(headers={"origin": site.url}) as http:
        cookie = http.get(site.access.link(site.url)).headers["set-cookie"]
        assert "; Secure" in cookie
        assert http.get("/tasks/").headers["location"] == f"{site.url}/tasks"
        # Past nginx's own limit of 1 MB, a label file still reaches the server.
        upload = http.post("/api/studies/none/labels", content=b"x" * 2_000_000)
        assert upload.status_code != 413 and upload.json()["detail"]

    with site.watch(episode, {"cookie": cookie.partition(";")[0], "origin": site.url}) as socket:
        read_until(socket, lambda event: event.get("command") == "pause")
        step(site.served, episode, 1)
        read_until(socket, lambda event: event.get("number") == 1)
    # A paused episode sends nothing, so only the server's pings keep nginx from hanging up.
    assert 0 < site.served.server.config.ws_ping_interval < NGINX_TIMEOUT / 2


def test_a_seats_long_poll_waits_for_its_turn_and_ends_before_nginx_gives_up(site, monkeypatch):
    episode = site.served.start(team="remote", deadline=0)
    first, second, mage = (
        Player(site.guest, link_to(site.served, episode, seat))
        for seat in ("lumberjack", "carpenter", "mage")
    )
    with open_seat(second.link) as seat, pytest.raises(InputError, match="is not trusted"):
        seat.briefing()

    monkeypatch.setenv("SSL_CERT_FILE", str(site.certificate))
    with open_seat(second.link) as seat, ThreadPoolExecutor() as pool:
        assert seat.briefing()["seat"] == "carpenter"
        poll = pool.submit(asyncio.run, seat.wait(NGINX_TIMEOUT))
        first.turn()
        assert not poll.done()
        first.act(1, "chat", message="Over TLS.").raise_for_status()
        assert "Over TLS." in poll.result().observation["text"]

    # The poll runs on a clock that gains a second at each look.
    clock = iter(range(1000))
    monkeypatch.setattr(session, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    monkeypatch.setattr(session, "poll_intervals", lambda: iter([0] * 1000))
    assert mage.look(wait=60)["state"] == "waiting"
    assert 45 < next(clock) < NGINX_TIMEOUT - 5


@pytest.mark.long
def test_the_pages_work_across_a_restart_and_nginx_logs_no_token(site, browser):  # noqa: F811
    played(site.served)
    study = create(site.served.store, size=3, checks=0)
    token = studies.invite(site.served.store, study, "first")
    studies.finish_practice(site.served.store, studies.rater_by_token(site.served.store, token))
    episode = site.served.start(team="idle", remote=["mage"], deadline=0)
    link = link_to(site.served, episode, "mage")

    # Playwright cannot give a context a certificate to trust.
    options = SCREEN | {"ignore_https_errors": True}
    with browser.new_context(**options) as owner, browser.new_context(**options) as guest:
        live, rater, player = owner.new_page(), guest.new_page(), guest.new_page()
        sockets = record_sockets(live)
        assert live.goto(site.access.link(site.url)).security_details()["issuer"] == "sandbox-test"
        watch(live, episode, url=site.url)
        sit(player, link)
        expect_turn(player, 1)
        rater.goto(f"{site.url}/annotate/{token}")
        ready(rater, 1)

        site.stop()
        rater.keyboard.press("y")
        expect(rater.locator("#saved")).to_have_text("Not saved yet")
        expect_status(player, "Reconnecting")
        expect(live.locator("#connection")).to_be_visible()

        site.start()
        ready(rater, 2)
        expect_turn(player, 1)
        player.keyboard.type("mOver TLS.\n")
        expect(live.locator("#chat")).to_contain_text("Over TLS.")
        live.get_by_role("button", name="Stop").click()
        expect_status(live, "stopped")

    assert {address.partition(":")[0] for address in sockets} == {"wss"}
    rows = studies.label_rows(site.served.store, study, history=True)
    assert [row["label"] for row in rows] == ["yes"]
    logged = site.error_log.read_text()
    assert token not in logged and link.rpartition("/")[2] not in logged
