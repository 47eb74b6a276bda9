"""`agentworld serve` as a process of its own."""

import os
import re
import signal
import socket
import subprocess
import sys
import webbrowser
from contextlib import contextmanager

import httpx
import pytest
from websockets.sync.client import connect

from app.store import Store
from app.web import serve as serve_module
from app.web.serve import local_url
from tests.cli.command import in_process
from tests.cli.forking import WEB, Forked
from tests.serving import PATIENCE, wait_until
from tests.web.watching import read_to_close, read_until

COMMAND = [sys.executable, "-c", "from app.cli import main; main()", "serve"]


@contextmanager
def serve(*options, **env):
    process = Forked(
        [*COMMAND, "--port", "0", *options],
        preload=WEB,
        env=os.environ | env,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    with process:
        try:
            greeting = ""
            while "Ctrl-C" not in greeting:
                line = process.stdout.readline()
                assert line, process.stderr.read()
                greeting += line
            yield process, re.findall(r"https?://\S+", greeting)
        finally:
            process.kill()


@pytest.fixture
def opened(tmp_path):
    """A stand-in for the browser, which notes the address that it is given."""
    program = tmp_path / "browser"
    program.write_text(
        f'#!/bin/sh\necho "$1" > {tmp_path}/part && mv {tmp_path}/part {tmp_path}/url\n'
    )
    program.chmod(0o755)
    return str(program), tmp_path / "url"


@pytest.mark.usefixtures("no_database_yet")
def test_first_start_opens_on_a_scripted_team_and_ctrl_c_is_clean(opened):
    program, noted = opened
    with serve(BROWSER=program) as (process, (home, live)):
        wait_until(noted.exists)
        base, _, token = home.partition("?token=")
        page, _, single_use = noted.read_text().strip().partition("?token=")
        assert live == f"{page}?token={token}" and len(token) == len(single_use) == 32
        with httpx.Client(trust_env=False, follow_redirects=True) as http:
            # The header keeps this account from counting as the owner's.
            opening = http.get(page, params={"token": single_use}, headers={"via": "1.1 test"})
        assert (opening.status_code, opening.url) == (200, page)
        episode = live.split("/")[-2]
        with connect(f"ws{base[4:]}ws/episodes/{episode}", proxy=None) as watcher:
            events = read_until(watcher, lambda event: event["kind"] == "action")
            process.send_signal(signal.SIGINT)
            assert read_to_close(watcher)[1].code == 1012
        assert (process.communicate(timeout=PATIENCE)[1], process.returncode) == ("", 0)
    assert (events[0]["scenario"]["id"], events[0]["team"]) == ("forge-team", "scripted")
    with Store.open() as store:
        assert store.log(episode)[-1].reason == "The server was shut down."


def test_a_second_ctrl_c_does_not_wait_for_an_agent_and_loses_no_episode(tmp_path):
    agent, began = tmp_path / "stuck.py", tmp_path / "began"
    agent.write_text(
        "import threading\n"
        "class Stuck:\n"
        "    def __init__(self, *args): ...\n"
        f"    def act(self, *args): open({str(began)!r}, 'w'); threading.Event().wait()\n"
    )
    with serve("--no-browser", "--team", f"{agent}:Stuck") as (process, (home, _)):
        body = {"task": "magic-staff", "team": "stuck.py:Stuck"}
        episodes = f"{home.partition('?')[0]}api/episodes"
        started = httpx.post(episodes, json=body, trust_env=False, timeout=PATIENCE)
        wait_until(began.exists)
        wait_until(lambda: process.send_signal(signal.SIGINT) or process.poll() is not None)
        assert (process.stderr.read(), process.returncode) == ("", -signal.SIGINT)
    with Store.open() as store:
        assert store.episode(started.json()["id"]).status == "stopped"


def test_a_public_url_needs_the_token_that_is_printed_and_never_logged(opened):
    program, noted = opened
    options = (
        "--public-url",
        "https://sandbox.example",
        "--no-browser",
        "--team",
        "scripted:noise=1",
    )
    with serve(*options, BROWSER=program) as (process, (public, local, live)):
        base, _, token = local.partition("/?token=")
        assert public == f"https://sandbox.example/?token={token}"
        assert live.startswith("https://sandbox.example/episodes/")
        with httpx.Client(base_url=base, trust_env=False, timeout=PATIENCE) as http:
            assert http.get("/api/choices").status_code == 401
            assert http.get(local).status_code == 303
            assert "scripted:noise=1" in http.get("/api/choices").json()["teams"][-1]
        process.terminate()
        assert (process.communicate(timeout=PATIENCE), process.returncode) == (("", ""), 0)
    assert not noted.exists()


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ([], 1, "is taken"),
        (["--port", "0", "--public-url", "sandbox.example"], 2, "must start with http"),
        (["--task", "missing.yaml"], 2, "missing.yaml"),
    ],
)
def test_a_server_that_cannot_start_says_why_and_starts_nothing(capfd, options, status, words):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        out, err = in_process(capfd, "serve", "--port", port, *options, status=status)
    assert out == ""
    assert words in " ".join(err.split()) and "Traceback" not in err
    with Store.open() as store:
        assert store.count_episodes() == 0


@pytest.mark.parametrize(
    ("display", "name", "opens"),
    [("", "firefox", False), (":0", "/usr/bin/lynx", False), (":0", "firefox", True)],
)
def test_only_a_graphical_browser_is_opened(monkeypatch, display, name, opens):
    urls, found = [], webbrowser.GenericBrowser(name)
    monkeypatch.setattr(found, "open", urls.append)
    monkeypatch.setattr(webbrowser, "get", lambda: found)
    monkeypatch.setattr(serve_module.sys, "platform", "linux")
    monkeypatch.setenv("DISPLAY", display)
    for variable in ("WAYLAND_DISPLAY", "BROWSER"):
        monkeypatch.delenv(variable, raising=False)
    serve_module._open("address")
    assert urls == ["address"] * opens


@pytest.mark.parametrize(("bound", "host"), [("0.0.0.0", "127.0.0.1"), ("::", "[::1]")])
def test_the_link_for_every_interface_is_one_that_a_browser_can_open(bound, host):
    class Listener:
        def getsockname(self):
            return bound, 80

    assert local_url(Listener()) == f"http://{host}:80"
