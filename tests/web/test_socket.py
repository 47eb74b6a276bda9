import json
import os
import socket as sockets
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest
from sqlalchemy import delete
from websockets.exceptions import ConnectionClosed

from app.replay.seat_filter import SeatFilter
from app.store.episodes.tables import EVENT
from app.web.live import feed
from app.web.live import socket as socket_route
from app.web.serve import allow_many_connections
from engine import events as ev
from tests.cli.forking import Forked
from tests.serving import PATIENCE, serving, wait_until
from tests.web.watching import events_in, read_all, read_to_close, read_until, stored, watch


def seat_stream(served, episode, seat):
    log = served.store.log(episode)
    view = SeatFilter(log[0], seat)
    return [json.loads(ev.encode(view.show(event.seq, event))) for event in log]


def test_a_live_episode_arrives_whole_and_closes_normally(served):
    episode = served.start(team="random", max_rounds=8, pace=0.02)
    with watch(served, episode) as socket:
        assert "Sec-WebSocket-Extensions" not in socket.response.headers
        frames, close = read_to_close(socket)
    assert events_in(frames) == stored(served, episode)
    assert events_in(frames)[-1]["status"] == "failed"
    assert close.code == 1000
    wait_until(lambda: not served.app.state.feeds.open)


@pytest.mark.parametrize("view", ["", "mage"])
def test_it_resumes_from_every_seq(shared, finished, view):
    whole = seat_stream(shared, finished.id, view) if view else stored(shared, finished.id)
    for after in range(finished.last_seq + 1):
        assert read_all(shared, finished.id, f"after={after}&view={view}") == whole[after:]


@pytest.mark.parametrize("view", ["", "carpenter"])
def test_a_socket_that_drops_at_20_and_returns_at_50_misses_nothing(served, view):
    episode = served.start(team="random", max_rounds=25, pace=0.02)
    with watch(served, episode, f"view={view}") as socket:
        first = read_until(socket, lambda event: event["seq"] == 20)[:20]
    wait_until(lambda: served.store.episode(episode).last_seq >= 50)
    rest = read_all(served, episode, f"after=20&view={view}")
    assert first + rest == (seat_stream(served, episode, view) if view else stored(served, episode))


def test_watchers_agree_when_the_cache_is_far_smaller_than_the_log(served, monkeypatch):
    monkeypatch.setattr(feed, "CACHE_BYTES", 6000)
    monkeypatch.setattr(feed, "PAGE", 7)
    monkeypatch.setattr(feed, "FRAME_BYTES", 2000)
    episode = served.start(team="random", max_rounds=25, pace=0.01)
    wait_until(lambda: served.store.episode(episode).last_seq >= 30)
    asks = [(after, view) for after in (0, 13, 30) for view in ("", "mage", "mage", "carpenter")]
    with ThreadPoolExecutor(len(asks)) as pool:
        got = list(pool.map(lambda a: read_all(served, episode, f"after={a[0]}&view={a[1]}"), asks))
    for (after, view), events in zip(asks, got, strict=True):
        whole = seat_stream(served, episode, view) if view else stored(served, episode)
        assert events == whole[after:]


def test_twenty_seats_catch_up_on_one_reading_of_the_log(served, monkeypatch):
    info = served.ended(served.start("lighthouse", team="random", max_rounds=55))
    seats = list(served.store.log(info.id)[0].seats)
    read, rows = served.store.read, []

    def counting(*args):
        rows.extend(found := read(*args))
        return found

    # The feed is held open, as it is when a page's sockets overlap.
    with monkeypatch.context() as patch, served.app.state.feeds.watch(info.id, 0):
        patch.setattr(served.store, "read", counting)
        with ExitStack() as stack:
            opened = [stack.enter_context(watch(served, info.id, f"view={s}")) for s in seats]
            streams = [read_to_close(socket)[0] for socket in opened]
    assert len(seats) == 20 and len(rows) == info.last_seq > 500
    for seat, frames in list(zip(seats, streams, strict=True))[::6]:
        assert events_in(frames) == seat_stream(served, info.id, seat)


def test_a_frame_stops_growing_at_its_limit(served, monkeypatch):
    monkeypatch.setattr(feed, "FRAME_BYTES", 5000)
    info = served.ended(served.start(team="random", max_rounds=20))
    with watch(served, info.id) as socket:
        frames = [json.loads(frame) for frame in read_to_close(socket)[0]]
    assert len(frames) > 3 and all(frames)
    assert all(sum(len(ev.encode(event)) for event in frame[:-1]) < 5000 for frame in frames)


def test_it_stays_open_across_stop_and_resume(served):
    episode = served.start(team="idle", max_rounds=3, pace=60)
    with watch(served, episode) as socket:
        served.control(episode, "stop")
        events = read_until(socket, lambda event: event["kind"] == "end")
        assert events[-1]["status"] == served.ended(episode).status == "stopped"
        with watch(served, episode, f"after={events[-1]['seq']}") as late:
            assert served.http.post(f"/api/episodes/{episode}/resume").status_code == 200
            served.stepped_to_end(episode)
            (frames, close), (late_frames, _) = read_to_close(socket), read_to_close(late)
    assert events + events_in(frames) == stored(served, episode)
    assert events_in(late_frames) == events_in(frames)
    assert (events_in(frames)[-1]["status"], close.code) == ("failed", 1000)


def test_it_shows_an_episode_that_another_process_runs(served, tmp_path):
    (tmp_path / "slow.py").write_text(ANOTHER_PROCESS)
    env = os.environ | {"AGENTWORLD_DB": served.database}
    with Forked([sys.executable, tmp_path / "slow.py"], env=env) as other:
        try:
            episode = wait_until(served.store.episodes)[0].id
            with watch(served, episode, "view=mage") as socket:
                events = read_until(socket, lambda event: event["kind"] == "control")
                assert served.store.episode(episode).status == "running"
                served.control(episode, "play")
                frames, close = read_to_close(socket)
            assert other.wait(PATIENCE) == 0
        finally:
            other.kill()
    assert events + events_in(frames) == seat_stream(served, episode, "mage")
    assert (events_in(frames)[-1]["kind"], close.code) == ("end", 1000)


ANOTHER_PROCESS = """
import asyncio
from app.episodes import EpisodeSpec, start_episode
from app.store import Store
from engine.teams.parsing import parse_team
from tasks.loading import shipped_task

async def main(store):
    spec = EpisodeSpec.of(shipped_task("magic-staff"), parse_team("random"), rounds=10, pace=0.05)
    runner = await start_episode(store, spec)
    store.send(runner.id, "pause")
    await runner.run()

store = Store.open()
asyncio.run(main(store))
store.close()
"""


@contextmanager
def deaf_socket(served, episode):
    """Asks for the log and never reads a byte, with small buffers at both ends."""
    port = int(served.url.rpartition(":")[2])
    with sockets.socket() as deaf:
        deaf.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 1024)
        deaf.connect(("127.0.0.1", port))
        connections, me = served.server.server_state.connections, deaf.getsockname()
        transport = wait_until(lambda: [c for c in list(connections) if c.client == me])[
            0
        ].transport
        transport.get_extra_info("socket").setsockopt(sockets.SOL_SOCKET, sockets.SO_SNDBUF, 1024)
        deaf.sendall(
            f"GET /ws/episodes/{episode} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n"
            "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
        )
        yield transport


def test_a_socket_that_never_reads_holds_up_nothing_and_queues_nothing(monkeypatch):
    monkeypatch.setattr(feed, "CACHE_BYTES", 100_000)
    monkeypatch.setattr(feed, "FRAME_BYTES", 20_000)
    with ExitStack() as outlives_server, serving() as served:
        episode = served.start("lighthouse", team="random", max_rounds=55, pace=0.001)
        transport = outlives_server.enter_context(deaf_socket(served, episode))
        watched = wait_until(lambda: served.app.state.feeds.open.get(episode))
        assert read_all(served, episode) == stored(served, episode)
        assert served.ended(episode).status == "failed"
        assert sum(len(data) for _, data in served.store.read(episode)) > 600_000
        wait_until(lambda: watched.watchers == 1 and transport.get_write_buffer_size() > 65536)
        # The transport's own 64 KB, and the one frame that took it past that.
        assert transport.get_write_buffer_size() < 65536 + 60_000
        assert watched.cached_bytes <= 100_000


def test_a_stalled_socket_is_dropped(served, monkeypatch):
    monkeypatch.setattr(socket_route, "STALL_SECONDS", 0.2)
    info = served.ended(served.start("lighthouse", team="idle", max_rounds=25))
    with deaf_socket(served, info.id) as transport:
        wait_until(transport.is_closing)
        assert not served.app.state.feeds.open


@pytest.mark.parametrize(
    ("episode", "query", "code", "words"),
    [
        ("nothing", "", 4404, "nothing"),
        ("a%00b", "", 4404, "episode"),
        ("%E6%9C%A8" * 300, "", 4404, "episode"),
        (None, "view=mag", 4404, "Did you mean `mage`?"),
        (None, "view=%00", 4404, "no seat"),
        (None, "after=-1", 4400, "`after`"),
        (None, "after=one", 4400, "`after`"),
        (None, "after=" + "9" * 5000, 4400, "`after`"),
        (None, "after=99999", 4400, "the log ends at"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_request_is_closed_with_its_reason(shared, finished, episode, query, code, words):
    with watch(shared, episode or finished.id, query) as socket:
        frames, close = read_to_close(socket)
    assert (frames, close.code) == ([], code)
    assert words in close.reason


def test_unknown_kinds_and_fields_pass_in_the_world_view_only(shared, finished, monkeypatch):
    read = shared.store.read

    def from_a_later_version(*args):
        later = {
            2: lambda data: b'{"kind":"omen","seq":2,"secret":1}',
            3: lambda data: data[:-1] + b',"secret":1}',
        }
        return [(seq, later.get(seq, bytes)(data)) for seq, data in read(*args)]

    wait_until(lambda: not shared.app.state.feeds.open)
    monkeypatch.setattr(shared.store, "read", from_a_later_version)
    world = read_all(shared, finished.id)
    assert world[1] == {"kind": "omen", "seq": 2, "secret": 1} and world[2]["secret"] == 1
    own = read_all(shared, finished.id, f"view={world[2]['seat']}")
    assert own[1] == {"kind": "seen", "seq": 2}
    assert own[2]["kind"] == "action" and "secret" not in own[2]
    wait_until(lambda: not shared.app.state.feeds.open)


def test_a_failing_database_closes_the_socket_and_a_new_one_carries_on(served, monkeypatch):
    def fail(*args):
        raise OSError("gone")

    episode = served.start(team="idle", pace=30)
    with watch(served, episode) as socket, monkeypatch.context() as patch:
        read_until(socket, lambda event: event["kind"] == "start")
        patch.setattr(served.store, "read", fail)
        assert read_to_close(socket)[1].code == 1011
    with watch(served, episode, "after=1") as socket:
        assert json.loads(socket.recv(PATIENCE))[0]["seq"] == 2


def test_what_a_watcher_sends_is_ignored_and_bounded(served):
    episode = served.start(team="idle", pace=30)
    with watch(served, episode) as socket:
        socket.send("stop")
        socket.send(b"\x00")
        assert socket.ping().wait(PATIENCE)
        socket.send("x" * 5000)
        with pytest.raises(ConnectionClosed):
            read_until(socket, lambda event: False)
    assert served.store.episode(episode).status == "running"
    wait_until(lambda: not served.app.state.feeds.open)


def test_a_log_with_a_hole_is_never_shown_as_whole(served):
    info = served.ended(served.start(team="idle", max_rounds=2))
    with served.store.database.writing() as connection:
        connection.execute(delete(EVENT).where(EVENT.c.seq == 4))
    with watch(served, info.id) as socket:
        frames, close = read_to_close(socket)
    assert (frames, close.code) == ([], 4409) and "Event 4" in close.reason
    assert served.http.get(f"/api/episodes/{info.id}/events").status_code == 409


def test_it_tails_postgresql_too(postgres):
    with serving(postgres.new_database()) as served:
        episode = served.start(team="random", max_rounds=5, pace=0.02)
        assert read_all(served, episode, "view=mage") == seat_stream(served, episode, "mage")
        for path in ("/%00", "?task=%00", f"?offset={2**31 - 1}", f"/{episode}/turns/{2**31 - 1}"):
            assert served.http.get(f"/api/episodes{path}").status_code < 500


def test_a_server_may_open_more_sockets_than_the_usual_limit_on_files():
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (1000, limits[1]))
    try:
        allow_many_connections()
        assert resource.getrlimit(resource.RLIMIT_NOFILE)[0] > 1000
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
