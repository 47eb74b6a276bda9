"""How soon 1,000 sockets get the events of a run in another process, and what they cost it.

The server, the run and the watchers are three processes. They share the monotonic clock.
"""

import asyncio
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import Pipe, get_context
from multiprocessing.connection import Connection
from statistics import median, quantiles

import msgspec
from websockets.asyncio.client import ClientConnection, connect

from app.episodes import EpisodeSpec, start_episode
from app.store import Store
from app.web.serve import allow_many_connections
from benchmarks.figure import Figure
from benchmarks.processes import server
from engine import events as ev
from engine.teams.parsing import parse_team
from tasks.loading import shipped_task

SOCKETS = 1000
BURST = 20
EVENTS_A_SECOND = 100


class _Event(msgspec.Struct):
    seq: int


_decode = msgspec.json.Decoder(list[_Event]).decode


@dataclass(frozen=True)
class _Run:
    seconds: float
    # By seq: when the runner began the work that led to the event, which is before it is stored.
    begun: dict[int, float]


def measure(quick: bool) -> Iterator[Figure]:
    rounds = 15 if quick else 70
    allow_many_connections()
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        # The pause stands for a model's latency. It is what the work leaves of a burst's time.
        rushed = pool.submit(_play, rounds, 0).result()
        pause = BURST / EVENTS_A_SECOND - rushed.seconds * BURST / len(rushed.begun)
        with server() as url:
            alone = pool.submit(_play, rounds, pause).result()
            ours, theirs = Pipe()
            playing = pool.submit(_play, rounds, pause, theirs)
            address = f"ws{url.removeprefix('http')}/ws/episodes/{ours.recv()}?after=1"
            arrivals = asyncio.run(_watch(address, ours))
            watched = playing.result()
    if any([seq for seq, _ in socket] != list(watched.begun) for socket in arrivals):
        raise RuntimeError("A socket did not get every event once and in order.")
    delays = [1000 * (at - watched.begun[seq]) for socket in arrivals for seq, at in socket]
    detail = (
        f"median {median(delays):.0f} ms, longest {max(delays):.0f} ms; {len(watched.begun):,} "
        f"events of the random team to each of {SOCKETS:,} sockets, "
        f"{len(watched.begun) / watched.seconds:.0f} a second in bursts of {BURST}"
    )
    late = quantiles(delays, n=100)[-1]
    yield Figure("99% of events arrive within", late, "{:.0f} ms", detail, at_most=250)
    detail = f"{watched.seconds:.2f} s watched, against {alone.seconds:.2f} s"
    slower = watched.seconds / alone.seconds - 1
    yield Figure("The run is slower by", slower, "{:.1%}", detail, at_most=0.1)


async def _watch(address: str, runner: Connection) -> list[list[tuple[int, float]]]:
    """For each socket, each seq with when it came."""

    async def listen(socket: ClientConnection) -> list[tuple[int, float]]:
        return [(event.seq, time.monotonic()) async for frame in socket for event in _decode(frame)]

    sockets = [await connect(address, proxy=None) for _ in range(SOCKETS)]
    runner.send("go")
    return await asyncio.gather(*map(listen, sockets))


def _play(rounds: int, pause: float, watchers: Connection | None = None) -> _Run:
    spec = EpisodeSpec.of(shipped_task("lighthouse"), parse_team("random"), rounds=rounds)
    times = []

    def stored(_: ev.Event) -> None:
        if len(times) % BURST == 0:
            time.sleep(pause)
        times.append(time.monotonic())

    async def play(store: Store) -> None:
        runner = await start_episode(store, spec)
        runner.watch(stored)
        if watchers:
            watchers.send(runner.id)
            watchers.recv()
        times.append(time.monotonic())
        await runner.run()

    with Store.open() as store:
        asyncio.run(play(store))
    return _Run(times[-1] - times[0], dict(enumerate(times[:-1], 2)))
