"""How soon a replay can be used, and how long a seek takes, in Chromium."""

import asyncio
import random
from collections.abc import Iterator
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from app.episodes import EpisodeSpec
from app.store import EpisodeInfo, Store
from benchmarks.figure import Figure
from benchmarks.processes import server
from benchmarks.stored_play import play_stored
from engine.teams.parsing import parse_team
from tasks.loading import shipped_task
from tests.browser.chromium import launch

# A task that is queued during a frame runs once that frame is painted.
_CLOCKS = """
const painted = async () => {
  await new Promise(requestAnimationFrame);
  await scheduler.postTask(() => {}, { priority: "user-blocking" });
  return performance.now();
};
const shown = async (...selectors) => {
  while (!selectors.every((selector) => document.querySelector(selector))) await painted();
  return painted();
};
window.opened = Promise.all([shown(".map-twin li", ".scrubber"), shown("#lanes[data-drawn]")]);
addEventListener("pointerdown", ({ timeStamp }) => {
  window.sought = painted().then((now) => now - timeStamp);
});
"""


def measure(quick: bool) -> Iterator[Figure]:
    # The noisy team gives hand-overs and findings. Only the random one acts for 500 rounds.
    usual, long = _stored("scripted:noise=0.55", 110, 1100), _stored("random", 500, 10_000)
    with server() as url, sync_playwright() as playwright:
        browser = launch(playwright)
        yield from _figures(browser, url, usual, 2 if quick else 5, usable_in=1000, seek_in=100)
        yield from _figures(browser, url, long, 1 if quick else 3, usable_in=2000, seek_in=None)


def _stored(team: str, rounds: int, actions: int) -> EpisodeInfo:
    spec = EpisodeSpec.of(shipped_task("lighthouse"), parse_team(team), rounds=rounds)
    with Store.open() as store:
        [episode] = asyncio.run(play_stored(store, [spec]))
    if episode.actions < actions:
        raise RuntimeError(f"The team `{team}` took only {episode.actions} actions.")
    return episode


def _figures(
    browser: Browser,
    url: str,
    episode: EpisodeInfo,
    times: int,
    usable_in: int,
    seek_in: int | None,
) -> Iterator[Figure]:
    loads, seeks, chance = [], [], random.Random(0)
    for _ in range(times):
        # Each has a cache of its own, which is empty.
        with browser.new_page(viewport={"width": 1280, "height": 800}) as page:
            page.add_init_script(_CLOCKS)
            page.goto(f"{url}/episodes/{episode.id}/replay")
            loads.append(page.evaluate("opened"))
            seeks += _seeks(page, chance)
    usable, graph = zip(*loads, strict=True)
    size, form = f"{episode.actions:,} actions", "{:,.0f} ms"
    detail = (
        f"the map and controls, median of {times} loads; slowest {max(usable):,.0f} ms; the causal "
        f"graph is drawn by {median(graph):,.0f} ms"
    )
    yield Figure(f"{size}, usable in", median(usable), form, detail, at_most=usable_in)
    detail = f"from a press to the paint, median of {len(seeks)}; slowest {max(seeks):.0f} ms"
    yield Figure(f"{size}, a seek", median(seeks), form, detail, at_most=seek_in)


def _seeks(page: Page, chance: random.Random) -> Iterator[float]:
    """Presses once in each tenth of the scrubber, in a shuffled order."""
    bar, moment = page.locator(".scrubber").bounding_box(), page.locator("#moment")
    assert bar
    for tenth in chance.sample(range(10), 10):
        before = moment.text_content()
        page.mouse.click(bar["x"] + bar["width"] * (tenth + 0.5) / 10, bar["y"] + bar["height"] / 2)
        yield page.evaluate("sought")
        if moment.text_content() == before:
            raise RuntimeError("A press on the scrubber did not move the replay.")
        # As a person would. The next press then finds no animation under way.
        page.wait_for_timeout(200)
