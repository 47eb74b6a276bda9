"""Leaves a socket and a seat's poll idle behind nginx with TLS, until its timeout has passed."""

import time
from concurrent.futures import ThreadPoolExecutor

from tests.seats.players import Player, link_to
from tests.tls.shared_server import NGINX_TIMEOUT, shared_server
from tests.web.watching import read_until

IDLE_SECONDS = NGINX_TIMEOUT + 15


def run(folder, given):
    with shared_server(folder) as site, ThreadPoolExecutor() as pool:
        episode = site.served.start(team="remote", deadline=0)
        first, mage = (
            Player(site.guest, link_to(site.served, episode, seat))
            for seat in ("lumberjack", "mage")
        )
        first.turn()
        with site.watch(episode) as socket:
            poll = pool.submit(site.guest.get, f"{mage.path}/turn?wait=60")
            time.sleep(IDLE_SECONDS)
            first.act(1).raise_for_status()
            read_until(socket, lambda event: event["kind"] == "action")
        answer = poll.result().raise_for_status()
    yield (
        f"a socket that was idle for {IDLE_SECONDS} s got the next action; a seat's longest poll "
        f"was answered `{answer.json()['state']}` after {answer.elapsed.total_seconds():.0f} s",
        [],
    )
