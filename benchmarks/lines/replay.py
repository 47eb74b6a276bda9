"""How soon the replay of 1,100 actions can be used, and how long a seek takes, in Chromium."""

import asyncio
import random
from collections.abc import Iterator
from statistics import median

from playwright.sync_api import Page, sync_playwright

from app.running import EpisodeSpec
from app.store import Store
from benchmarks.figure import Figure
from benchmarks.processes import server
from benchmarks.stored_play import play_stored
from engine.agents.teams import parse_team
from tasks.loading import shipped_task
from tests.browser.chromium import launch

ACTIONS = 1100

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
    spec = EpisodeSpec.of(shipped_task("lighthouse"), parse_team("scripted:noise=0.5"), rounds=110)
    with Store.open() as store:
        [episode] = asyncio.run(play_stored(store, [spec]))
    if episode.actions < ACTIONS:
        raise RuntimeError(f"The episode has only {episode.actions} actions.")
    loads, seeks, chance = [], [], random.Random(0)
    with server() as url, sync_playwright() as playwright:
        browser = launch(playwright)
        for _ in range(2 if quick else 5):
            # Each has a cache of its own, which is empty.
            with browser.new_page(viewport={"width": 1280, "height": 800}) as page:
                page.add_init_script(_CLOCKS)
                page.goto(f"{url}/episodes/{episode.id}/replay")
                page.wait_for_selector("#lanes[data-drawn]")
                loads.append(page.evaluate("opened"))
                seeks += _seeks(page, chance)
    usable, graph = zip(*loads, strict=True)
    detail = (
        f"the map and controls for {episode.actions:,} actions, median of {len(loads)} loads with "
        f"an empty cache; the slowest took {max(usable):,.0f} ms"
    )
    yield Figure("Usable in", median(usable), "{:,.0f} ms", detail, at_most=1000)
    yield Figure("The causal graph is drawn too in", median(graph), "{:,.0f} ms")
    detail = f"from a press to the paint, median of {len(seeks)}; slowest {max(seeks):.0f} ms"
    yield Figure("A seek", median(seeks), "{:.0f} ms", detail, at_most=100)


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
