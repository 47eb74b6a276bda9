"""A Selenium driver's tab, with the few waiting checks that the main paths need."""

import json
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains
from starlette.responses import Response
from starlette.staticfiles import StaticFiles

from tests.serving import PATIENCE

_KEEP_ERRORS = """
{
  const keep = (text) => (sessionStorage.errors = `${sessionStorage.errors ?? ""}${text}\\n`);
  addEventListener("error", (e) => keep(e.message ?? e.target.src ?? e.target.href), true);
  addEventListener("unhandledrejection", (e) => keep(`${e.reason} ${e.reason?.stack}`));
  addEventListener("securitypolicyviolation", (e) => keep(`Blocked: ${e.blockedURI}`));
}
"""


@contextmanager
def errors_kept():
    """WebKit's driver shows no console. So each page's first script notes the page's errors."""
    file_response = StaticFiles.file_response

    def noting(self, path, *args, **options):
        if Path(path).name != "theme.js":
            return file_response(self, path, *args, **options)
        return Response(_KEEP_ERRORS + Path(path).read_text("utf-8"), media_type="text/javascript")

    with patch.object(StaticFiles, "file_response", noting):
        yield


class Tab:
    def __init__(self, driver, url, pictures):
        """`pictures` is how the paths of its screenshots begin."""
        self.driver, self.url, self._pictures = driver, url, pictures

    def open(self, path):
        self.driver.get(self.url + path)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def until(self, read, wanted=bool, what=""):
        deadline, found = time.monotonic() + PATIENCE / 2, None
        while time.monotonic() < deadline:
            with suppress(StaleElementReferenceException):
                if wanted(found := read()):
                    return found
            time.sleep(0.1)
        raise AssertionError(f"Waited in vain for {what}. Last seen: {str(found)[:300]}")

    def find(self, selector, text=""):
        """Waits for a visible element that holds the text."""
        script = """const [selector, text] = arguments;
          return [...document.querySelectorAll(selector)].find((element) =>
            element.getClientRects().length && element.textContent.includes(text));"""
        return self.until(lambda: self.run(script, selector, text), what=f"`{selector}` {text}")

    def each(self, selector, expression):
        """The value of a script's expression for each element, which it calls `e`."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.run(f"return {found}.map((e) => {expression})")

    def click(self, selector, text=""):
        self.until(lambda: self.find(selector, text).click() or True, what=selector)

    def double_click(self, selector, text=""):
        self.run(
            "arguments[0].scrollIntoView({block: 'nearest'})", found := self.find(selector, text)
        )
        ActionChains(self.driver).double_click(found).perform()

    def type(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def fill(self, selector, text):
        self.find(selector).clear()
        self.find(selector).send_keys(text)

    def expect_map(self, tiles):
        """The map's text twin has these tiles, and its canvas has a picture."""
        read = "[e.dataset.id, [Number(e.dataset.x), Number(e.dataset.y)]]"
        self.until(lambda: dict(self.each(".map-twin li", read)), tiles.__eq__, "the map")
        self.expect_picture(".map canvas")

    def expect_picture(self, canvas):
        pixels = "e.getContext('2d').getImageData(0, 0, e.width, e.height).data.buffer"
        colours = f"e.width && new Set(new Uint32Array({pixels})).size"
        self.until(lambda: max(self.each(canvas, colours), default=0), (50).__lt__, canvas)

    def look(self, name):
        """Checks that the page fits and has met no error, and saves a screenshot."""
        self.driver.save_screenshot(f"{self._pictures}-{name}.png")
        assert self.each("html", "e.scrollWidth <= e.clientWidth") == [True], "It scrolls sideways."
        errors = self.run(
            "const {errors} = sessionStorage; delete sessionStorage.errors; return errors"
        )
        assert not errors, errors
