"""axe-core on the richest pages and forms, in both themes."""

from axe_playwright_python.sync_playwright import Axe

from tests.browser.watching import paused
from tests.sweeps.sweeping import sweep, task


def violations(page, rules=None):
    options = {"resultTypes": ["violations"]} | ({"runOnly": rules} if rules else {})
    found = Axe().run(page, options=options).response["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in found]


def test_axe_finds_nothing_in_either_theme(page, served, tmp_path):
    episode = sweep(served.store, [task(tmp_path)], ["scripted"], name="main").episodes[0].id
    paused(served)
    for path, drawn in {
        f"/episodes/{episode}/replay": ".lane-name",
        "/sweeps/main": "table",
        "/new-sweep": "form",
        "/work": "#work li",
    }.items():
        page.emulate_media(color_scheme="light")
        page.goto(path)
        page.wait_for_selector(drawn)
        assert violations(page) == [], path
        page.emulate_media(color_scheme="dark")
        page.wait_for_selector("html[data-theme=dark]")
        assert violations(page, ["color-contrast"]) == [], path

    # A check that could not fail would pass too.
    page.locator("h1").evaluate("heading => { heading.style.color = '#222' }")
    assert [rule for rule, _ in violations(page, ["color-contrast"])] == ["color-contrast"]
