"""A published site in a real browser, from its files and from a sub-path of a static host."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import SCREEN, browser  # noqa: F401


@pytest.fixture(params=["files", "host"])
def address(request, site):
    if request.param == "files":
        yield site.as_uri()
        return
    handler = partial(SimpleHTTPRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/my%20paper"
        server.shutdown()


def test_a_figure_leads_to_its_episodes_and_their_replays(browser, swept, address):  # noqa: F811
    faults, asked = [], []
    with browser.new_context(**SCREEN, offline=address.startswith("file:")) as context:
        page = context.new_page()
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: asked.append(request.url))
        page.goto(f"{address}/index.html")
        page.get_by_text("What CCE, ledger and counterfactual mean").click()
        expect(page.get_by_text("Causal Collaboration Effectiveness")).to_be_visible()
        row = page.locator("#table-leaderboard tr", has_text="openai/mock").filter(has_text="full")
        row.get_by_role("link", name="100.0%").first.click()
        expect(page.locator("#shown")).to_contain_text("1 of 6 shown")
        page.locator("#cells a:visible").click()
        expect(page.locator("#replay")).to_have_attribute("data-episode", swept.won)
        expect(page.locator("#stage canvas").first).to_be_visible()
        expect(page.locator("#graph canvas").first).to_be_visible()
        page.locator("#talk").get_by_role("link", name="mage", exact=True).click()
        page.get_by_role("tab", name="Prompt").click()
        expect(page.locator("#talk")).to_contain_text("Private thought of the mage.")
    assert faults == []
    assert [url for url in asked if not url.startswith((address, "data:", "blob:"))] == []
