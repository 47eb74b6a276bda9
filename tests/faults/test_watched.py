"""To watch an episode changes nothing in it."""

from websockets.sync.client import connect

from tests.serving import serving
from tests.store.episodes import hashes, spec_of, unbroken
from tests.web.watching import read_to_close


def test_a_watched_episode_has_the_hashes_of_an_unwatched_one():
    team = "scripted:noise=0.3"
    with serving() as served:
        episode = served.start(team=team, seed=0, max_rounds=5, pace=60)
        with (
            connect(served.socket_url(episode), max_size=None) as world,
            connect(served.socket_url(episode, "view=mage"), max_size=None) as seat,
        ):
            assert world.recv() and seat.recv()
            served.stepped_to_end(episode)
            read_to_close(world)
            read_to_close(seat)
        assert hashes(served.store.log(episode)) == hashes(unbroken(spec_of(team, rounds=5)))
