"""Who counts as the owner: other accounts, proxies and tunnels, all against our own server."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest

from app.web import security
from tests.postgres import unavailable, unprivileged
from tests.proxies import nginx
from tests.seats.players import link_to

START = '{"task": "magic-staff", "team": "idle", "max_rounds": 1}'
UPGRADE = (
    "Connection: Upgrade",
    "Upgrade: websocket",
    "Sec-WebSocket-Version: 13",
    "Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==",
)
# Passes bytes on unchanged, as a tunnel does.
FORWARDER = """
import select, socket, sys
listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
while True:
    with listener.accept()[0] as a, socket.create_connection(("127.0.0.1", int(sys.argv[1]))) as b:
        while data := (source := select.select([a, b], [], [])[0][0]).recv(65536):
            (b if source is a else a).sendall(data)
"""


@pytest.fixture
def own_connections():
    """Here the server really looks each connection up."""


@pytest.fixture
def other():
    return unprivileged("nobody") or unavailable("Only root can run a client as another account.")


def status(url, *headers, body=None, account=None):
    options = [word for header in headers for word in ("-H", header)]
    options += ["-H", "Content-Type: application/json", "-d", body] if body else []
    command = ["curl", "-q", "-si", "--noproxy", "*", *options, url]
    done = subprocess.run(command, capture_output=True, cwd="/", **account or {})
    return int(done.stdout.split()[1])


def bearer(served):
    return f"Authorization: Bearer {served.app.state.access.token}"


@contextmanager
def forwarded(served, python):
    """Gives the forwarder's URL, and the Host header of a tunnel that keeps the port's number."""
    host = served.url.removeprefix("http://")
    command = [python, "-I", "-S", "-c", FORWARDER, host.partition(":")[2]]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield f"http://127.0.0.1:{int(process.stdout.readline())}", f"Host: {host}"
        finally:
            process.kill()


def test_the_owners_script_needs_no_token_and_another_account_does(served, other):
    episodes = f"{served.url}/api/episodes"
    for path in ("/", "/api/episodes", "/studies"):
        assert (status(served.url + path), status(served.url + path, account=other)) == (200, 401)
    assert status(episodes, body=START, account=other) == 401
    assert status(f"{served.url}/ws/episodes/any", *UPGRADE, account=other) == 401
    assert served.store.count_episodes() == 0
    assert status(episodes, bearer(served), body=START, account=other) == 201
    assert status(episodes, body=START) == 201
    link = link_to(served, served.start(remote=["mage"]), "mage")
    assert status(link, account=other) == 200


def test_another_account_cannot_name_one_of_the_owners_connections(shared, other):
    stream = shared.http.get("/api/tasks").extensions["network_stream"]
    forwarded_for = "X-Forwarded-For: {}:{}".format(*stream.get_extra_info("client_addr"))
    assert status(f"{shared.url}/api/episodes", forwarded_for, account=other) == 401


def test_an_account_that_cannot_be_told_needs_the_token(shared, monkeypatch):
    def hidden(*_):
        raise psutil.AccessDenied

    monkeypatch.setattr(psutil.Process, "net_connections", hidden)
    assert status(f"{shared.url}/api/episodes") == 401
    assert status(f"{shared.url}/api/episodes", bearer(shared)) == 200


def test_each_connection_is_looked_up_once_even_from_a_port_that_was_the_owners(
    shared, monkeypatch
):
    answers, port, found = [True, False, False], 0, []
    monkeypatch.setattr(security, "is_own_program", lambda *_: answers.pop(0))
    host = shared.url.removeprefix("http://")
    for _ in range(2):
        with socket.socket() as client:
            # Closes with a reset, which frees the port at once.
            client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, b"\1\0\0\0\0\0\0\0")
            client.bind(("127.0.0.1", port))
            port = client.getsockname()[1]
            client.connect(("127.0.0.1", int(host.partition(":")[2])))
            for _ in range(2):
                client.sendall(f"HEAD /api/nothing HTTP/1.1\r\nHost: {host}\r\n\r\n".encode())
                found.append(int(client.recv(65536).split()[1]))
    assert (found, answers) == ([404, 404, 401, 401], [])


@pytest.mark.parametrize("runs_as", ["owner", "other"])
def test_a_bare_proxy_pass_makes_nobody_the_owner(shared, request, runs_as):
    account = request.getfixturevalue("other") if runs_as == "other" else None
    with nginx(f"location / {{ proxy_pass {shared.url}; }}", account) as url:
        assert status(f"{url}/") == status(f"{url}/api/episodes", body=START) == 401
        assert status(f"{url}/api/episodes", bearer(shared)) == 200
        assert status(f"{url}/healthz") == 200


def test_an_unknown_forwarder_of_the_owners_does_not_lend_its_account(shared, other):
    with forwarded(shared, sys.executable) as (url, host):
        assert status(f"{url}/api/episodes", host, account=other) == 401
        assert status(f"{url}/ws/episodes/any", host, *UPGRADE, account=other) == 401
        assert status(f"{url}/api/episodes", host) == 200


@pytest.mark.parametrize("name", ["ssh", "sshd", "sshd-session"])
def test_a_tunnel_under_the_owners_account_needs_the_token(shared, tmp_path, name):
    """The forwarder stands in for ssh: the server knows that by its program's name alone."""
    (tmp_path / name).symlink_to(os.path.realpath(sys.executable))
    with forwarded(shared, tmp_path / name) as (url, host):
        assert status(f"{url}/api/episodes", host) == 401
        assert status(f"{url}/api/episodes", host, bearer(shared)) == 200


def test_the_link_on_a_browsers_command_line_works_once(shared, other):
    access = shared.app.state.access
    once, printed = access.single_use_link(shared.url, "/"), access.link(shared.url)
    assert access.token not in once
    assert [status(link, account=other) for link in (once, once, printed, printed)] == [
        *(303, 401),
        *(303, 303),
    ]
