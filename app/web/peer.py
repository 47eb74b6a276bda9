"""Tells whether a loopback connection comes from a program of the account that runs the server.

A proxy or a tunnel can run under that account too, but it carries other people's requests.
"""

import ipaddress
import os
from collections import deque
from contextlib import suppress
from typing import NamedTuple

import psutil

Address = tuple[str, int]

# Most of these get their visitors over a connection that they made or inherited, which looks
# like any other. A relay that is not listed is known by the connections that it has accepted.
_RELAYS = frozenset(
    {
        *("ssh", "sshd", "sshd-session", "dropbear", "dbclient", "plink", "putty"),
        *("socat", "nc", "ncat", "netcat", "stunnel", "stunnel4", "systemd-socket-proxyd"),
        *("nginx", "apache2", "httpd", "caddy", "haproxy", "traefik", "envoy", "lighttpd"),
        *("cloudflared", "ngrok", "frpc", "bore", "chisel", "rathole", "zrok", "tailscaled"),
    }
)
# A script connects again and again, so the processes that were found last are searched first.
_recent: deque[int] = deque([os.getpid()], maxlen=8)


class _Socket(NamedTuple):
    local: Address
    # None for a socket that listens.
    remote: Address | None


def is_own_program(client: Address, server: Address) -> bool:
    """Whether the client is a program of our account, and no relay. False if that is unknown."""
    try:
        found = _find_process(_Socket(_normalised(client), _normalised(server)))
        return found is not None and not _is_relay(*found)
    except (psutil.Error, OSError, ValueError):
        return False


def _find_process(wanted: _Socket) -> tuple[psutil.Process, set[_Socket]] | None:
    """The process of our own account that has this socket open, and all its sockets."""
    account = psutil.Process().username()
    for pid in dict.fromkeys([*_recent.copy(), *reversed(psutil.pids())]):
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            if process.username() == account and wanted in (sockets := _sockets(process)):
                with suppress(ValueError):
                    _recent.remove(pid)
                _recent.appendleft(pid)
                return process, sockets
    return None


def _is_relay(process: psutil.Process, sockets: set[_Socket]) -> bool:
    """Whether it is a known relay, or is serving another account or machine at this moment."""
    if process.pid == os.getpid():
        return False
    if process.name().lower().removesuffix(".exe") in _RELAYS:
        return True
    ports = {local[1] for local, remote in sockets if remote is None}
    return any(
        # The last test is for a client of our own that has left during the search.
        remote
        and not _find_process(_Socket(remote, local))
        and (local, remote) in _sockets(process)
        for local, remote in sockets
        if local[1] in ports
    )


def _sockets(process: psutil.Process) -> set[_Socket]:
    return {
        _Socket(_normalised(each.laddr), _normalised(each.raddr) if each.raddr else None)
        for each in process.net_connections("tcp")
        if each.laddr and each.status in (psutil.CONN_ESTABLISHED, psutil.CONN_LISTEN)
    }


def _normalised(address: Address) -> Address:
    """Normalise an address. Some clients, such as Java's, reach IPv4 through an IPv6 socket."""
    host = ipaddress.ip_address(address[0])
    return str(getattr(host, "ipv4_mapped", None) or host), address[1]
