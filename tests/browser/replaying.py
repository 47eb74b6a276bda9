"""Makes episodes for the replay page, and reads the page."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

from playwright.sync_api import expect

from app.episodes import EpisodeSpec, start_episode
from engine import events as ev
from engine.fold import FoldedState
from tasks.loading import shipped_task
from tests.browser.watching import on_map, tiles

LITERAL = "<plan>x</plan></script><b>href</b> 木材🪵"
SVG = "{http://www.w3.org/2000/svg}"


def wait_for(work):
    """Playwright's event loop has this thread."""
    with ThreadPoolExecutor() as thread:
        return thread.submit(asyncio.run, work).result()


def play(store, team, task="magic-staff", **terms):
    async def run():
        spec = EpisodeSpec.of(shipped_task(task), team, **terms)
        return await (await start_episode(store, spec)).run()

    return wait_for(run()).id


def actions_of(store, episode):
    return [event for event in store.log(episode) if isinstance(event, ev.Action)]


def world_after(store, episode, action):
    start, *rest = store.log(episode, limit=action.seq)
    world = FoldedState(start)
    for event in rest:
        world.apply(event)
    return world


def replay(page, episode, query=""):
    open_replay(page, f"/episodes/{episode}/replay{query and '?'}{query}")


def open_replay(page, url):
    page.goto(url)
    expect_graph(page)


def expect_graph(page):
    """A loss opens on why it was lost, which covers the graph."""
    expect(page.locator("#lanes[data-drawn]")).to_be_attached()
    if page.locator("#loss").is_visible():
        page.get_by_role("button", name="Causal graph").click()
    expect(page.locator("#lanes")).to_be_visible()


def expect_at(page, store, episode, action):
    """The controls, the graph and the map all stand just after this action."""
    expect(page.locator("#moment")).to_have_text(f"Action #{action.number}")
    expect(page.locator("#lanes")).to_have_attribute("data-picked", str(action.number))
    expect(page.locator(".lanes-ring")).to_be_in_viewport(ratio=0.5)
    expect(page.locator("#round")).to_have_text(str(action.round))
    assert on_map(page) == tiles(world_after(store, episode, action).state)


def spot_of(page, action):
    """Where a reader finds a node: under its round's number, level with its seat's name."""
    number = page.locator(".lanes-ruler").get_by_text(str(action.round), exact=True).bounding_box()
    lane = page.locator(f'.lanes-names [data-seat="{action.seat}"]').bounding_box()
    return number["x"] + number["width"] / 2, lane["y"] + lane["height"] / 2


def ink_at(page, x, y):
    """The share of vis-network's pixels around a point that are opaque."""
    read = """([x, y]) => {
        const canvas = document.querySelector(".vis-network canvas");
        const { left, top } = canvas.getBoundingClientRect();
        const box = [x - left - 7, y - top - 7, 14, 14].map(n => Math.round(n * devicePixelRatio));
        const { data } = canvas.getContext("2d").getImageData(...box);
        return data.filter((alpha, i) => i % 4 === 3 && alpha === 255).length / (data.length / 4);
    }"""
    return page.evaluate(read, [x, y])


def downloaded_svg(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the graph as SVG").click()
    return ElementTree.parse(download.value.path()).getroot()


def svg_nodes(svg, state):
    groups = (g for g in svg.iter(f"{SVG}g") if g.get("class") == f"node {state}")
    return [int(group.get("id").removeprefix("action-")) for group in groups]
