"""A real browser on a real server. A console error or an outside request fails any test."""

import asyncio
from functools import cache
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect, sync_playwright
from starlette.staticfiles import StaticFiles

from tests.browser.chromium import FEW_PROCESSES, launch
from tests.serving import PATIENCE, serving

expect.set_options(timeout=PATIENCE * 500)

# Drawing the map without a graphics card is most of what a test costs. So it has half the pixels
# each way, in the same layout, and stands still unless a test calls `animate`.
SCREEN = {
    "viewport": {"width": 1280, "height": 800},
    "device_scale_factor": 0.5,
    "reduced_motion": "reduce",
}


@cache
def _shared_browser(config):
    """One for the process. A session fixture would be built again by each folder that imports it.

    Playwright marks its event loop as running between calls, which breaks `asyncio.run`. So the
    loop is given too, and the mark is there only during the tests that use the browser.
    """
    playwright = sync_playwright().start()
    try:
        launched = launch(playwright, FEW_PROCESSES)
    except Error as error:
        playwright.stop()
        pytest.fail(
            "No browser could be started. Install Chromium, run `playwright install chromium`, "
            f"or name one in AGENTWORLD_TEST_BROWSER.\n{error}",
            pytrace=False,
        )
    loop = asyncio.get_running_loop()

    def close():
        asyncio._set_running_loop(loop)
        launched.close()
        playwright.stop()

    config.add_cleanup(close)
    return launched, loop


@pytest.fixture
def browser(pytestconfig, monkeypatch):
    """Each test has its own contexts. Their later pages do not ask for the scripts again."""
    launched, loop = _shared_browser(pytestconfig)
    file_response = StaticFiles.file_response

    def cacheable(*args, **options):
        response = file_response(*args, **options)
        response.headers["cache-control"] = "private, max-age=600"
        return response

    monkeypatch.setattr(StaticFiles, "file_response", cacheable)
    asyncio._set_running_loop(loop)
    yield launched
    asyncio._set_running_loop(None)


@pytest.fixture
def served():
    with serving() as server:
        yield server


@pytest.fixture
def excused():
    """A test adds the words of the console errors that it means to cause."""
    return []


@pytest.fixture
def page(browser, served, excused):
    """It asks for `served` so that it closes first, and does not see the server go."""
    context = browser.new_context(**SCREEN, base_url=served.url)
    context.set_default_timeout(PATIENCE * 500)
    page = context.new_page()
    errors, strays = [], []

    def note(url):
        here = urlsplit(page.url).netloc
        if here and urlsplit(url).netloc != here:
            strays.append(url)

    page.on("console", lambda said: said.type == "error" and errors.append(said.text))
    page.on("pageerror", lambda error: errors.append(error.stack))
    page.on("request", lambda request: request.is_navigation_request() or note(request.url))
    page.on("websocket", lambda socket: note(socket.url))
    yield page
    context.close()
    assert [error for error in errors if not any(words in error for words in excused)] == []
    assert strays == []
