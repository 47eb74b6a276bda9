"""A real browser on a real server. A console error or an outside request fails any test."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.chromium import launch
from tests.serving import PATIENCE, serving

expect.set_options(timeout=PATIENCE * 500)


# For one module only: Playwright keeps an event loop running, which breaks others' `asyncio.run`.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        try:
            launched = launch(playwright)
        except Error as error:
            pytest.fail(
                "No browser could be started. Install Chromium, run `playwright install chromium`, "
                f"or name one in AGENTWORLD_TEST_BROWSER.\n{error}",
                pytrace=False,
            )
        yield launched
        launched.close()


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
    context = browser.new_context(viewport={"width": 1280, "height": 800}, base_url=served.url)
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
