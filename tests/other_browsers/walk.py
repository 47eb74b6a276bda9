"""Walks every path in each browser that is installed."""

import re
import traceback

from selenium.common import WebDriverException

from tests.docs.manual import ROOT
from tests.other_browsers.drivers import Missing, firefox, webkit
from tests.other_browsers.paths import PATHS
from tests.other_browsers.tab import Tab, errors_kept
from tests.serving import PATIENCE, serving

PICTURES = ROOT / "build" / "screenshots"


def walk_in_each(folder, only):
    PICTURES.mkdir(parents=True, exist_ok=True)
    for browser in (firefox, webkit):
        if not re.search(only or "", name := browser.__name__):
            continue
        (home := folder / name).mkdir()
        try:
            with errors_kept(), browser(home) as driver:
                driver.command_executor.client_config.timeout = PATIENCE
                driver.set_window_size(1366, 850)
                faults = [fault for path in PATHS if (fault := _walk(path, driver, name, home))]
                version = driver.capabilities["browserVersion"]
            yield f"{name} {version}: {len(PATHS) - len(faults)} of {len(PATHS)} paths", faults
        except Missing as error:
            yield f"{name}: not run. {error}", []


def _walk(path, driver, name, folder):
    """Gives what went wrong, or None."""
    with serving() as served:
        try:
            path(Tab(driver, served.url, PICTURES / name), served, folder)
        except (AssertionError, WebDriverException):
            driver.save_screenshot(PICTURES / f"{name}-failed-{path.__name__}.png")
            return traceback.format_exc()
        finally:
            driver.get("about:blank")
    return None
