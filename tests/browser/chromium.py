"""Starts the Chromium that this machine has."""

import os
import shutil

# The headless shell comes first: with no window to set up, it takes far less CPU.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
# Without these, Chromium calls its maker's hosts by itself.
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
# A page asks for a hundred files, and each would pass through one more process.
FEW_PROCESSES = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
]


def launch(playwright, flags=()):
    on_path = next(filter(None, map(shutil.which, BROWSERS)), None)
    path = os.environ.get("AGENTWORLD_TEST_BROWSER") or on_path
    return playwright.chromium.launch(executable_path=path, args=[*QUIET, *flags])
