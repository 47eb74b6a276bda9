"""An episode of 10,000 actions: ten random seats for 1,000 rounds."""

from concurrent.futures import ThreadPoolExecutor

from engine.runtime.in_memory import play_in_memory
from engine.runtime.setup import Setup
from engine.teams.parsing import parse_team
from tests.exchange.files import as_events, bring, framed
from tests.worlds import scenario


def store_long_episode(store, folder):
    setup = Setup(scenario({"walker": {"count": 10}}, rounds=1000))
    # Playwright's event loop may have this thread.
    with ThreadPoolExecutor() as thread:
        log = thread.submit(play_in_memory, setup, parse_team("random")).result()
    return bring(store, folder, framed(as_events(log))).info.id
