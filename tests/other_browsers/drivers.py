"""Starts this machine's Firefox and WebKit through Selenium, with nothing to download or report."""

import os
import shutil
import socketserver
import subprocess
import threading
from contextlib import ExitStack, contextmanager

from PIL import ImageGrab
from selenium import webdriver

# Selenium Manager is never started, since each driver's path is given. These are for safety.
os.environ |= {"SE_OFFLINE": "true", "SE_AVOID_STATS": "true"}

# geckodriver itself turns off updates and most reports.
_QUIET_FIREFOX = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.region.network.url": "",
    "datareporting.healthreport.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
}


class Missing(Exception):
    """A program is not installed."""


def _program(*names, install):
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    raise Missing(f"`{names[0]}` is not on PATH. Install {install}.")


@contextmanager
def firefox(folder):
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr", "firefox", install="Debian's firefox-esr")
    geckodriver = _program("geckodriver", install="conda-forge's geckodriver")
    options.add_argument("-headless")
    # Without the last, Firefox ignores `services.settings.server`.
    env = os.environ | {"HOME": str(folder), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    with _refusing_proxy() as proxy:
        # Firefox reaches loopback directly, and all else through the proxy.
        host, port = proxy.server_address
        settings = {"type": 1, "http": host, "http_port": port, "ssl": host, "ssl_port": port}
        settings["failover_direct"] = settings["allow_bypass"] = False
        proxied = {f"network.proxy.{name}": value for name, value in settings.items()}
        for name, value in (_QUIET_FIREFOX | proxied).items():
            options.set_preference(name, value)
        with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver, env=env)) as driver:
            yield driver
        assert not proxy.asked, f"Firefox tried to leave this machine: {proxy.asked}"


@contextmanager
def webkit(folder):
    """WebKitGTK's MiniBrowser. It has no traffic of its own, and no headless mode."""
    path = _program("WebKitWebDriver", install="Debian's webkit2gtk-driver")
    with ExitStack() as stack:
        command = [_program("Xvfb", install="Debian's xvfb"), "-displayfd", "1"]
        command += ["-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
        screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
        stack.callback(screen.terminate)
        env = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            "DISPLAY": f":{int(screen.stdout.readline())}",
            "NO_AT_BRIDGE": "1",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
        }
        service = webdriver.WebKitGTKService(path, env=env)
        driver = stack.enter_context(webdriver.WebKitGTK(service=service))
        # The driver never answers a request for a screenshot of some pages.
        driver.save_screenshot = lambda path: ImageGrab.grab(xdisplay=env["DISPLAY"]).save(path)
        yield driver


@contextmanager
def _refusing_proxy():
    class Refuse(socketserver.StreamRequestHandler):
        def handle(self):
            proxy.asked.append(self.rfile.readline())

    with socketserver.TCPServer(("127.0.0.1", 0), Refuse) as proxy:
        proxy.asked = []
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
