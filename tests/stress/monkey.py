"""Runs the monkey of tests/monkey on each page, with many seeds."""

import re
import traceback
from collections import Counter

from playwright.sync_api import Error, sync_playwright

from tests.browser.chromium import FEW_PROCESSES, launch
from tests.monkey.live import LiveMonkey
from tests.monkey.play import PlayMonkey
from tests.monkey.rater import RaterMonkey
from tests.monkey.site import running_site
from tests.monkey.start import StartMonkey
from tests.monkey.sweep import SweepFormMonkey, SweepMonkey

SEEDS = 10
MONKEYS = {
    "live": LiveMonkey,
    "play": PlayMonkey,
    "rater": RaterMonkey,
    "start": StartMonkey,
    "form": SweepFormMonkey,
    "sweep": SweepMonkey,
}


def run(folder, given):
    with sync_playwright() as playwright, launch(playwright, FEW_PROCESSES) as browser:
        for name, monkey in MONKEYS.items():
            if not re.search(given.only or "", name):
                continue
            counts, faults = Counter(), []
            for seed in range(given.seed, given.seed + SEEDS):
                (own := folder / f"{name}-{seed}").mkdir()
                try:
                    with running_site(own) as site:
                        counts += monkey(site, browser, seed).run()
                except (AssertionError, Error) as error:
                    faults.append("".join(traceback.format_exception(error, limit=-2)))
            done = ", ".join(f"{count:,} {what}" for what, count in sorted(counts.items()))
            yield f"{name}: {SEEDS - len(faults)} of {SEEDS} seeds; {done}", faults
