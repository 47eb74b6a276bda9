"""A client of the socket."""

import json

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.serving import PATIENCE


def watch(served, episode, query="", **options):
    return connect(served.socket_url(episode, query), proxy=None, max_size=None, **options)


def read_until(socket, wanted):
    """Reads whole frames, until one holds an event that is wanted."""
    events = []
    while not any(map(wanted, events)):
        events += json.loads(socket.recv(PATIENCE))
    return events


def read_to_close(socket):
    """All the frames, and how the socket was closed."""
    frames = []
    try:
        while True:
            frames.append(socket.recv(PATIENCE))
    except ConnectionClosed as closed:
        return frames, closed.rcvd


def events_in(frames):
    return [event for frame in frames for event in json.loads(frame)]


def read_all(served, episode, query=""):
    with watch(served, episode, query) as socket:
        frames, close = read_to_close(socket)
    assert close.code == 1000, close
    return events_in(frames)


def stored(served, episode):
    return [json.loads(data) for _, data in served.store.read(episode)]
